// SPDX-License-Identifier: MIT
/* Orders the blocks by a depth-first search, and joins straight runs of them. */
#include <string.h>

#include "ir/sketch.h"

/* A block is visited once for each edge, and once more. */
#define FINISHED 3

static struct node *read_graph(struct ir_function *fn, struct ir_arena *arena)
{
	struct node *nodes = ir_new(arena, struct node, fn->blocks.count);

	ir_for_each_block(block, fn) {
		struct node *node = &nodes[block->index];

		for (unsigned int edge = 0; edge < 2; edge++) {
			node->succ[edge] = block->succ[edge] ? block->succ[edge]->index :
							       IR_NO_INDEX;
			node->fork[edge] = IR_NO_INDEX;
		}
	}
	return nodes;
}

/* Ranks the blocks from 1 as a depth-first search finishes them, and returns their number. */
static uint32_t search(struct ir_arena *arena, struct node *nodes, uint32_t blocks, uint32_t *rank)
{
	uint32_t *stack = ir_new(arena, uint32_t, blocks);
	uint32_t *unfinished = ir_identity(arena, blocks);
	uint8_t *visits = ir_new(arena, uint8_t, blocks);
	uint32_t depth = 1;
	uint32_t count = 0;

	while (depth) {
		uint32_t at = stack[depth - 1];
		unsigned int edge = visits[at]++;
		uint32_t succ = edge < 2 ? nodes[at].succ[edge] : IR_NO_INDEX;

		if (visits[at] == FINISHED) {
			rank[at] = ++count;
			if (--depth)
				unfinished[at] = stack[depth - 1];
		} else if (succ != IR_NO_INDEX && !visits[succ]) {
			stack[depth++] = succ;
			nodes[at].fork[edge] = at;
		} else if (succ != IR_NO_INDEX && visits[succ] == FINISHED) {
			nodes[at].fork[edge] = ir_find_root(unfinished, succ);
		}
	}
	return count;
}

/* Lists the reachable blocks, a branch's second successor first, and cuts off the others. */
static ir_indices list_reachable(struct ir_function *fn, struct ir_arena *arena, struct node *nodes)
{
	uint32_t *rank = ir_new(arena, uint32_t, fn->blocks.count);
	ir_indices order = { .count = search(arena, nodes, fn->blocks.count, rank) };

	order.at = ir_new(arena, uint32_t, order.count);
	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		if (rank[i])
			order.at[order.count - rank[i]] = i;
		else
			ir_unlink_all(fn->blocks.at[i]);
	}
	return order;
}

/* Marks the blocks that are the only successor of their only predecessor. */
static bool *find_followers(struct ir_arena *arena, const struct node *nodes, uint32_t blocks,
			    const ir_indices *order)
{
	bool *reached = ir_new(arena, bool, blocks);
	bool *follows = ir_new(arena, bool, blocks);

	for (uint32_t i = 0; i < order->count; i++) {
		const struct node *node = &nodes[order->at[i]];

		for_each_edge(edge, node) {
			uint32_t to = node->succ[edge];

			follows[to] = !reached[to] && node->succ[1] == IR_NO_INDEX;
			reached[to] = true;
		}
	}
	return follows;
}

/* A follower comes right after its predecessor, so joining them leaves the search as it was. */
void ir_order_blocks(struct sketch *s, bool join)
{
	struct ir_arena arena = { .ctx = s->arena.ctx };
	ir_blocks *blocks = &s->fn->blocks;
	struct ir_block **old = ir_new(&arena, struct ir_block *, blocks->count);
	uint32_t *place = ir_new(&arena, uint32_t, blocks->count);
	struct node *nodes = read_graph(s->fn, &arena);
	ir_indices order = list_reachable(s->fn, &arena, nodes);
	const bool *follows = join ? find_followers(&arena, nodes, blocks->count, &order) : NULL;

	memcpy(old, blocks->at, blocks->count * sizeof(*old));
	blocks->count = 0;
	for (uint32_t i = 0; i < order.count; i++) {
		uint32_t index = order.at[i];

		if (!join || !follows[index] || !ir_absorb_successor(blocks->at[blocks->count - 1]))
			blocks->at[blocks->count++] = old[index];
		place[index] = blocks->count - 1;
	}

	s->nodes = ir_new(&s->arena, struct node, blocks->count);
	for (uint32_t i = 0; i < order.count; i++) {
		const struct node *from = &nodes[order.at[i]];
		struct node *to = &s->nodes[place[order.at[i]]];

		for (unsigned int edge = 0; edge < 2; edge++) {
			to->succ[edge] = place_of(from->succ[edge], place);
			to->fork[edge] = place_of(from->fork[edge], place);
		}
	}
	ir_arena_reset(&arena);
}

void ir_drop_unreachable(struct ir_function *fn)
{
	struct sketch s = { .fn = fn, .arena.ctx = fn->module->ctx };
	uint32_t index = 0;

	ir_order_blocks(&s, false);
	ir_for_each_block(block, fn)
		block->index = index++;
	ir_arena_reset(&s.arena);
}
