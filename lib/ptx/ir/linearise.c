// SPDX-License-Identifier: MIT
/* Turns the edges into the fewest jumps that the order of the blocks allows. */
#include "ir/pass.h"

/* Whether the one instruction of this block can stand in for a jump to it. */
static bool is_stand_in(const struct ir_block *block)
{
	return !block->succ[1] && (ir_is_bare(block, IR_EXIT) || ir_is_bare(block, IR_SYNC) ||
				   ir_is_bare(block, IR_RETURN));
}

/* A stand-in has a mark. */
static bool is_placed(const struct ir_block *block)
{
	if (!block->index || !block->mark)
		return true;
	for (uint32_t i = 0; i < block->preds.count; i++) {
		if (block->preds.at[i]->last->op == IR_SYNC)
			return true;
	}
	return false;
}

/* Makes a JUMP or a BRANCH lead to the block, or stand in for it. */
static void aim(struct ir_function *fn, struct ir_insn *insn, struct ir_block *to)
{
	if (to->mark) {
		ir_rewrite_n(fn, insn, to->last->op, to->last->src, to->last->srcs);
		insn->line = to->last->line;
		insn->target = to->last->target;
	} else {
		ir_rewrite_n(fn, insn, IR_JUMP, NULL, 0);
		insn->target = to;
	}
	insn->type = IR_U32;
}

static void emit_jumps(struct ir_function *fn, struct ir_block *block, struct ir_block *next)
{
	struct ir_insn *spare = block->last;
	struct ir_builder b = ir_after(fn, spare);
	struct ir_block *otherwise = block->succ[0];

	if (block->succ[1]) {
		struct ir_operand taken = spare->src[0];
		bool invert = block->succ[0] == next && (block->uniform || !block->ordered);

		if (taken.kind == IR_REG) {
			aim(fn, spare, block->succ[invert]);
			ir_set_guard(spare, invert ? ir_not(taken) : taken);
			spare = NULL;
		} else {
			invert = taken.imm;
		}
		otherwise = block->succ[!invert];
	}
	if (otherwise != next)
		aim(fn, spare ?: ir_emit_n(&b, IR_JUMP, IR_U32, NULL, 0, NULL, 0), otherwise);
	else if (spare)
		ir_remove(spare);
}

/* Most instructions can pop the stack themselves. */
static void fold_sync(struct ir_insn *sync)
{
	struct ir_insn *insn = sync->prev;

	if (!insn || insn->guard || sync->guard || insn->op == IR_LOAD ||
	    !(ir_is_pure(insn) || insn->op == IR_STORE))
		return;
	insn->flags |= IR_THEN_SYNC;
	ir_remove(sync);
}

static bool any_but_entry(const struct ir_block *block)
{
	return block->index != 0;
}

void ir_linearise(struct ir_function *fn)
{
	uint32_t count = 0, index = 0;

	ir_thread_jumps(fn, any_but_entry);
	ir_join_blocks(fn);
	ir_for_each_block(block, fn) {
		block->mark = is_stand_in(block);
		if (is_placed(block))
			fn->blocks.at[count++] = block;
	}
	fn->blocks.count = count;
	fn->form = IR_FORM_LINEAR;

	ir_for_each_end(block, fn) {
		block->index = index++;
		if (block->last->op == IR_JUMP || block->last->op == IR_BRANCH)
			emit_jumps(fn, block, index < count ? fn->blocks.at[index] : NULL);
		if (block->last && block->last->op == IR_SYNC && ir_machine(fn)->has_sync_modifier)
			fold_sync(block->last);
	}
}
