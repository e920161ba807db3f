// SPDX-License-Identifier: MIT
/* Removes branches that only choose values, and merges the tests of short-circuit conditions. */
#include "ir/pass.h"

#define MAX_SELECTS	4
#define MAX_SPECULATED	3

/* How many phis of the block tell two of its edges apart, or IR_NO_INDEX if too many. */
static uint32_t count_choices(struct ir_block *join, uint32_t slot_a, uint32_t slot_b)
{
	uint32_t count = 0;

	ir_for_each_phi(phi, join) {
		if (ir_same_operand(phi->src[slot_a], phi->src[slot_b]))
			continue;
		if (phi->type == IR_PRED || ++count > MAX_SELECTS)
			return IR_NO_INDEX;
	}
	return count;
}

/* The kept edge takes over the values of the dropped one where `dropped_if` holds. */
static void merge_values(struct ir_builder *b, struct ir_block *join, uint32_t kept,
			 uint32_t dropped, struct ir_operand dropped_if)
{
	ir_for_each_phi(phi, join) {
		if (!ir_same_operand(phi->src[kept], phi->src[dropped]))
			phi->src[kept] = ir_value(b, IR_SEL, phi->type, phi->src[dropped],
						  phi->src[kept], dropped_if);
	}
}

static struct ir_operand condition_of(const struct ir_block *block, unsigned int edge)
{
	return edge ? ir_not(block->last->src[0]) : block->last->src[0];
}

/* Follows an edge through a block that only jumps. */
static struct ir_block *destination(struct ir_block *block, unsigned int edge, uint32_t *slot)
{
	struct ir_block *succ = block->succ[edge];
	bool passes = ir_is_bare(succ, IR_JUMP) && succ->preds.count == 1;

	*slot = passes ? succ->slot[0] : block->slot[edge];
	return passes ? succ->succ[0] : succ;
}

static bool make_selects(struct ir_function *fn, struct ir_block *block)
{
	struct ir_builder b = ir_before(fn, block->last);
	struct ir_block *skipped = block->succ[0];
	uint32_t slots[2];
	struct ir_block *join = destination(block, 0, &slots[0]);

	if (join != destination(block, 1, &slots[1]) ||
	    count_choices(join, slots[0], slots[1]) == IR_NO_INDEX)
		return false;
	merge_values(&b, join, slots[1], slots[0], condition_of(block, 0));
	ir_keep_edge(block, 1);
	if (skipped != join)
		ir_unlink(skipped, 0);
	return true;
}

static uint32_t speculation_cost(const struct ir_block *block)
{
	uint32_t cost = 0;

	for (const struct ir_insn *insn = block->first; insn != block->last; insn = insn->next) {
		if (!ir_is_pure(insn) || ++cost > MAX_SPECULATED)
			return IR_NO_INDEX;
	}
	return cost;
}

/* Whether an edge of the second test goes where the first test's other edge does. */
static bool shares_target(struct ir_block *first, unsigned int away, struct ir_block *second,
			  unsigned int edge)
{
	struct ir_block *target = second->succ[edge];

	if (ir_is_bare(target, IR_EXIT) && ir_is_bare(first->succ[away], IR_EXIT))
		return true;
	return target == first->succ[away] && second->succ[!edge] != target &&
	       count_choices(target, first->slot[away], second->slot[edge]) <= 1;
}

static bool merge_tests(struct ir_function *fn, struct ir_block *first, unsigned int away)
{
	struct ir_block *second = first->succ[!away];
	struct ir_operand early = condition_of(first, away);
	struct ir_operand either;
	struct ir_builder b;
	unsigned int edge;

	if (second->preds.count != 1 || !second->succ[1] || second->loop != first->loop ||
	    speculation_cost(second) == IR_NO_INDEX)
		return false;
	edge = shares_target(first, away, second, 1);
	if (!shares_target(first, away, second, edge))
		return false;

	b = ir_before(fn, second->last);
	merge_values(&b, second->succ[edge], second->slot[edge], first->slot[away], early);
	either = ir_value(&b, IR_OR, IR_PRED, early, condition_of(second, edge));
	second->last->src[0] = edge ? ir_not(either) : either;
	ir_keep_edge(first, !away);
	return ir_absorb_successor(first);
}

bool ir_merge_branches(struct ir_function *fn)
{
	bool changed = false;

	ir_for_each_block(block, fn) {
		while (block->succ[1] && (make_selects(fn, block) || merge_tests(fn, block, 0) ||
					  merge_tests(fn, block, 1)))
			changed = true;
	}
	if (changed)
		ir_join_blocks(fn);
	return changed;
}
