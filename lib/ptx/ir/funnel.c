// SPDX-License-Identifier: MIT
/*
 * Makes threads meet where paths merge, even if a break, a continue or an early
 * return keeps that block from being a post-dominator.
 *
 * The edges that escape past the merge go instead to a gate in front of it, with
 * a flag that sends them onwards. The gate is a post-dominator, so the plain
 * rule places a meeting point there. This works for any number of levels,
 * whereas the hardware's break reaches only the innermost token of its kind.
 */
#include "ir/pass.h"

/* Regions overlap when they nest, so their total size is bounded. */
#define STEPS_PER_BLOCK 32
#define STEPS_FOR_FREE 100000
#define MAX_PRIVATE_EDGES 8

struct exit {
	struct ir_block *from;
	unsigned int edge;
};

typedef IR_VECTOR(struct exit) exit_list;

struct funnel {
	struct ir_function *fn;
	uint32_t *starts;		/* by block: where threads that should meet at it part */
	uint32_t blocks;		/* before any were added */
	uint64_t steps_left;
	uint32_t stamp;			/* the mark of the blocks in the region */
	ir_blocks region;
	exit_list arrivals, escapes;
	bool divergent;
};

/* Each phi gets a variable of its own, so that edges can be moved freely. */
static void leave_ssa(struct ir_function *fn)
{
	fn->form = IR_FORM_VARIABLES;
	ir_for_each_block(block, fn) {
		ir_for_each_phi(phi, block) {
			struct ir_operand variable = ir_reg_new(fn, phi->type);

			for (uint32_t i = 0; i < phi->srcs; i++) {
				struct ir_builder b = ir_before(fn, block->preds.at[i]->last);

				ir_copy(&b, variable, phi->src[i]);
			}
			ir_rewrite(fn, phi, IR_MOV, variable);
		}
	}
}

static void include(struct funnel *f, struct ir_block *block)
{
	if (block->mark == f->stamp)
		return;
	block->mark = f->stamp;
	f->divergent |= ir_may_diverge(block);
	ir_push(ir_scratch(f->fn), &f->region, block);
}

static bool spend(struct funnel *f, const struct ir_block *block)
{
	if (f->steps_left <= block->preds.count)
		return false;
	f->steps_left -= block->preds.count + 1;
	return true;
}

/* Collects the blocks on the paths from start to merge. */
static bool find_region(struct funnel *f, struct ir_block *start, struct ir_block *merge)
{
	f->stamp++;
	f->region.count = 0;
	f->divergent = false;
	include(f, start);
	for (uint32_t i = 0; i < merge->preds.count; i++)
		include(f, merge->preds.at[i]);

	for (uint32_t next = 1; next < f->region.count; next++) {
		struct ir_block *block = f->region.at[next];

		if (block == merge || !block->preds.count || !spend(f, block))
			return false;
		for (uint32_t i = 0; i < block->preds.count; i++)
			include(f, block->preds.at[i]);
	}
	return f->divergent;
}

/*
 * What only the region leads to runs before the gate, and needs no dispatch.
 * But the way on from a loop must wait for the threads that are still in it.
 */
static bool is_private(struct funnel *f, const struct ir_block *block)
{
	uint32_t own_start = block->index < f->blocks ? f->starts[block->index] : IR_NO_INDEX;

	if (block->preds.count > MAX_PRIVATE_EDGES)
		return false;
	if (own_start != IR_NO_INDEX &&
	    (block->preds.count == 1 || own_start < f->region.at[0]->index))
		return false;
	for (uint32_t i = 0; i < block->preds.count; i++) {
		if (block->preds.at[i]->mark != f->stamp)
			return false;
	}
	return spend(f, block);
}

static void find_exits(struct funnel *f, struct ir_block *merge)
{
	for (uint32_t next = 0; next < f->region.count; next++) {
		struct ir_block *block = f->region.at[next];

		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			struct ir_block *succ = block->succ[edge];

			if (succ != merge && !succ->leaving && is_private(f, succ))
				include(f, succ);
		}
	}

	f->arrivals.count = 0;
	f->escapes.count = 0;
	for (uint32_t next = 0; next < f->region.count; next++) {
		struct ir_block *block = f->region.at[next];

		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			struct ir_block *succ = block->succ[edge];

			if (succ == merge)
				ir_push(ir_scratch(f->fn), &f->arrivals, { block, edge });
			else if (succ->mark != f->stamp && !succ->leaving)
				ir_push(ir_scratch(f->fn), &f->escapes, { block, edge });
		}
	}
}

/* Gives each block that is escaped to a number from 1, as its mark beyond the stamp. */
static uint32_t number_targets(struct funnel *f)
{
	f->region.count = 0;
	for (uint32_t i = 0; i < f->escapes.count; i++) {
		struct ir_block *target = f->escapes.at[i].from->succ[f->escapes.at[i].edge];

		if (target->mark <= f->stamp) {
			ir_push(ir_scratch(f->fn), &f->region, target);
			target->mark = f->stamp + f->region.count;
		}
	}
	return f->region.count;
}

