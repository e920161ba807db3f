// SPDX-License-Identifier: MIT
/* Creates modules, functions, blocks and instructions. */
#include <string.h>

#include "ir/pass.h"

#define MAX_FRAME_SIZE (512u << 10)

struct ir_module *ir_module_new(struct ir_context *ctx, const struct ir_target *target,
				const struct ir_options *options)
{
	struct ir_module *module = ir_new(&ctx->arena, struct ir_module, 1);

	module->ctx = ctx;
	module->target = target;
	module->options = *options;
	return module;
}

struct ir_symbol *ir_symbol_new(struct ir_module *module, const char *name)
{
	struct ir_symbol *symbol = ir_new(&module->ctx->arena, struct ir_symbol, 1);

	symbol->name = name;
	return symbol;
}

struct ir_function *ir_function_new(struct ir_module *module, struct ir_symbol *symbol, bool kernel)
{
	struct ir_function *fn = ir_new(&module->ctx->arena, struct ir_function, 1);

	fn->module = module;
	fn->heap.ctx = module->ctx;
	fn->reg_heap.ctx = module->ctx;
	fn->flow = ir_new(&module->ctx->arena, struct ir_flow, 1);
	fn->flow->arena.ctx = module->ctx;
	fn->symbol = symbol;
	fn->kernel = kernel;
	fn->index = module->functions.count;
	symbol->function = fn;
	ir_push(ir_lasting(fn), &module->functions, fn);
	ir_block_new(fn);
	return fn;
}

static struct ir_operand reserve_frame(struct ir_function *fn, uint64_t size, uint32_t align)
{
	uint32_t offset = ir_align(fn->frame_size, align);

	if (offset + size > MAX_FRAME_SIZE)
		ir_fail(fn->module->ctx, IR_INVALID,
			"error: %s needs more than %u bytes of local memory", fn->symbol->name,
			MAX_FRAME_SIZE);
	fn->frame_size = offset + size;
	return ir_frame(offset);
}

struct ir_operand ir_frame_alloc(struct ir_function *fn, uint32_t size, uint32_t align)
{
	uint32_t given = ir_machine(fn)->stack_alignment;
	struct ir_builder b = { .fn = fn, .block = fn->blocks.at[0] };
	struct ir_operand start;

	if (align <= given)
		return reserve_frame(fn, size, ir_max(align, 1));

	/* The stack is not aligned that well: take more, and round up on entry. */
	start = reserve_frame(fn, (uint64_t)size + align - given, given);
	start.imm += align - given;
	b.before = b.block->first;
	if (b.before && b.before->op == IR_PARAMS)
		b.before = b.before->next;
	return ir_value(&b, IR_AND, IR_U32, start, ir_imm(-align));
}

struct ir_block *ir_block_new(struct ir_function *fn)
{
	struct ir_block *block = ir_new(ir_heap(fn), struct ir_block, 1);

	block->index = fn->blocks.count;
	ir_push(ir_heap(fn), &fn->blocks, block);
	return block;
}

void ir_builder_init(struct ir_builder *b, struct ir_function *fn)
{
	*b = (struct ir_builder){ .fn = fn, .block = fn->blocks.at[0] };
}

static bool is_finished(const struct ir_block *block)
{
	return block->last && ir_is_terminator(block->last);
}

/* Subtraction, negation and complement become additions and XORs, so passes see one form. */
static void canonicalise(struct ir_function *fn, struct ir_insn *insn)
{
	enum ir_type type = insn->type;
	struct ir_operand *src = insn->src;

	switch (insn->op) {
	case IR_SUB:
		ir_rewrite(fn, insn, IR_ADD, src[0], ir_neg(src[1]));
		break;
	case IR_NEG:
		ir_rewrite(fn, insn, IR_ADD, ir_neg(src[0]),
			   ir_imm(ir_is_float(type) ? ir_sign_bit(type) : 0));
		break;
	case IR_ABS:
		if (ir_is_float(type))
			ir_rewrite(fn, insn, IR_ADD, ir_abs(src[0]), ir_imm(ir_sign_bit(type)));
		break;
	case IR_NOT:
		ir_rewrite(fn, insn, IR_XOR, src[0], ir_imm(ir_type_mask(type)));
		break;
	default:
		break;
	}
}

