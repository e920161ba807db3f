// SPDX-License-Identifier: MIT
/* Dominator trees by Lengauer and Tarjan's simple method: O(m log n) on any graph. */
#include "ir/pass.h"

/* Everything but `number` is indexed by depth-first number. */
struct search {
	uint32_t *number, *node, *parent;
	uint32_t *semi, *idom;
	uint32_t *ancestor, *best;
	uint32_t *stack;
};

uint32_t *ir_identity(struct ir_arena *arena, uint32_t count)
{
	uint32_t *array = ir_new(arena, uint32_t, count);

	for (uint32_t i = 0; i < count; i++)
		array[i] = i;
	return array;
}

uint32_t ir_find_root(uint32_t *link, uint32_t node)
{
	while (link[node] != node) {
		link[node] = link[link[node]];
		node = link[node];
	}
	return node;
}

struct ir_graph ir_graph_new(struct ir_arena *arena, uint32_t nodes, const ir_edges *edges,
			     bool reversed)
{
	struct ir_graph graph = {
		.start = ir_new(arena, uint32_t, nodes + 1),
		.to = ir_new(arena, uint32_t, edges->count),
	};

	for (uint32_t i = 0; i < edges->count; i++)
		graph.start[reversed ? edges->at[i].to : edges->at[i].from]++;
	for (uint32_t i = 0; i < nodes; i++)
		graph.start[i + 1] += graph.start[i];
	for (uint32_t i = edges->count; i--;) {
		struct ir_edge edge = edges->at[i];

		if (reversed)
			graph.to[--graph.start[edge.to]] = edge.from;
		else
			graph.to[--graph.start[edge.from]] = edge.to;
	}
	return graph;
}

static void number_nodes(struct search *s, const struct ir_graph *graph, uint32_t nodes,
			 uint32_t root)
{
	uint32_t *followed = s->stack;
	uint32_t count = 1;
	uint32_t at = 0;

	for (uint32_t i = 0; i < nodes; i++)
		s->number[i] = IR_NO_INDEX;
	s->number[root] = 0;
	s->node[0] = root;

	while (count < nodes) {
		uint32_t node = s->node[at];
		uint32_t edge = graph->start[node] + followed[at]++;
		uint32_t next;

		if (edge >= graph->start[node + 1]) {
			at = s->parent[at];
			continue;
		}
		next = graph->to[edge];
		if (s->number[next] == IR_NO_INDEX) {
			s->number[next] = count;
			s->node[count] = next;
			s->parent[count] = at;
			at = count++;
		}
	}
}

/* The node with the least semidominator on the linked path above this one. */
static uint32_t evaluate(struct search *s, uint32_t node)
{
	uint32_t depth = 0;

	for (uint32_t at = node; s->ancestor[s->ancestor[at]] != s->ancestor[at];
	     at = s->ancestor[at])
		s->stack[depth++] = at;

	while (depth--) {
		uint32_t at = s->stack[depth];
		uint32_t above = s->ancestor[at];

		if (s->semi[s->best[above]] < s->semi[s->best[at]])
			s->best[at] = s->best[above];
		s->ancestor[at] = s->ancestor[above];
	}
	return s->best[node];
}

static void find_dominators(struct ir_arena *arena, struct search *s, const struct ir_graph *preds,
			    uint32_t nodes)
{
	/* Lists of the nodes with a given semidominator; the root is in none, so 0 ends them. */
	uint32_t *bucket = ir_new(arena, uint32_t, nodes);
	uint32_t *next = ir_new(arena, uint32_t, nodes);

	for (uint32_t at = nodes - 1; at; at--) {
		uint32_t node = s->node[at];
		uint32_t parent = s->parent[at];

		ir_for_each_successor(pred, preds, node) {
			uint32_t best = evaluate(s, s->number[*pred]);

			s->semi[at] = ir_min(s->semi[at], s->semi[best]);
		}
		next[at] = bucket[s->semi[at]];
		bucket[s->semi[at]] = at;
		s->ancestor[at] = parent;

		for (uint32_t waiting = bucket[parent]; waiting; waiting = next[waiting]) {
			uint32_t best = evaluate(s, waiting);

			s->idom[waiting] = s->semi[best] < s->semi[waiting] ? best : parent;
		}
		bucket[parent] = 0;
	}
	for (uint32_t at = 1; at < nodes; at++) {
		if (s->idom[at] != s->semi[at])
			s->idom[at] = s->idom[s->idom[at]];
	}
}

static struct ir_tree build_tree(struct ir_arena *arena, const struct search *s, uint32_t nodes)
{
	uint32_t *below = ir_new(arena, uint32_t, nodes);
	struct ir_tree tree = {
		.parent = ir_new(arena, uint32_t, nodes),
		.first = ir_new(arena, uint32_t, nodes),
		.last = ir_new(arena, uint32_t, nodes),
	};

	for (uint32_t at = nodes - 1; at; at--)
		below[s->idom[at]] += below[at] + 1;

	/* A node's last grows as its children take their ranges. */
	tree.parent[s->node[0]] = s->node[0];
	for (uint32_t at = 1; at < nodes; at++) {
		uint32_t node = s->node[at];
		uint32_t parent = s->node[s->idom[at]];

		tree.parent[node] = parent;
		tree.first[node] = tree.last[parent] + 1;
		tree.last[node] = tree.first[node];
		tree.last[parent] += below[at] + 1;
	}
	return tree;
}

struct ir_tree ir_dominator_tree(struct ir_arena *arena, uint32_t nodes, uint32_t root,
				 const struct ir_graph *succs, const struct ir_graph *preds)
{
	struct ir_arena work = { .ctx = arena->ctx };
	struct search s = {
		.number = ir_new(&work, uint32_t, nodes),
		.node = ir_new(&work, uint32_t, nodes),
		.parent = ir_new(&work, uint32_t, nodes),
		.idom = ir_new(&work, uint32_t, nodes),
		.stack = ir_new(&work, uint32_t, nodes),
		.semi = ir_identity(&work, nodes),
		.ancestor = ir_identity(&work, nodes),
		.best = ir_identity(&work, nodes),
	};
	struct ir_tree tree;

	number_nodes(&s, succs, nodes, root);
	find_dominators(&work, &s, preds, nodes);
	tree = build_tree(arena, &s, nodes);
	ir_arena_reset(&work);
	return tree;
}
