// SPDX-License-Identifier: MIT
/*
 * Finds where the threads of a warp can meet again. That is a branch's immediate
 * post-dominator, once the paths are ignored on which threads only go on to exit.
 */
#include "ir/pass.h"

#define CONVERGENT_WEIGHT	(16 * IR_HEAVY)
#define BARRIER_WEIGHT		(1ull << 32)

uint64_t ir_block_weight(const struct ir_block *block)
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
	return weight;
}

uint64_t *ir_subtree_weights(struct ir_function *fn)
{
	uint64_t *weights = ir_new(ir_scratch(fn), uint64_t, fn->blocks.count);

	for (uint32_t i = fn->blocks.count; i--;) {
		weights[i] += fn->flow->weights[i];
		if (i)
			weights[fn->flow->dominators.parent[i]] += weights[i];
	}
	return weights;
}

/* For each block, the weight of the heaviest path from it to an end. */
static uint64_t *path_weights(struct ir_function *fn)
{
	uint64_t *weights = ir_new(ir_scratch(fn), uint64_t, fn->blocks.count);

	for (uint32_t i = fn->blocks.count; i--;) {
		ir_for_each_successor(succ, &fn->flow->succs, i) {
			if (weights[*succ] > weights[i])
				weights[i] = weights[*succ];
		}
		weights[i] += fn->flow->weights[i];
	}
	return weights;
}

/* An edge out of several loops counts for the outermost of them. */
static void find_main_exits(struct ir_function *fn, const uint64_t *weights)
{
	struct ir_flow *flow = fn->flow;
	uint32_t *open = ir_new(ir_scratch(fn), uint32_t, flow->loop_count);

	flow->main_exits = ir_new(&flow->arena, uint32_t, flow->loop_count);
	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		const struct ir_loop *loop = ir_loop_at(flow, i);

		if (!loop)
			continue;
		if (loop->header == i)
			open[loop->depth - 1] = loop->index;

		ir_for_each_successor(succ, &flow->succs, i) {
			const struct ir_loop *entered = ir_loop_at(flow, *succ);
			uint32_t *best;

			if (ir_loop_holds(loop, *succ) || (entered && !ir_loop_holds(entered, i)))
				continue;
			best = &flow->main_exits[open[ir_depth_at(flow, *succ)]];
			if (!*best || weights[*succ] > weights[*best])
				*best = *succ;
		}
	}
}

/* Marks the sides of branches from which control can never leave the blocks that they dominate. */
static bool *find_dead_ends(struct ir_function *fn)
{
	const struct ir_flow *flow = fn->flow;
	const struct ir_tree *tree = &flow->dominators;
	bool *ends = ir_new(ir_scratch(fn), bool, fn->blocks.count);
	/* Of the places in the dominator tree that the edges out of a subtree lead to. */
	struct ir_span *spans = ir_new(ir_scratch(fn), struct ir_span, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++)
		spans[i].first = IR_NO_INDEX;

	for (uint32_t i = fn->blocks.count; i--;) {
		struct ir_span *span = &spans[i], *parent = &spans[tree->parent[i]];

		if (!ir_degree(&flow->succs, i) && fn->blocks.at[i]->last->op == IR_RETURN)
			span->last = IR_NO_INDEX;
		ir_for_each_successor(succ, &flow->succs, i) {
			span->first = ir_min(span->first, tree->first[*succ]);
			span->last = ir_max(span->last, tree->first[*succ]);
		}
		ends[i] = span->first >= tree->first[i] && span->last <= tree->last[i] &&
			  ir_degree(&flow->preds, i) == 1 &&
			  ir_degree(&flow->succs, tree->parent[i]) == 2;
		parent->first = ir_min(parent->first, span->first);
		parent->last = ir_max(parent->last, span->last);
	}
	return ends;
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
	struct ir_flow *flow = fn->flow;
	bool *leaving = find_dead_ends(fn);
	const uint64_t *paths = path_weights(fn);

	find_main_exits(fn, paths);

	/* Threads come out of a loop at different times, so its way on is a meeting point. */
	for (uint32_t i = 0; i < flow->loop_count; i++) {
		uint32_t exit = flow->main_exits[i];

		if (leaving[exit] && !ir_only_ends(fn->blocks.at[exit]))
			leaving[exit] = false;
	}
	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		if (flow->leaving[i] == leaving[i])
			continue;
		flow->leaving[i] = leaving[i];
		fn->blocks.at[i]->leaving = leaving[i];
		flow->post = (struct ir_tree){};
	}
	if (paths[0] >= BARRIER_WEIGHT)
		order_departures(fn, paths);
}

static bool goes_on(const struct ir_flow *flow, uint32_t index)
{
	ir_for_each_successor(succ, &flow->succs, index) {
		if (!flow->leaving[*succ])
			return true;
	}
	return false;
}

/* Makes the block an end, and collects the reversed edges of all that reaches it. */
static void add_end(const struct ir_function *fn, uint32_t end, ir_edges *edges, bool *reached)
{
	uint32_t next = edges->count;

	ir_push(ir_scratch(fn), edges, { fn->blocks.count, end });
	for (; next < edges->count; next++) {
		uint32_t index = edges->at[next].to;

		if (!reached[index] && !fn->flow->leaving[index]) {
			ir_for_each_successor(pred, &fn->flow->preds, index)
				ir_push(ir_scratch(fn), edges, { index, *pred });
		}
		reached[index] = true;
	}
}

static struct ir_tree find_post_dominators(struct ir_function *fn)
{
	struct ir_flow *flow = fn->flow;
	struct ir_arena *arena = ir_scratch(fn);
	uint32_t count = fn->blocks.count;
	bool *reached = ir_new(arena, bool, count);
	struct ir_graph backwards, forwards;
	ir_edges edges;

	ir_reserve(arena, &edges, 2 * count);
	for (uint32_t i = 0; i < count; i++) {
		if (!goes_on(flow, i))
			add_end(fn, i, &edges, reached);
	}
	/* An endless loop ends at its last block. */
	for (uint32_t i = count; i--;) {
		if (!reached[i])
			add_end(fn, i, &edges, reached);
	}
	backwards = ir_graph_new(arena, count + 1, &edges, false);
	forwards = ir_graph_new(arena, count + 1, &edges, true);
	return ir_dominator_tree(&flow->arena, count + 1, count, &backwards, &forwards);
}

const struct ir_tree *ir_post_dominators(struct ir_function *fn)
{
	if (!fn->flow->post.parent)
		fn->flow->post = find_post_dominators(fn);
	return &fn->flow->post;
}
