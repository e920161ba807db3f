// SPDX-License-Identifier: MIT
/*
 * Block order, dominators and loops. The many sweeps go over a compact copy of the graph, which
 * stays in the cache when the blocks would not.
 */
#include <string.h>

#include "ir/pass.h"

/* A block is visited once for each edge, and once more. */
#define FINISHED 3

/* Numbers of blocks, or IR_NO_INDEX. */
struct node {
	uint32_t succ[2];
	/* For each edge: the last block on the search's path to both ends, unless it goes back. */
	uint32_t fork[2];
};

/* Numbered like fn->blocks, which is ahead of the blocks' own indices. */
struct flow {
	struct ir_function *fn;
	struct ir_arena arena;
	struct node *nodes;
	struct ir_loop **loop;		/* the innermost */
};

#define for_each_edge(edge, node) \
	for (unsigned int edge = 0; edge < 2 && (node)->succ[edge] != IR_NO_INDEX; edge++)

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

static uint32_t place_of(uint32_t old, const uint32_t *rank, uint32_t count)
{
	return old == IR_NO_INDEX ? IR_NO_INDEX : count - rank[old];
}

/* A branch's second successor comes first. */
static void order_reachable(struct flow *f)
{
	struct ir_arena arena = { .ctx = f->arena.ctx };
	ir_blocks *blocks = &f->fn->blocks;
	struct ir_block **old = ir_new(&arena, struct ir_block *, blocks->count);
	uint32_t *rank = ir_new(&arena, uint32_t, blocks->count);
	struct node *nodes = read_graph(f->fn, &arena);
	uint32_t count = search(&arena, nodes, blocks->count, rank);

	memcpy(old, blocks->at, blocks->count * sizeof(*old));
	f->nodes = ir_new(&f->arena, struct node, count);
	for (uint32_t i = 0; i < blocks->count; i++) {
		uint32_t place = count - rank[i];

		if (!rank[i]) {
			ir_unlink_all(old[i]);
			continue;
		}
		blocks->at[place] = old[i];
		for (unsigned int edge = 0; edge < 2; edge++) {
			f->nodes[place].succ[edge] = place_of(nodes[i].succ[edge], rank, count);
			f->nodes[place].fork[edge] = place_of(nodes[i].fork[edge], rank, count);
		}
	}
	blocks->count = count;
	ir_arena_reset(&arena);
}

/* Numbers siblings in the order of the blocks, so that a walk of the tree seldom jumps about. */
static void sort_tree(struct ir_tree *tree, uint32_t count)
{
	tree->last[0] = 0;
	for (uint32_t i = 1; i < count; i++) {
		uint32_t size = tree->last[i] - tree->first[i] + 1;
		uint32_t *so_far = &tree->last[tree->parent[i]];

		tree->first[i] = *so_far + 1;
		tree->last[i] = tree->first[i];
		*so_far += size;
	}
}

static struct ir_tree find_dominators(struct flow *f)
{
	uint32_t count = f->fn->blocks.count;
	ir_edges edges = { .at = ir_new(&f->arena, struct ir_edge, 2 * (size_t)count) };

	for (uint32_t i = 0; i < count; i++) {
		for_each_edge(edge, &f->nodes[i])
			edges.at[edges.count++] = (struct ir_edge){ i, f->nodes[i].succ[edge] };
	}
	return ir_dominator_tree(&f->arena, count, 0, &edges);
}

/*
 * Havlak's loops with Ramalingam's bound. An edge is numbered 2 * source + edge + 1.
 * It is followed only once the sweep has reached its fork, so that a walk back
 * from a latch never leaves the header's part of the search through a side entry.
 */
struct nesting {
	struct flow *flow;
	struct ir_arena *arena;
	uint32_t *outermost;		/* from a block to the header of its widest loop so far */
	uint32_t *waiting, *back, *incoming;	/* by block: lists of edges */
	uint32_t *next;			/* by edge */
	uint32_t old_loops;		/* whose memory is used again */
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
		uint32_t to = n->flow->nodes[(edge - 1) / 2].succ[(edge - 1) % 2];
		uint32_t root = ir_find_root(n->outermost, to);

		n->flow->fn->irreducible |= root != to;
		next = n->next[edge];
		prepend(n, &n->incoming[root], edge);
	}
}

static void collect_loop(struct nesting *n, uint32_t header)
{
	struct ir_function *fn = n->flow->fn;
	struct ir_loop **innermost = n->flow->loop;
	struct ir_loop *loop = fn->loops.count < n->old_loops ? fn->loops.at[fn->loops.count] :
								ir_new(ir_heap(fn), struct ir_loop, 1);

	push_sources(n, n->back[header]);
	*loop = (struct ir_loop){
		.header = fn->blocks.at[header],
		.latch = n->work.count == 1 ? fn->blocks.at[n->work.at[0]] : NULL,
		.index = fn->loops.count,
	};
	ir_push(ir_heap(fn), &fn->loops, loop);
	innermost[header] = loop;

	while (n->work.count) {
		uint32_t index = ir_find_root(n->outermost, n->work.at[--n->work.count]);

		if (index == header)
			continue;
		n->outermost[index] = header;
		if (innermost[index])
			innermost[index]->parent = loop;
		else
			innermost[index] = loop;
		push_sources(n, n->incoming[index]);
	}
}