static void build_gate(struct funnel *f, struct ir_block *start, struct ir_block *merge)
{
	struct ir_function *fn = f->fn;
	uint32_t targets = number_targets(f);
	struct ir_operand way = ir_reg_new(fn, targets == 1 ? IR_PRED : IR_U32);
	struct ir_block *gate = ir_block_new(fn);
	struct ir_builder b = ir_before(fn, start->last);

	ir_copy(&b, way, ir_imm(0));
	for (uint32_t i = 0; i < f->arrivals.count; i++)
		ir_redirect(fn, f->arrivals.at[i].from, f->arrivals.at[i].edge, gate);
	for (uint32_t i = 0; i < f->escapes.count; i++) {
		struct exit escape = f->escapes.at[i];
		uint32_t number = escape.from->succ[escape.edge]->mark - f->stamp;

		ir_redirect(fn, escape.from, escape.edge, gate);
		b = ir_before(fn, ir_split_edge(fn, escape.from, escape.edge)->last);
		ir_copy(&b, way, ir_imm(number));
	}

	b = (struct ir_builder){ .fn = fn, .block = gate, .line = merge->first->line };
	if (targets == 1)
		ir_branch(&b, ir_not(way), merge);
	else
		ir_branch(&b, ir_compare(&b, IR_EQ, IR_U32, way, ir_imm(0)), merge);
	for (uint32_t i = 1; i < targets; i++)
		ir_branch(&b, ir_compare(&b, IR_EQ, IR_U32, way, ir_imm(i)), f->region.at[i - 1]);
	ir_jump(&b, f->region.at[targets - 1]);
	f->stamp += targets;
}

/* The block from which threads should meet at one where paths merge. */
static uint32_t start_of(const struct ir_flow *flow, uint32_t merge)
{
	uint32_t start = flow->dominators.parent[merge];
	const struct ir_loop *loop;

	while ((loop = ir_loop_at(flow, start)) && !ir_loop_holds(loop, merge))
		start = loop->entry;
	return start;
}

/* For each block, the one from which threads should meet at it, or IR_NO_INDEX. */
static uint32_t *find_starts(struct ir_function *fn)
{
	const struct ir_flow *flow = fn->flow;
	uint32_t *starts = ir_new(ir_scratch(fn), uint32_t, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		const struct ir_loop *loop = ir_loop_at(flow, i);
		bool merges = ir_degree(&flow->preds, i) > 1 && !(loop && loop->header == i);

		starts[i] = merges ? start_of(flow, i) : IR_NO_INDEX;
	}
	for (uint32_t i = 0; i < flow->loop_count; i++) {
		uint32_t exit = flow->main_exits[i];

		if (ir_degree(&flow->preds, exit) == 1 && !flow->leaving[exit])
			starts[exit] = flow->loops[i].entry;
	}
	return starts;
}

/*
 * Edges that go straight back to a header may be those of nested loops. If all of
 * the loop's ways out pass one block inside it, that is where threads meet.
 */
static bool closes_nested_loops(const struct ir_tree *post, uint32_t start,
				const struct ir_block *merge)
{
	const struct ir_insn *previous = merge->last->prev;

	return merge->loop && merge->loop->latch == merge->index && merge->last->op == IR_JUMP &&
	       (!previous || previous->op == IR_PHI) && post->parent[start] < merge->index;
}

/* Lists the blocks that need a gate. Those that do not even need a meeting lose their start. */
static ir_blocks find_merges(struct funnel *f)
{
	uint64_t *weights = ir_subtree_weights(f->fn);
	const struct ir_tree *post = ir_post_dominators(f->fn);
	ir_blocks merges = {};

	for (uint32_t i = 0; i < f->blocks; i++) {
		uint32_t start = f->starts[i];

		if (weights[i] < IR_HEAVY)
			f->starts[i] = IR_NO_INDEX;
		else if (start != IR_NO_INDEX && !ir_tree_contains(post, i, start) &&
			 !closes_nested_loops(post, start, f->fn->blocks.at[i]))
			ir_push(ir_scratch(f->fn), &merges, f->fn->blocks.at[i]);
	}
	return merges;
}

bool ir_force_joins(struct ir_function *fn)
{
	struct funnel f = {
		.fn = fn,
		.blocks = fn->blocks.count,
		.steps_left = STEPS_FOR_FREE + (uint64_t)STEPS_PER_BLOCK * fn->blocks.count,
	};
	ir_blocks merges;

	if (f.blocks == 1)
		return false;
	f.starts = find_starts(fn);
	merges = find_merges(&f);
	if (!merges.count)
		return false;

	ir_for_each_block(block, fn)
		block->mark = 0;
	for (uint32_t i = 0; i < merges.count; i++) {
		struct ir_block *merge = merges.at[i];
		struct ir_block *start = fn->blocks.at[f.starts[merge->index]];

		if (!find_region(&f, start, merge))
			continue;
		find_exits(&f, merge);
		if (!f.escapes.count)
			continue;
		if (fn->form == IR_FORM_SSA)
			leave_ssa(fn);
		build_gate(&f, start, merge);
	}

	if (fn->form == IR_FORM_SSA)
		return false;
	ir_shape_flow(fn);
	ir_build_ssa(fn);
	return true;
}
