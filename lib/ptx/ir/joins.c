// SPDX-License-Identifier: MIT
/*
 * Finds where the threads of a warp can meet again. That is a branch's immediate
 * post-dominator, once the paths are ignored on which threads only go on to exit.
 */
#include "ir/pass.h"

#define CONVERGENT_WEIGHT	(16 * IR_HEAVY)
#define BARRIER_WEIGHT		(1ull << 32)

static void weigh_block(struct ir_block *block)
{
	uint64_t weight = 0;

	for (const struct ir_insn *insn = block->first; insn; insn = ir_next(insn)) {
		if (insn->op == IR_BARRIER)
			weight += BARRIER_WEIGHT;
		else
			weight += ir_is_convergent(insn) ? CONVERGENT_WEIGHT : 1;
	}
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		if (block->succ[edge]->index <= block->index)
			weight += IR_HEAVY;
	}
	block->weight = weight;
}

uint64_t *ir_subtree_weights(struct ir_function *fn)
{
	uint64_t *weights = ir_new(ir_scratch(fn), uint64_t, fn->blocks.count);

	for (uint32_t i = fn->blocks.count; i--;) {
		struct ir_block *block = ir_step_back(fn, i);

		weights[i] += block->weight;
		if (block->idom)
			weights[block->idom->index] += weights[i];
	}
	return weights;
}

/* For each block, the weight of the heaviest path from it to an end. */
static uint64_t *path_weights(struct ir_function *fn)
{
	uint64_t *weights = ir_new(ir_scratch(fn), uint64_t, fn->blocks.count);

	for (uint32_t i = fn->blocks.count; i--;) {
		struct ir_block *block = ir_step_back(fn, i);

		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			if (weights[block->succ[edge]->index] > weights[i])
				weights[i] = weights[block->succ[edge]->index];
		}
		weights[i] += block->weight;
	}
	return weights;
}

/* An edge out of several loops counts for the outermost of them. */
static struct ir_block **main_exits(struct ir_function *fn, const uint64_t *weights)
{
	struct ir_block **exits = ir_new(ir_scratch(fn), struct ir_block *, fn->loops.count);
	struct ir_loop **open = ir_new(ir_scratch(fn), struct ir_loop *, fn->loops.count);

	if (!fn->loops.count)
		return exits;
	ir_for_each_block(block, fn) {
		if (ir_is_header(block))
			open[block->loop->depth - 1] = block->loop;

		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			struct ir_block *succ = block->succ[edge];
			struct ir_block **best;

			if (!block->loop || ir_in_loop(block->loop, succ) ||
			    ir_enters_loop(block, succ))
				continue;
			best = &exits[open[ir_loop_depth(succ)]->index];
			if (!*best || weights[succ->index] > weights[(*best)->index])
				*best = succ;
		}
	}
	return exits;
}

struct ir_block **ir_main_exits(struct ir_function *fn)
{
	return main_exits(fn, path_weights(fn));
}

/* Marks the sides of branches from which control can never leave the blocks that they dominate. */
static void find_dead_ends(struct ir_function *fn)
{
	/* Of the places in the dominator tree that the edges out of a subtree lead to. */
	uint32_t *lowest = ir_new(ir_scratch(fn), uint32_t, fn->blocks.count);
	uint32_t *highest = ir_new(ir_scratch(fn), uint32_t, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++)
		lowest[i] = IR_NO_INDEX;

	for (uint32_t i = fn->blocks.count; i--;) {
		struct ir_block *block = ir_step_back(fn, i);
		uint32_t parent = block->idom ? block->idom->index : i;

		if (!block->succ[0] && block->last->op == IR_RETURN)
			highest[i] = IR_NO_INDEX;
		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			lowest[i] = ir_min(lowest[i], block->succ[edge]->dom_first);
			highest[i] = ir_max(highest[i], block->succ[edge]->dom_first);
		}
		block->leaving = lowest[i] >= block->dom_first && highest[i] <= block->dom_last &&
				 block->preds.count == 1 && block->idom->succ[1];
		lowest[parent] = ir_min(lowest[parent], lowest[i]);
		highest[parent] = ir_max(highest[parent], highest[i]);
	}
}

/*
 * A barrier counts a warp as soon as any of its threads arrives. Those on their
 * way out should have done their stores by then, and threads that jump run first.
 */
static void order_departures(struct ir_function *fn, const uint64_t *weights)
{
	ir_for_each_block(block, fn) {
		struct ir_block **succ = block->succ;
		bool first_stays;

		if (!succ[1] || (!succ[0]->leaving && !succ[1]->leaving) ||
		    ir_is_bare(succ[0], IR_EXIT) || ir_is_bare(succ[1], IR_EXIT))
			continue;
		first_stays = weights[succ[0]->index] > weights[succ[1]->index];
		if (block->loop &&
		    ir_in_loop(block->loop, succ[0]) != ir_in_loop(block->loop, succ[1]))
			first_stays = ir_in_loop(block->loop, succ[0]);
		if (first_stays)
			ir_swap_edges(block);
		block->ordered = true;
	}
}

void ir_mark_leaving(struct ir_function *fn)
{
	struct ir_block **exits;
	uint64_t *weights;

	ir_for_each_block(block, fn) {
		weigh_block(block);
		block->ordered = false;
	}
	find_dead_ends(fn);
	weights = path_weights(fn);
	exits = main_exits(fn, weights);

	/* Threads come out of a loop at different times, so its way on is a meeting point. */
	for (uint32_t i = 0; i < fn->loops.count; i++) {
		if (exits[i] && exits[i]->leaving && !ir_only_ends(exits[i]))
			exits[i]->leaving = false;
	}
	if (weights[0] >= BARRIER_WEIGHT)
		order_departures(fn, weights);
}

static bool goes_on(const struct ir_block *block)
{
	return (block->succ[0] && !block->succ[0]->leaving) ||
	       (block->succ[1] && !block->succ[1]->leaving);
}

/* Makes the block an end, and collects the reversed edges of all that reaches it. */
static void add_end(struct ir_function *fn, struct ir_block *end, ir_edges *edges, bool *reached)
{
	uint32_t next = edges->count;

	ir_push(ir_scratch(fn), edges, { fn->blocks.count, end->index });
	for (; next < edges->count; next++) {
		struct ir_block *block = fn->blocks.at[edges->at[next].to];

		if (reached[block->index])
			continue;
		reached[block->index] = true;
		for (uint32_t i = 0; i < block->preds.count && !block->leaving; i++)
			ir_push(ir_scratch(fn), edges, { block->index, block->preds.at[i]->index });
	}
}

struct ir_tree ir_post_dominators(struct ir_function *fn)
{
	uint32_t count = fn->blocks.count;
	bool *reached = ir_new(ir_scratch(fn), bool, count);
	ir_edges edges = {};

	ir_for_each_block(block, fn) {
		if (!goes_on(block))
			add_end(fn, block, &edges, reached);
	}
	/* An endless loop ends at its last block. */
	for (uint32_t i = count; i--;) {
		if (!reached[i])
			add_end(fn, fn->blocks.at[i], &edges, reached);
	}
	return ir_dominator_tree(ir_scratch(fn), count + 1, count, &edges);
}
