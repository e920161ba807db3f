// SPDX-License-Identifier: MIT
/* After allocation, guards instructions in place of a branch round them or a choice after them. */
#include "ir/pass.h"

/* A divergent branch also costs a token and a meeting, and often runs both arms anyway. */
#define MAX_UNIFORM	4
#define MAX_DIVERGENT	9
#define MAX_ONE_SIDED	2

/* How far an instruction may move down to the choice that uses it. */
#define MAX_GAP		8

/* The number of instructions to guard, or IR_NO_INDEX. The last may overwrite the predicate. */
static uint32_t arm_size(struct ir_function *fn, const struct ir_block *arm, uint32_t predicate,
			 bool needed_after)
{
	uint32_t size = 0;

	if (arm->preds.count != 1 || (arm->last->op != IR_JUMP && arm->last->op != IR_EXIT))
		return IR_NO_INDEX;
	for (const struct ir_insn *insn = arm->first; insn != arm->last; insn = insn->next) {
		if (insn->guard || !ir_machine(fn)->can_guard(insn) || ++size > MAX_DIVERGENT)
			return IR_NO_INDEX;
		ir_for_each_def(def, insn) {
			if (def->kind == IR_REG && def->reg == predicate &&
			    (needed_after || insn->next != arm->last))
				return IR_NO_INDEX;
		}
	}
	return size;
}

static void guard_arm(struct ir_block *block, unsigned int edge)
{
	struct ir_operand taken = block->last->src[0];
	struct ir_block *arm = block->succ[edge];

	while (arm->first != arm->last) {
		ir_set_guard(arm->first, edge ? ir_not(taken) : taken);
		ir_move_before(arm->first, block->last);
	}
}

static void drop_arm(struct ir_block *block, unsigned int edge)
{
	ir_unlink(block->succ[edge], 0);
	ir_keep_edge(block, !edge);
}

static bool guard_both(struct ir_function *fn, struct ir_block *block, uint32_t limit)
{
	uint32_t predicate = block->last->src->reg;
	uint32_t first = arm_size(fn, block->succ[1], predicate, true);
	uint32_t second = arm_size(fn, block->succ[0], predicate, false);
	struct ir_block *join = block->succ[0]->succ[0];

	if (first > limit || second > limit - first || !join || join != block->succ[1]->succ[0])
		return false;
	guard_arm(block, 1);
	guard_arm(block, 0);
	drop_arm(block, 0);
	return true;
}

static bool guard_one(struct ir_function *fn, struct ir_block *block, unsigned int edge,
		      uint32_t limit)
{
	struct ir_block *arm = block->succ[edge];

	if (arm->succ[0] != block->succ[!edge] ||
	    arm_size(fn, arm, block->last->src->reg, false) > limit)
		return false;
	guard_arm(block, edge);
	drop_arm(block, edge);
	return true;
}

/* Moves on the way round a loop, or the last steps before an exit, need no jump of their own. */
static void guard_departure(struct ir_function *fn, struct ir_block *block, unsigned int edge)
{
	struct ir_block *arm = block->succ[edge];
	bool repeats = block->loop && arm->succ[0] == fn->blocks.at[block->loop->header];
	bool exits = arm->leaving && arm->last->op == IR_EXIT && !block->loop && !block->uniform &&
		     !ir_is_bare(block->succ[!edge], IR_EXIT);
	uint32_t size = arm_size(fn, arm, block->last->src->reg, true);

	if (size <= (repeats ? MAX_DIVERGENT : exits ? MAX_ONE_SIDED : 0))
		guard_arm(block, edge);
}

static bool convert(struct ir_function *fn, struct ir_block *block)
{
	uint32_t limit = block->uniform ? MAX_UNIFORM : MAX_DIVERGENT;

	if (!block->succ[1] || block->last->src->kind != IR_REG)
		return false;
	if (guard_both(fn, block, limit) || guard_one(fn, block, 0, limit) ||
	    guard_one(fn, block, 1, limit))
		return true;
	guard_departure(fn, block, 0);
	guard_departure(fn, block, 1);
	return false;
}

static bool is_shortly_before(const struct ir_insn *earlier, const struct ir_insn *insn)
{
	for (unsigned int gap = 0; gap < MAX_GAP && insn && insn != earlier; gap++)
		insn = insn->prev;
	return insn == earlier;
}

/* Puts the computation of one side of a choice right before it, and makes it the first. */
static bool mark_update(struct ir_function *fn, struct ir_insn *choice, uint32_t side)
{
	struct ir_insn *update = ir_producer(fn, choice->src[side]);

	if (!update || !is_shortly_before(update, choice) ||
	    fn->regs.at[update->def->reg].uses != 1 || update->defs != 1 || !ir_is_pure(update) ||
	    ir_carry_in(update) || choice->src[!side].kind != IR_REG)
		return false;
	if (side) {
		ir_commute(choice);
		choice->src[2] = ir_not(choice->src[2]);
	}
	ir_move_before(update, choice);
	choice->flags |= IR_UPDATES;
	fn->has_updates = true;
	return true;
}

void ir_find_updates(struct ir_function *fn)
{
	ir_insns choices = {};

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (insn->op == IR_SEL && insn->src[2].kind == IR_REG)
				ir_push(ir_scratch(fn), &choices, insn);
		}
	}
	if (choices.count)
		ir_count_uses(fn);
	for (uint32_t i = 0; i < choices.count; i++) {
		if (!mark_update(fn, choices.at[i], 0))
			mark_update(fn, choices.at[i], 1);
	}
}

/* If the old value is in the result's register already, a guard does the choosing. */
static void guard_update(struct ir_function *fn, struct ir_insn *choice)
{
	struct ir_insn *update = choice->prev;

	if (choice->guard || !update || update->guard || update->defs != 1 || update->def->group ||
	    !ir_is_pure(update) || !ir_same_operand(update->def[0], choice->src[0]) ||
	    !ir_same_operand(choice->def[0], choice->src[1]) || !ir_machine(fn)->can_guard(update))
		return;
	update->def[0] = choice->def[0];
	ir_set_guard(update, choice->src[2]);
	ir_remove(choice);
}

void ir_predicate(struct ir_function *fn)
{
	bool changed = false;

	ir_for_each_end(block, fn)
		changed |= convert(fn, block);
	if (changed)
		ir_join_blocks(fn);
	if (!fn->has_updates)
		return;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (insn->flags & IR_UPDATES)
				guard_update(fn, insn);
		}
	}
}