static struct ir_insn *add_insn(struct ir_builder *b, const struct ir_insn *model,
				const struct ir_operand *def, const struct ir_operand *src)
{
	size_t operands = (size_t)model->defs + model->srcs;
	struct ir_insn *insn = ir_alloc(ir_heap(b->fn), 1, sizeof(*insn) + operands * sizeof(*src));

	*insn = *model;
	insn->src = insn->def + insn->defs;
	for (uint32_t i = 0; def && i < insn->defs; i++) {
		insn->def[i] = def[i];
		if (def[i].kind == IR_REG && b->fn->form != IR_FORM_VARIABLES)
			b->fn->regs.at[def[i].reg].def = insn;
	}
	if (src)
		memcpy(insn->src, src, insn->srcs * sizeof(*src));

	if (!b->before && is_finished(b->block) && b->fn->form != IR_FORM_LINEAR)
		b->block = ir_block_new(b->fn);
	ir_insert(b->block, b->before, insn);
	b->fn->made++;
	b->last = insn;
	return insn;
}

struct ir_insn *ir_clone(struct ir_builder *b, const struct ir_insn *insn)
{
	return add_insn(b, insn, insn->def, insn->src);
}

struct ir_insn *ir_clone_into(struct ir_builder *b, const struct ir_insn *insn,
			      const struct ir_operand *def, uint32_t defs)
{
	struct ir_insn model = *insn;

	model.defs = defs;
	return add_insn(b, &model, def, insn->src);
}

struct ir_insn *ir_emit_n(struct ir_builder *b, enum ir_op op, enum ir_type type,
			  const struct ir_operand *def, uint32_t defs,
			  const struct ir_operand *src, uint32_t srcs)
{
	struct ir_insn model = {
		.op = op, .type = type, .defs = defs, .srcs = srcs, .line = b->line,
	};
	struct ir_insn *insn = add_insn(b, &model, def, src);

	canonicalise(b->fn, insn);
	return insn;
}

struct ir_operand ir_value_n(struct ir_builder *b, enum ir_op op, enum ir_type type,
			     unsigned int flags, const struct ir_operand *src, uint32_t srcs)
{
	struct ir_insn model = { .op = op, .type = type, .flags = flags };
	bool by_type = op == IR_VOTE || op == IR_BARRIER;
	struct ir_operand def = ir_reg_new(b->fn, by_type ? type : ir_def_type(&model, 0));

	ir_emit_n(b, op, type, &def, 1, src, srcs)->flags = flags;
	return def;
}

struct ir_operand ir_compare(struct ir_builder *b, enum ir_cond cond, enum ir_type type,
			     struct ir_operand x, struct ir_operand y)
{
	struct ir_operand result = ir_value(b, IR_SETP, type, x, y);

	b->last->cond = cond;
	return result;
}

struct ir_operand ir_convert(struct ir_builder *b, enum ir_type to, enum ir_type from,
			     enum ir_round round, unsigned int flags, struct ir_operand x)
{
	struct ir_operand result = ir_flagged(b, IR_CVT, to, flags, x);

	b->last->from = from;
	b->last->round = round;
	return result;
}

void ir_jump(struct ir_builder *b, struct ir_block *to)
{
	ir_emit_n(b, IR_JUMP, IR_U32, NULL, 0, NULL, 0);
	ir_link(b->fn, b->block, 0, to);
}

void ir_place(struct ir_builder *b, struct ir_block *block)
{
	if (!is_finished(b->block))
		ir_jump(b, block);
	b->block = block;
}

void ir_branch(struct ir_builder *b, struct ir_operand predicate, struct ir_block *to)
{
	struct ir_block *next = ir_block_new(b->fn);

	ir_effect(b, IR_BRANCH, IR_PRED, predicate);
	ir_link(b->fn, b->block, 0, to);
	ir_link(b->fn, b->block, 1, next);
	b->block = next;
}

struct ir_block *ir_if(struct ir_builder *b, struct ir_operand predicate)
{
	struct ir_block *join = ir_block_new(b->fn);

	ir_branch(b, ir_not(predicate), join);
	return join;
}
