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
	const struct ir_flow *flow;
	const struct ir_tree *post;
	bool *varies;			/* by register */
	ir_insns waiting;		/* those that vary if a source turns out to */
	ir_edges reads;			/* from a register to such a reader */
	bool *steady_phis, *steady_reads;	/* by block: it has some that are not yet marked */
	uint32_t *steady_loop;		/* from a loop to the nearest that is not yet marked */
	uint32_t *unswept;		/* from a block to the next that is in no marked loop */
	ir_indices regs, branches;	/* that vary, but whose effects are not yet marked */
};

static void mark(struct analysis *a, const struct ir_insn *insn)
{
	if (insn->op == IR_BRANCH && insn->block->uniform) {
		insn->block->uniform = false;
		ir_push(ir_scratch(a->fn), &a->branches, insn->block->index);
	}
	ir_for_each_def(def, insn) {
		if (def->kind != IR_REG || a->varies[def->reg])
			continue;
		a->varies[def->reg] = true;
		ir_push(ir_scratch(a->fn), &a->regs, def->reg);
	}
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

/* Whether it may give another result in each round of a loop, even from the same sources. */
static bool reads_state(const struct ir_insn *insn)
{
	return insn->defs && insn->op != IR_PHI && !ir_is_pure(insn);
}

static void mark_phis(struct analysis *a, uint32_t index)
{
	if (!a->steady_phis[index])
		return;
	a->steady_phis[index] = false;
	ir_for_each_phi(phi, a->fn->blocks.at[index])
		mark(a, phi);
}

static void mark_loop(struct analysis *a, const struct ir_loop *loop)
{
	a->steady_loop[loop->index] = loop->parent ? loop->parent->index : a->flow->loop_count;
	mark_phis(a, loop->header);

	for (uint32_t i = loop->header; (i = ir_find_root(a->unswept, i)) <= loop->last;) {
		a->unswept[i] = i + 1;
		if (!a->steady_reads[i])
			continue;
		ir_for_each_insn(insn, a->fn->blocks.at[i]) {
			if (reads_state(insn))
				mark(a, insn);
		}
	}
}

/* Whether some threads can go round the loop on their way from the branch to the join. */
static bool can_lap(const struct analysis *a, const struct ir_loop *loop, uint32_t branch,
		    uint32_t join)
{
	if (loop->latch == IR_NO_INDEX || !ir_loop_holds(loop, join) || join <= branch)
		return true;
	return !ir_tree_contains(&a->flow->dominators, join, loop->latch) &&
	       ir_tree_contains(a->post, join, loop->latch);
}

/* As ir_may_diverge(), but branches come in no order here, and their blocks are not cached. */
static bool may_rejoin(const struct ir_flow *flow, uint32_t index)
{
	const uint32_t *succ = flow->succs.to + flow->succs.start[index];

	return ir_degree(&flow->succs, index) == 2 &&
	       !flow->leaving[succ[0]] && !flow->leaving[succ[1]];
}

static void mark_branch(struct analysis *a, uint32_t index)
{
	const struct ir_flow *flow = a->flow;
	uint32_t join = a->post->parent[index];
	uint32_t loop = flow->innermost[index];

	if (!may_rejoin(flow, index) || join == a->fn->blocks.count)
		return;

	mark_phis(a, join);
	while ((loop = ir_find_root(a->steady_loop, loop)) != flow->loop_count &&
	       can_lap(a, &flow->loops[loop], index, join))
		mark_loop(a, &flow->loops[loop]);
}

static bool is_known_to_vary(const struct analysis *a, const struct ir_insn *insn)
{
	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG && a->varies[src->reg])
			return true;
	}
	return varies_by_itself(insn);
}

/* Most values are settled as they come. The others wait for a phi, or for a branch's effects. */
static void visit(struct analysis *a, struct ir_insn *insn)
{
	if (!insn->defs && insn->op != IR_BRANCH)
		return;
	if (is_known_to_vary(a, insn)) {
		mark(a, insn);
		return;
	}
	a->steady_phis[insn->block->index] |= insn->op == IR_PHI;
	a->steady_reads[insn->block->index] |= reads_state(insn);
	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG)
			ir_push(ir_scratch(a->fn), &a->reads, { src->reg, a->waiting.count });
	}
	ir_push(ir_scratch(a->fn), &a->waiting, insn);
}

static void propagate(struct analysis *a)
{
	struct ir_function *fn = a->fn;
	struct ir_graph readers = ir_graph_new(ir_scratch(fn), fn->regs.count, &a->reads, false);

	a->post = ir_post_dominators(fn);
	a->steady_loop = ir_identity(ir_scratch(fn), a->flow->loop_count + 1);
	a->unswept = ir_identity(ir_scratch(fn), fn->blocks.count + 1);
	while (a->regs.count || a->branches.count) {
		uint32_t reg;

		if (!a->regs.count) {
			mark_branch(a, a->branches.at[--a->branches.count]);
			continue;
		}
		reg = a->regs.at[--a->regs.count];
		ir_for_each_successor(reader, &readers, reg)
			mark(a, a->waiting.at[*reader]);
	}
}

/* In an irreducible function, no branch counts as uniform. */
void ir_find_divergence(struct ir_function *fn)
{
	struct ir_arena *arena = ir_scratch(fn);
	struct analysis a = {
		.fn = fn,
		.flow = fn->flow,
		.varies = ir_new(arena, bool, fn->regs.count),
		.steady_phis = ir_new(arena, bool, fn->blocks.count),
		.steady_reads = ir_new(arena, bool, fn->blocks.count),
	};

	if (fn->blocks.count == 1)
		return;
	fn->flow->weights = ir_new(&fn->flow->arena, uint64_t, fn->blocks.count);
	ir_for_each_block(block, fn) {
		fn->flow->weights[block->index] = ir_block_weight(block);
		block->ordered = false;
		block->uniform = !a.flow->irreducible;
		if (a.flow->irreducible)
			continue;
		ir_for_each_insn(insn, block)
			visit(&a, insn);
	}
	ir_mark_leaving(fn);
	if (a.waiting.count)
		propagate(&a);
}
