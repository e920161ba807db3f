// SPDX-License-Identifier: MIT
/*
 * Makes the threads that a branch parts meet at its immediate post-dominator.
 *
 * A join's region is all that its divergent branches reach before it. Regions
 * nest as the joins do in the post-dominator tree, whatever the graph, so each
 * block has one fixed stack of pending joins. An edge that enters regions pushes
 * their tokens, outermost first, and an edge to the innermost join pops its one.
 */
#include "ir/pass.h"

/* Each of many jumps into a deep nest would push a token for every level. */
#define MAX_PUSHES (1u << 20)

struct regions {
	struct ir_function *fn;
	uint32_t none;			/* stands for the empty stack */
	uint32_t *join;			/* of a block's branch, if it needs one */
	uint32_t *pending;		/* the innermost join on entry to a block */
	uint32_t *beyond;		/* towards the first block along those with none pending */
	uint32_t *depth;		/* of the stack on entry to a block */
	uint32_t pushes;
	ir_indices work;
};

static void push_successors(struct regions *r, uint32_t index)
{
	const struct ir_flow *flow = r->fn->flow;

	ir_for_each_successor(succ, &flow->succs, index) {
		if (!flow->leaving[*succ])
			ir_push(ir_scratch(r->fn), &r->work, *succ);
	}
}

/* The regions inside it are known, and are crossed in one step. */
static void flood(struct regions *r, uint32_t branch)
{
	uint32_t join = r->join[branch];

	push_successors(r, branch);
	while (r->work.count) {
		uint32_t index = ir_find_root(r->beyond, r->work.at[--r->work.count]);

		if (index == join)
			continue;
		r->pending[index] = join;
		r->beyond[index] = join;
		push_successors(r, index);
	}
}

static void find_regions(struct regions *r)
{
	struct ir_function *fn = r->fn;
	const struct ir_tree *post = ir_post_dominators(fn);
	struct ir_graph by_join;
	ir_edges branches = {};

	ir_for_each_block(block, fn) {
		uint32_t join = post->parent[block->index];

		r->pending[block->index] = r->none;
		r->join[block->index] = r->none;
		if (!ir_may_diverge(block) || join == r->none ||
		    (!ir_degree(&fn->flow->succs, join) && ir_is_bare(fn->blocks.at[join], IR_EXIT)))
			continue;
		r->join[block->index] = join;
		ir_push(ir_scratch(fn), &branches, { post->first[join], block->index });
	}

	by_join = ir_graph_new(ir_scratch(fn), r->none + 1, &branches, false);
	for (uint32_t i = branches.count; i--;)
		flood(r, by_join.to[i]);
}

/* Pushes the joins from `innermost` out to `outer`, which is on the stack. Counts them. */
static uint32_t push_joins(struct regions *r, struct ir_insn *before, uint32_t innermost,
			   uint32_t outer)
{
	uint32_t count = 0;

	for (uint32_t join = innermost; join != outer; join = r->pending[join]) {
		struct ir_builder b = ir_before(r->fn, before);

		before = ir_emit_n(&b, IR_SYNC_PUSH, IR_U32, NULL, 0, NULL, 0);
		before->target = r->fn->blocks.at[join];
		count++;
	}
	r->pushes += count;
	if (r->pushes > MAX_PUSHES)
		ir_fail(r->fn->module->ctx, IR_INVALID,
			"error: %s enters divergent code at more than %u places",
			r->fn->symbol->name, MAX_PUSHES);
	return count;
}

static struct ir_insn *jump_of(struct ir_function *fn, struct ir_block *block, unsigned int edge)
{
	return block->succ[1] ? ir_split_edge(fn, block, edge)->last : block->last;
}

static void place_tokens(struct regions *r, struct ir_block *block)
{
	uint32_t top = r->pending[block->index];
	uint32_t depth = r->depth[block->index];

	if (r->join[block->index] != r->none) {
		depth += push_joins(r, block->last, r->join[block->index], top);
		top = r->join[block->index];
	}
	r->fn->code.sync_depth = ir_max(r->fn->code.sync_depth, depth);

	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		uint32_t to = block->succ[edge]->index;
		/* Threads that leave never come back to the tokens below. */
		uint32_t outer = block->succ[edge]->leaving ? r->none : top;

		r->depth[to] = depth;
		if (to == outer) {
			struct ir_insn *sync = jump_of(r->fn, block, edge);

			sync->op = IR_SYNC;
			sync->target = r->fn->blocks.at[to];
			r->depth[to]--;
		} else if (r->pending[to] != outer) {
			r->depth[to] += push_joins(r, jump_of(r->fn, block, edge), r->pending[to],
						   outer);
		}
	}
}

/* Leaves the analyses stale: ir_linearise() comes next, and redoes them. */
void ir_reconverge(struct ir_function *fn)
{
	struct ir_arena *arena = ir_scratch(fn);
	uint32_t count = fn->blocks.count;
	struct regions r = {
		.fn = fn,
		.none = count,
		.join = ir_new(arena, uint32_t, count),
		.pending = ir_new(arena, uint32_t, count),
		.beyond = ir_identity(arena, count),
		.depth = ir_new(arena, uint32_t, count),
	};

	find_regions(&r);
	ir_for_each_end(block, fn)
		place_tokens(&r, block);
}
