// SPDX-License-Identifier: MIT
/* Copies functions into their callers if they are small or called from one place. */
#include "ir/pass.h"

#define SMALL_FUNCTION	100

/* Copies of copies could grow without bound, so the module may grow only this much. */
#define GROWTH_FACTOR	3
#define GROWTH_FOR_FREE	20000

/* The most instructions that are copied for a target without calls. */
#define MAX_FORCED	(1u << 20)

struct summary {
	uint32_t size, calls;
	bool done;			/* nothing more will be inlined into it */
	bool recursive;
};

struct inliner {
	struct summary *functions;
	uint64_t budget;
	uint32_t frame;			/* where the current caller's own frame ends */
	bool changed;
};

/* What differs between the callee and its copy. */
struct instance {
	struct ir_builder b;
	struct ir_insn *call;
	struct ir_block *after;		/* NULL if the copy needs no blocks of its own */
	uint32_t first_reg, frame;
};

static struct ir_function *callee_of(const struct ir_insn *call)
{
	return call->src->symbol->function;
}

static struct ir_operand relocate(const struct instance *in, struct ir_operand operand)
{
	if (operand.kind == IR_REG)
		operand.reg += in->first_reg;
	else if (operand.kind == IR_FRAME)
		operand.imm += in->frame;
	return operand;
}

static void copy_insn(struct instance *in, const struct ir_insn *insn)
{
	struct ir_builder *b = &in->b;

	if (insn->op == IR_PARAMS) {
		for (uint32_t i = 0; i < insn->defs; i++) {
			if (insn->def[i].kind == IR_REG)
				ir_copy(b, relocate(in, insn->def[i]), in->call->src[i + 1]);
		}
	} else if (insn->op == IR_RETURN) {
		for (uint32_t i = 0; i < in->call->defs; i++) {
			if (in->call->def[i].kind == IR_REG)
				ir_copy(b, in->call->def[i], relocate(in, insn->src[i]));
		}
		if (in->after)
			ir_jump(b, in->after);
	} else {
		struct ir_insn *copy = ir_clone(b, insn);

		ir_for_each_def(def, copy)
			*def = relocate(in, *def);
		ir_for_each_src(src, copy)
			*src = relocate(in, *src);
	}
}

static void copy_blocks(struct instance *in, struct ir_function *callee)
{
	struct ir_function *fn = in->b.fn;
	uint32_t first;

	in->after = ir_split_after(fn, in->call);
	in->b.before = NULL;
	first = fn->blocks.count;
	for (uint32_t i = 0; i < callee->blocks.count; i++)
		ir_block_new(fn);

	ir_jump(&in->b, fn->blocks.at[first]);
	ir_for_each_block(block, callee) {
		in->b.block = fn->blocks.at[first + block->index];
		ir_for_each_insn(insn, block)
			copy_insn(in, insn);
		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++)
			ir_link(fn, in->b.block, edge, fn->blocks.at[first + block->succ[edge]->index]);
	}
}

/* No two copies run at once, so their frames all start at the same place. */
static void inline_call(struct ir_function *fn, struct ir_insn *call, struct ir_function *callee,
			uint32_t frame)
{
	struct ir_block *entry = callee->blocks.at[0];
	struct instance in = { .b = ir_before(fn, call), .call = call, .frame = frame };

	if (callee->frame_size && frame + callee->frame_size > fn->frame_size)
		ir_frame_alloc(fn, frame + callee->frame_size - fn->frame_size, 1);
	in.first_reg = fn->regs.count;
	for (uint32_t i = 0; i < callee->regs.count; i++)
		ir_reg_of_class(fn, callee->regs.at[i].class);

	if (entry->last->op == IR_RETURN) {
		ir_for_each_insn(insn, entry)
			copy_insn(&in, insn);
	} else {
		copy_blocks(&in, callee);
	}
	ir_remove(call);
}

static bool widths_match(struct ir_function *a, const struct ir_operand *list_a,
			 struct ir_function *b, const struct ir_operand *list_b, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (ir_class_of(a, list_a[i]) != ir_class_of(b, list_b[i]))
			return false;
	}
	return true;
}

/* A call that disagrees with its callee is left to mean what the convention makes of it. */
static bool signature_matches(struct ir_function *fn, const struct ir_insn *call,
			      struct ir_function *callee)
{
	ir_for_each_block(block, callee) {
		ir_for_each_insn(insn, block) {
			if (insn->op == IR_PARAMS &&
			    (insn->defs >= call->srcs ||
			     !widths_match(callee, insn->def, fn, call->src + 1, insn->defs)))
				return false;
			if (insn->op == IR_RETURN &&
			    (insn->srcs < call->defs ||
			     !widths_match(callee, insn->src, fn, call->def, call->defs)))
				return false;
		}
	}
	return true;
}

static bool is_worth_copying(const struct inliner *inliner, const struct ir_function *callee,
			     uint64_t cost)
{
	const struct summary *summary = &inliner->functions[callee->index];

	if (callee->no_inline || cost > inliner->budget)
		return false;
	/* A large frame would burden the caller's own callees. */
	return summary->calls == 1 ||
	       (summary->size <= SMALL_FUNCTION && callee->frame_size <= 4 * SMALL_FUNCTION);
}

static void consider(struct inliner *inliner, struct ir_function *fn, struct ir_insn *call)
{
	struct ir_function *callee = callee_of(call);
	struct summary *summary = &inliner->functions[callee->index];
	uint64_t cost = (uint64_t)summary->size + callee->regs.count / 4;

	if (!summary->done)
		inliner->functions[fn->index].recursive = true;
	if (!summary->done || summary->recursive || callee->kernel)
		return;
	if (ir_machine(fn)->has_calls && !is_worth_copying(inliner, callee, cost))
		return;
	if (cost > inliner->budget)
		ir_fail(fn->module->ctx, IR_INVALID,
			"error: inlining the calls of %s needs more than %u instructions",
			fn->symbol->name, MAX_FORCED);

	inliner->budget -= cost;
	if (signature_matches(fn, call, callee)) {
		inline_call(fn, call, callee, inliner->frame);
		inliner->functions[fn->index].size += summary->size;
		inliner->changed = true;
	}
}

/* Backwards, so that splitting a block moves each instruction once. */
static void inline_into(struct inliner *inliner, struct ir_function *fn, const ir_insns *calls)
{
	inliner->frame = ir_align(fn->frame_size, ir_machine(fn)->stack_alignment);
	for (uint32_t i = calls->count; i--;)
		consider(inliner, fn, calls->at[i]);
	inliner->functions[fn->index].done = true;
}

bool ir_inline(struct ir_module *module, const struct ir_outline *outlines,
	       struct ir_function **order, uint32_t count)
{
	struct inliner inliner = {
		.functions = ir_new(&module->ctx->arena, struct summary, module->functions.count),
		.budget = module->target->machine->has_calls ? GROWTH_FOR_FREE : MAX_FORCED,
	};

	for (uint32_t i = 0; i < count; i++) {
		const struct ir_outline *outline = &outlines[order[i]->index];

		inliner.functions[order[i]->index].size = outline->size;
		inliner.budget += (uint64_t)GROWTH_FACTOR * outline->size;
		for (uint32_t call = 0; call < outline->calls.count; call++)
			inliner.functions[callee_of(outline->calls.at[call])->index].calls++;
	}
	for (uint32_t i = 0; i < count; i++)
		inline_into(&inliner, order[i], &outlines[order[i]->index].calls);
	return inliner.changed;
}
