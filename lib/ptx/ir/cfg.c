// SPDX-License-Identifier: MIT
/* Analyses the flow graph, and records the results in struct ir_flow. */
#include <string.h>

#include "ir/sketch.h"

static void place_blocks(struct sketch *s, const uint32_t *place)
{
	struct ir_function *fn = s->fn;
	struct ir_flow *flow = fn->flow;
	struct ir_block **order = ir_new(&s->arena, struct ir_block *, fn->blocks.count);
	uint32_t i = 0;

	flow->innermost = ir_new(&flow->arena, uint32_t, fn->blocks.count);
	flow->leaving = ir_new(&flow->arena, bool, fn->blocks.count);
	ir_for_each_block(block, fn) {
		block->index = place[i];
		flow->innermost[block->index] = s->innermost[i++];
		flow->leaving[block->index] = block->leaving;
		block->loop = ir_loop_at(flow, block->index);
		order[block->index] = block;
	}
	memcpy(fn->blocks.at, order, fn->blocks.count * sizeof(*order));
}

static void place_edges(struct sketch *s, const uint32_t *place)
{
	struct ir_flow *flow = s->fn->flow;
	uint32_t count = s->fn->blocks.count;
	ir_edges edges;

	ir_reserve(&s->arena, &edges, 2 * count);
	for (uint32_t i = 0; i < count; i++) {
		for_each_edge(edge, &s->nodes[i])
			ir_push(&s->arena, &edges, { place[i], place[s->nodes[i].succ[edge]] });
	}
	flow->succs = ir_graph_new(&flow->arena, count, &edges, false);
	flow->preds = ir_graph_new(&flow->arena, count, &edges, true);
}

/* Merges the spans of backward edges: no path leaves such a run towards earlier blocks. */
static void find_reach(struct ir_flow *flow, uint32_t count)
{
	struct ir_span run = {};

	flow->reach = ir_new(&flow->arena, struct ir_span, count);
	for (uint32_t i = 0; i < count; i++) {
		if (i > run.last)
			run = (struct ir_span){ i, i };
		ir_for_each_successor(pred, &flow->preds, i)
			run.last = ir_max(run.last, *pred);
		for (uint32_t member = run.first; i == run.last && member <= i; member++)
			flow->reach[member] = run;
	}
}

/*
 * Numbers siblings in the order in which their subtrees end among the blocks, so that a walk of
 * the tree seldom jumps about. A parent comes before its children.
 */
static void sort_tree(struct ir_arena *arena, struct ir_tree *tree, uint32_t count)
{
	uint32_t *end = ir_identity(arena, count);
	uint32_t *below = ir_new(arena, uint32_t, count);

	for (uint32_t i = count; --i;)
		end[tree->parent[i]] = ir_max(end[tree->parent[i]], end[i]);

	/* At first, a node's number counts from its parent's. */
	for (uint32_t i = 0; i < count; i++) {
		for (uint32_t node = i; node && end[node] == i; node = tree->parent[node]) {
			tree->first[node] = below[tree->parent[node]] + 1;
			below[tree->parent[node]] += below[node] + 1;
		}
	}
	for (uint32_t i = 1; i < count; i++) {
		tree->first[i] += tree->first[tree->parent[i]];
		tree->last[i] = tree->first[i] + below[i];
	}
}

static void note_entry(struct ir_loop *loop, uint32_t dominator)
{
	if (loop && !ir_loop_holds(loop, dominator))
		loop->entry = ir_min(loop->entry, dominator);
}

void ir_find_dominators(struct ir_function *fn)
{
	struct ir_flow *flow = fn->flow;
	uint32_t count = fn->blocks.count;

	flow->dominators = ir_dominator_tree(&flow->arena, count, 0, &flow->succs, &flow->preds);
	sort_tree(ir_scratch(fn), &flow->dominators, count);

	for (uint32_t i = 0; i < flow->loop_count; i++)
		flow->loops[i].entry = IR_NO_INDEX;
	for (uint32_t i = 1; i < count; i++)
		note_entry(ir_loop_at(flow, i), flow->dominators.parent[i]);
	for (uint32_t i = 0; i < flow->loop_count; i++)
		note_entry(flow->loops[i].parent, flow->loops[i].entry);
}

static void analyse(struct ir_function *fn, bool join)
{
	struct sketch s = { .fn = fn, .arena.ctx = fn->module->ctx };
	const uint32_t *place;

	ir_arena_reset(&fn->flow->arena);
	*fn->flow = (struct ir_flow){ .arena = fn->flow->arena };

	ir_order_blocks(&s, join);
	place = ir_find_loops(&s);
	place_blocks(&s, place);
	place_edges(&s, place);
	ir_arena_reset(&s.arena);

	find_reach(fn->flow, fn->blocks.count);
	if (ir_is_ssa(fn))
		ir_find_dominators(fn);
}

void ir_analyse_flow(struct ir_function *fn)
{
	analyse(fn, false);
}

void ir_join_blocks(struct ir_function *fn)
{
	analyse(fn, true);
}

ir_blocks ir_dominance_order(struct ir_function *fn)
{
	struct ir_block **order = ir_new(ir_scratch(fn), struct ir_block *, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++)
		order[fn->flow->dominators.first[i]] = fn->blocks.at[i];
	return (ir_blocks){ order, fn->blocks.count, fn->blocks.count };
}
