// SPDX-License-Identifier: MIT
/*
 * Finds the branches that all active threads take the same way. Threads that
 * have parted run together again only from a meeting point on, so control makes
 * values differ just there: in its phis, and in what a loop computed for threads
 * that left it in different rounds.
 */
#include "ir/pass.h"

struct analysis {
	struct ir_function *fn;
	struct ir_tree post;
	ir_indices branch_of;		/* by instruction: its block, if it is a branch */
	struct ir_graph users;
	bool *varies;			/* by instruction */
	bool *joined;			/* by block */
	uint32_t *steady_loop;		/* from a loop to the nearest that is not yet marked */
	uint32_t *unswept;		/* from a block to the next that is in no marked loop */
	ir_indices work;
};

static void mark(struct analysis *a, uint32_t insn)
{
	if (a->varies[insn])
		return;
	a->varies[insn] = true;
	ir_push(ir_scratch(a->fn), &a->work, insn);
}

static bool varies_by_itself(const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_SPECIAL:
		return insn->sub < IR_CTAID_X || insn->sub > IR_GRID_ID;
	case IR_LOAD:
		return insn->space == IR_LOCAL || insn->space == IR_GENERIC;
	case IR_ATOMIC:
	case IR_LOAD_LOCK:
	case IR_PARAMS:
	case IR_CALL:
		return true;
	default:
		return false;
	}
}

static void mark_phis(struct analysis *a, struct ir_block *block)
{
	if (a->joined[block->index])
		return;
	a->joined[block->index] = true;
	ir_for_each_phi(phi, block)
		mark(a, phi->index);
}

static void mark_loop(struct analysis *a, const struct ir_loop *loop)
{
	a->steady_loop[loop->index] = loop->parent ? loop->parent->index : a->fn->loops.count;
	mark_phis(a, loop->header);

	for (uint32_t i = loop->header->index; (i = ir_find_root(a->unswept, i)) <= loop->last;) {
		struct ir_block *block = a->fn->blocks.at[i];

		a->unswept[i] = i + 1;
		ir_for_each_insn(insn, block) {
			if (insn->defs && insn->op != IR_PHI && !ir_is_pure(insn))
				mark(a, insn->index);
		}
	}
}

/* Whether some threads can go round the loop on their way from the branch to the join. */
static bool can_lap(const struct analysis *a, const struct ir_loop *loop,
		    const struct ir_block *branch, const struct ir_block *join)
{
	if (!loop->latch || !ir_in_loop(loop, join) || join->index <= branch->index)
		return true;
	return !ir_dominates(join, loop->latch) &&
	       ir_tree_contains(&a->post, join->index, loop->latch->index);
}

static void mark_branch(struct analysis *a, struct ir_block *block)
{
	struct ir_function *fn = a->fn;
	uint32_t join = a->post.parent[block->index];
	uint32_t loop = block->loop ? block->loop->index : fn->loops.count;

	block->uniform = false;
	if (!ir_may_diverge(block) || join == fn->blocks.count)
		return;

	mark_phis(a, fn->blocks.at[join]);
	while ((loop = ir_find_root(a->steady_loop, loop)) != fn->loops.count &&
	       can_lap(a, fn->loops.at[loop], block, fn->blocks.at[join]))
		mark_loop(a, fn->loops.at[loop]);
}

static void note_operands(struct ir_arena *arena, const struct ir_insn *insn, uint32_t *writer,
			  ir_edges *uses)
{
	ir_for_each_def(def, insn) {
		if (def->kind == IR_REG)
			writer[def->reg] = insn->index;
	}
	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG)
			ir_push(arena, uses, { src->reg, insn->index });
	}
}

/* Numbers the instructions, and starts the work with those that vary by themselves. */
static void collect(struct analysis *a)
{
	struct ir_arena *arena = ir_scratch(a->fn);
	uint32_t *writer = ir_new(arena, uint32_t, a->fn->regs.count);
	ir_edges uses = {};

	ir_for_each_block(block, a->fn) {
		block->uniform = true;
		ir_for_each_insn(insn, block) {
			insn->index = a->branch_of.count;
			ir_push(arena, &a->branch_of,
				insn->op == IR_BRANCH ? block->index : IR_NO_INDEX);
			if (varies_by_itself(insn))
				ir_push(arena, &a->work, insn->index);
			note_operands(arena, insn, writer, &uses);
		}
	}
	for (uint32_t i = 0; i < uses.count; i++)
		uses.at[i].from = writer[uses.at[i].from];
	a->users = ir_graph_new(arena, a->branch_of.count, &uses, false);

	a->varies = ir_new(arena, bool, a->branch_of.count);
	for (uint32_t i = 0; i < a->work.count; i++)
		a->varies[a->work.at[i]] = true;
}

void ir_find_divergence(struct ir_function *fn)
{
	struct ir_arena *arena = ir_scratch(fn);
	struct analysis a = { .fn = fn };

	if (fn->blocks.count == 1)
		return;
	ir_mark_leaving(fn);
	if (fn->irreducible) {
		ir_for_each_block(block, fn)
			block->uniform = false;
		return;
	}

	a.post = ir_post_dominators(fn);
	a.joined = ir_new(arena, bool, fn->blocks.count);
	a.steady_loop = ir_identity(arena, fn->loops.count + 1);
	a.unswept = ir_identity(arena, fn->blocks.count + 1);
	collect(&a);

	while (a.work.count) {
		uint32_t index = a.work.at[--a.work.count];

		if (a.branch_of.at[index] != IR_NO_INDEX)
			mark_branch(&a, fn->blocks.at[a.branch_of.at[index]]);
		ir_for_each_successor(user, &a.users, index)
			mark(&a, *user);
	}
}
