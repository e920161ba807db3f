// SPDX-License-Identifier: MIT
/* Block order, loops and dominators. The many sweeps go over a compact copy of the graph. */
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
struct sketch {
	struct ir_function *fn;
	struct ir_arena arena;
	struct node *nodes;
	uint32_t *innermost;		/* a loop's index, or the number of loops */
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

static uint32_t place_of(uint32_t old, const uint32_t *place)
{
	return old == IR_NO_INDEX ? IR_NO_INDEX : place[old];
}

/* A follower comes right after its predecessor, so joining them leaves the search as it was. */
static void order_reachable(struct sketch *s, bool join)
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

static void find_loops(struct sketch *s)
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

/*
 * Returns each block's final place. Each loop takes a run of places where its header comes; the
 * function is the last "loop".
 */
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

	order_reachable(&s, join);
	find_loops(&s);
	place = gather_loops(&s);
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

void ir_drop_unreachable(struct ir_function *fn)
{
	struct sketch s = { .fn = fn, .arena.ctx = fn->module->ctx };
	uint32_t index = 0;

	order_reachable(&s, false);
	ir_for_each_block(block, fn)
		block->index = index++;
	ir_arena_reset(&s.arena);
}

ir_blocks ir_dominance_order(struct ir_function *fn)
{
	struct ir_block **order = ir_new(ir_scratch(fn), struct ir_block *, fn->blocks.count);

	for (uint32_t i = 0; i < fn->blocks.count; i++)
		order[fn->flow->dominators.first[i]] = fn->blocks.at[i];
	return (ir_blocks){ order, fn->blocks.count, fn->blocks.count };
}
