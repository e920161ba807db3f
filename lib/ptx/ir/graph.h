/* SPDX-License-Identifier: MIT */
/* Graphs and trees of numbered nodes. */
#ifndef RELUME_IR_GRAPH_H
#define RELUME_IR_GRAPH_H

#include "ir/context.h"

#define IR_NO_INDEX UINT32_MAX

struct ir_edge {
	uint32_t from, to;
};

typedef IR_VECTOR(struct ir_edge) ir_edges;

/* The successors of node n are to[start[n]] up to to[start[n + 1]]. */
struct ir_graph {
	uint32_t *start, *to;
};

#define ir_for_each_successor(next, graph, node)					\
	for (const uint32_t *next = (graph)->to + (graph)->start[node];			\
	     next != (graph)->to + (graph)->start[(node) + 1]; next++)

static inline uint32_t ir_degree(const struct ir_graph *graph, uint32_t node)
{
	return graph->start[node + 1] - graph->start[node];
}

struct ir_graph ir_graph_new(struct ir_arena *arena, uint32_t nodes, const ir_edges *edges,
			     bool reversed);

/* A node's descendants are numbered from its first to its last. */
struct ir_tree {
	uint32_t *parent, *first, *last;
};

/* Every node must be reachable. The root is its own parent. */
struct ir_tree ir_dominator_tree(struct ir_arena *arena, uint32_t nodes, uint32_t root,
				 const struct ir_graph *succs, const struct ir_graph *preds);

static inline bool ir_tree_contains(const struct ir_tree *tree, uint32_t ancestor, uint32_t node)
{
	return tree->first[ancestor] <= tree->first[node] &&
	       tree->first[node] <= tree->last[ancestor];
}

/* Union-find: the end of the chain of links from a node; a root links to itself. */
uint32_t ir_find_root(uint32_t *link, uint32_t node);
/* An array in which each element is its own index. */
uint32_t *ir_identity(struct ir_arena *arena, uint32_t count);

#endif
