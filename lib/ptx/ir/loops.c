// SPDX-License-Identifier: MIT
/* Finds the nest of loops, and places that make each loop contiguous. */
#include "ir/sketch.h"

/*
 * Havlak's loops with Ramalingam's bound. An edge is numbered 2 * source + edge + 1.
 * It is followed only once the sweep has reached its fork, so that a walk back
 * from a latch never leaves the header's part of the search through a side entry.
 */
struct nesting {
	struct sketch *sketch;
	struct ir_flow *flow;
	struct ir_arena *arena;
	uint32_t *outermost;		/* from a block to the header of its widest loop so far */
	uint32_t *waiting, *back, *incoming;	/* by block: lists of edges */
	uint32_t *next;			/* by edge */
	uint32_t found;			/* loops so far */
	ir_indices work;
};

static void prepend(struct nesting *n, uint32_t *list, uint32_t edge)
{
	n->next[edge] = *list;
	*list = edge;
}

static void push_sources(struct nesting *n, uint32_t list)
{
	for (; list; list = n->next[list])
		ir_push(n->arena, &n->work, (list - 1) / 2);
}

static void admit_edges(struct nesting *n, uint32_t fork)
{
	for (uint32_t edge = n->waiting[fork], next; edge; edge = next) {
		uint32_t to = n->sketch->nodes[(edge - 1) / 2].succ[(edge - 1) % 2];
		uint32_t root = ir_find_root(n->outermost, to);

		n->flow->irreducible |= root != to;
		next = n->next[edge];
		prepend(n, &n->incoming[root], edge);
	}
}

static void collect_loop(struct nesting *n, uint32_t header)
{
	uint32_t *innermost = n->sketch->innermost;
	struct ir_loop *loop = &n->flow->loops[n->found];

	push_sources(n, n->back[header]);
	loop->header = header;
	loop->latch = n->work.count == 1 ? n->work.at[0] : IR_NO_INDEX;
	loop->index = n->found++;
	innermost[header] = loop->index;

	while (n->work.count) {
		uint32_t index = ir_find_root(n->outermost, n->work.at[--n->work.count]);

		if (index == header)
			continue;
		n->outermost[index] = header;
		if (n->back[index])
			n->flow->loops[innermost[index]].parent = loop;
		else
			innermost[index] = loop->index;
		push_sources(n, n->incoming[index]);
	}
}

static void find_nest(struct sketch *s)
{
	struct ir_arena arena = { .ctx = s->arena.ctx };
	struct ir_flow *flow = s->fn->flow;
	uint32_t count = s->fn->blocks.count;
	struct nesting n = {
		.sketch = s,
		.flow = flow,
		.arena = &arena,
		.outermost = ir_identity(&arena, count),
		.waiting = ir_new(&arena, uint32_t, count),
		.back = ir_new(&arena, uint32_t, count),
		.incoming = ir_new(&arena, uint32_t, count),
		.next = ir_new(&arena, uint32_t, 2 * count + 1),
	};

	for (uint32_t i = 0; i < count; i++) {
		for_each_edge(edge, &s->nodes[i]) {
			uint32_t fork = s->nodes[i].fork[edge];
			uint32_t to = s->nodes[i].succ[edge];

			flow->loop_count += fork == IR_NO_INDEX && !n.back[to];
			prepend(&n, fork != IR_NO_INDEX ? &n.waiting[fork] : &n.back[to],
				2 * i + edge + 1);
		}
	}

	flow->loops = ir_new(&flow->arena, struct ir_loop, flow->loop_count);
	s->innermost = ir_new(&s->arena, uint32_t, count);
	for (uint32_t index = count; index--;) {
		s->innermost[index] = flow->loop_count;
		admit_edges(&n, index);
		if (n.back[index])
			collect_loop(&n, index);
	}
	ir_arena_reset(&arena);
}

/* Each loop takes a run of places where its header comes; the function is the last "loop". */
static uint32_t *gather_loops(struct sketch *s)
{
	struct ir_loop *loops = s->fn->flow->loops;
	uint32_t top = s->fn->flow->loop_count;
	uint32_t *size = ir_new(&s->arena, uint32_t, top + 1);
	uint32_t *next = ir_new(&s->arena, uint32_t, top + 1);
	uint32_t *place = ir_new(&s->arena, uint32_t, s->fn->blocks.count);

	for (uint32_t i = 0; i < s->fn->blocks.count; i++)
		size[s->innermost[i]]++;
	for (uint32_t i = 0; i < top; i++) {
		if (loops[i].parent)
			size[loops[i].parent->index] += size[i];
	}

	for (uint32_t i = 0; i < s->fn->blocks.count; i++) {
		struct ir_loop *loop = &loops[s->innermost[i]];

		if (s->innermost[i] != top && loop->header == i) {
			uint32_t parent = loop->parent ? loop->parent->index : top;

			next[loop->index] = next[parent];
			next[parent] += size[loop->index];
			loop->last = next[parent] - 1;
			loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
		}
		place[i] = next[s->innermost[i]]++;
	}
	for (uint32_t i = 0; i < top; i++) {
		loops[i].header = place[loops[i].header];
		loops[i].latch = place_of(loops[i].latch, place);
	}
	return place;
}

const uint32_t *ir_find_loops(struct sketch *s)
{
	find_nest(s);
	return gather_loops(s);
}