/* Inner loops come first in fn->loops. */
static void find_loops(struct flow *f)
{
	struct ir_arena arena = { .ctx = f->arena.ctx };
	uint32_t count = f->fn->blocks.count;
	struct nesting n = {
		.flow = f,
		.arena = &arena,
		.outermost = ir_identity(&arena, count),
		.waiting = ir_new(&arena, uint32_t, count),
		.back = ir_new(&arena, uint32_t, count),
		.incoming = ir_new(&arena, uint32_t, count),
		.next = ir_new(&arena, uint32_t, 2 * count + 1),
		.old_loops = f->fn->loops.count,
	};

	for (uint32_t i = 0; i < count; i++) {
		for_each_edge(edge, &f->nodes[i]) {
			uint32_t fork = f->nodes[i].fork[edge];
			uint32_t to = f->nodes[i].succ[edge];

			prepend(&n, fork != IR_NO_INDEX ? &n.waiting[fork] : &n.back[to],
				2 * i + edge + 1);
		}
	}

	f->loop = ir_new(&f->arena, struct ir_loop *, count);
	f->fn->loops.count = 0;
	f->fn->irreducible = false;
	for (uint32_t index = count; index--;) {
		admit_edges(&n, index);
		if (n.back[index])
			collect_loop(&n, index);
	}
	ir_arena_reset(&arena);
}

/*
 * Returns each block's final place. Each loop takes a run of places where its header comes; the
 * function is the last "loop".
 */
static uint32_t *gather_loops(struct flow *f)
{
	struct ir_function *fn = f->fn;
	uint32_t top = fn->loops.count;
	uint32_t *size = ir_new(&f->arena, uint32_t, top + 1);
	uint32_t *next = ir_new(&f->arena, uint32_t, top + 1);
	uint32_t *place = ir_new(&f->arena, uint32_t, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++)
		size[f->loop[i] ? f->loop[i]->index : top]++;
	for (uint32_t i = 0; i < top; i++) {
		if (fn->loops.at[i]->parent)
			size[fn->loops.at[i]->parent->index] += size[i];
	}

	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		struct ir_loop *loop = f->loop[i];

		if (loop && loop->header == fn->blocks.at[i]) {
			uint32_t parent = loop->parent ? loop->parent->index : top;

			next[loop->index] = next[parent];
			next[parent] += size[loop->index];
			loop->last = next[parent] - 1;
			loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
		}
		place[i] = next[loop ? loop->index : top]++;
	}
	return place;
}

struct span {
	uint32_t first, last;
};

/* By place. Merges the spans of backward edges: no path leaves such a run towards earlier blocks. */
static struct span *find_reach(struct flow *f, const uint32_t *place)
{
	uint32_t count = f->fn->blocks.count;
	struct span *spans = ir_new(&f->arena, struct span, count);
	struct span run = {};

	for (uint32_t i = 0; i < count; i++) {
		for_each_edge(edge, &f->nodes[i]) {
			struct span *to = &spans[place[f->nodes[i].succ[edge]]];

			to->last = ir_max(to->last, place[i]);
		}
	}
	for (uint32_t i = 0; i < count; i++) {
		if (i > run.last)
			run = (struct span){ i, i };
		run.last = ir_max(run.last, spans[i].last);
		spans[i].first = run.first;
		spans[run.first].last = run.last;
	}
	for (uint32_t i = 0; i < count; i++)
		spans[i].last = spans[spans[i].first].last;
	return spans;
}

static void note_entry(struct ir_loop *loop, struct ir_block *dominator)
{
	if (loop && !ir_in_loop(loop, dominator) &&
	    (!loop->entry || dominator->index < loop->entry->index))
		loop->entry = dominator;
}

/* A block's dominators and its loop's header come before it, and so have their indices. */
static void write_results(struct flow *f, const struct ir_tree *tree, const uint32_t *place)
{
	struct ir_function *fn = f->fn;
	const struct span *reach = find_reach(f, place);
	struct ir_block **order = ir_new(&f->arena, struct ir_block *, fn->blocks.count);
	uint32_t i = 0;

	ir_for_each_block(block, fn) {
		block->index = place[i];
		block->idom = i ? fn->blocks.at[tree->parent[i]] : NULL;
		block->dom_first = tree->first[i];
		block->dom_last = tree->last[i];
		block->reach_first = reach[block->index].first;
		block->reach_last = reach[block->index].last;
		block->loop = f->loop[i++];
		note_entry(block->loop, block->idom);
		order[block->index] = block;
	}
	memcpy(fn->blocks.at, order, fn->blocks.count * sizeof(*order));
	for (i = 0; i < fn->loops.count; i++)
		note_entry(fn->loops.at[i]->parent, fn->loops.at[i]->entry);
}

void ir_drop_unreachable(struct ir_function *fn)
{
	struct flow f = { .fn = fn, .arena.ctx = fn->module->ctx };
	uint32_t index = 0;

	order_reachable(&f);
	ir_for_each_block(block, fn)
		block->index = index++;
	ir_arena_reset(&f.arena);
}

void ir_analyse_flow(struct ir_function *fn)
{
	struct flow f = { .fn = fn, .arena.ctx = fn->module->ctx };
	struct ir_tree tree;

	order_reachable(&f);
	find_loops(&f);
	tree = find_dominators(&f);
	sort_tree(&tree, fn->blocks.count);
	write_results(&f, &tree, gather_loops(&f));
	ir_arena_reset(&f.arena);
}

ir_blocks ir_dominance_order(struct ir_function *fn)
{
	struct ir_block **order = ir_new(ir_scratch(fn), struct ir_block *, fn->blocks.count);

	ir_for_each_block(block, fn)
		order[block->dom_first] = block;
	return (ir_blocks){ order, fn->blocks.count, fn->blocks.count };
}
