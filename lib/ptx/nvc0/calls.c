// SPDX-License-Identifier: MIT
/*
 * Turns arguments and results into words, 64-bit ones at even places. The first
 * twelve travel in registers. The others go below the caller's stack pointer,
 * from the top down, and become the top of the callee's frame.
 */
#include "nvc0/nvc0.h"

static void flatten(struct ir_builder *b, ir_operands *out, const struct ir_operand *list,
		    uint32_t count, bool results)
{
	struct ir_arena *arena = ir_scratch(b->fn);
	uint32_t first = out->count;

	for (uint32_t i = 0; i < count; i++) {
		struct ir_operand low, high;

		if (ir_class_of(b->fn, list[i]) != IR_CLASS_64) {
			ir_push(arena, out, list[i]);
			continue;
		}
		if (results) {
			low = ir_reg_new(b->fn, IR_U32);
			high = ir_reg_new(b->fn, IR_U32);
			ir_emit(b, IR_PACK, IR_U64, list[i], low, high);
		} else {
			low = ir_value(b, IR_LOW, IR_U32, list[i]);
			high = ir_value(b, IR_HIGH, IR_U32, list[i]);
		}
		if ((out->count - first) % 2)
			ir_push(arena, out, ir_none());
		ir_push(arena, out, low);
		ir_push(arena, out, high);
	}
}

/* Moves the words that have no register through the stack, and returns how many are left. */
static uint32_t use_stack(struct ir_builder *b, const struct ir_operand *list, uint32_t count,
			  bool results, bool callee)
{
	for (uint32_t i = NVC0_ARGUMENT_REGISTERS; i < count; i++) {
		uint32_t depth = 4 * (i - NVC0_ARGUMENT_REGISTERS + 1);

		if (callee)
			b->fn->argument_size = ir_max(b->fn->argument_size, depth);
		if (list[i].kind == IR_NONE)
			continue;
		if (results)
			ir_emit(b, IR_LOAD, IR_U32, list[i], ir_frame(0));
		else
			ir_effect(b, IR_STORE, IR_U32, ir_frame(0), list[i]);
		b->last->space = IR_LOCAL;
		b->last->offset = -(int32_t)depth;
		b->last->flags = callee ? IR_FROM_TOP : 0;
	}
	return ir_min(count, NVC0_ARGUMENT_REGISTERS);
}

static void lower_sources(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(fn, insn);
	uint32_t first = insn->op == IR_CALL;
	ir_operands out = {};

	if (first)
		ir_push(ir_scratch(fn), &out, insn->src[0]);
	flatten(&b, &out, insn->src + first, insn->srcs - first, false);
	ir_rewrite_n(fn, insn, insn->op, out.at,
		     first + use_stack(&b, out.at + first, out.count - first, false, !first));
}

static void lower_results(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_after(fn, insn);
	ir_operands out = {};

	flatten(&b, &out, insn->def, insn->defs, true);
	b = ir_after(fn, insn);
	ir_set_results(fn, insn, out.at,
		       use_stack(&b, out.at, out.count, true, insn->op == IR_PARAMS));
}

void nvc0_lower_call(struct ir_function *fn, struct ir_insn *insn)
{
	if (insn->srcs)
		lower_sources(fn, insn);
	if (insn->defs)
		lower_results(fn, insn);
}
