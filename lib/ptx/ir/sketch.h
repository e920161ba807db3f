/* SPDX-License-Identifier: MIT */
/* The compact copy of the flow graph that the steps of its analysis sweep over. */
#ifndef RELUME_IR_SKETCH_H
#define RELUME_IR_SKETCH_H

#include "ir/pass.h"

/* Numbers of blocks, or IR_NO_INDEX. */
struct node {
	uint32_t succ[2];
	/* For each edge: the last block on the search's path to both ends, unless it goes back. */
	uint32_t fork[2];
};

/* Numbered like fn->blocks, which is ahead of the blocks' own indices. */
struct sketch {
	struct ir_function *fn;
	struct ir_arena arena;
	struct node *nodes;
	uint32_t *innermost;		/* a loop's index, or the number of loops */
};

#define for_each_edge(edge, node) \
	for (unsigned int edge = 0; edge < 2 && (node)->succ[edge] != IR_NO_INDEX; edge++)

static inline uint32_t place_of(uint32_t old, const uint32_t *place)
{
	return old == IR_NO_INDEX ? IR_NO_INDEX : place[old];
}

/* Sorts the reachable blocks in reverse postorder, drops the others, and sets the nodes. */
void ir_order_blocks(struct sketch *s, bool join);
/* Returns each block's final place, by which the loops name their blocks. */
const uint32_t *ir_find_loops(struct sketch *s);

#endif
