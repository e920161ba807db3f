/* SPDX-License-Identifier: MIT */
/*
 * What is known of a function's flow graph. It is kept in arrays by block index, apart from the
 * blocks: the arrays stay in the cache when the blocks would not, and ir_pack() need not move them.
 */
#ifndef RELUME_IR_FLOW_H
#define RELUME_IR_FLOW_H

#include "ir/graph.h"
#include "ir/ir.h"

/* Its blocks are those from header to last. An irreducible one has side entries too. */
struct ir_loop {
	uint32_t header, last;
	uint32_t entry;			/* the last block before it that dominates all of it */
	uint32_t latch;			/* IR_NO_INDEX if several blocks jump back */
	uint32_t index, depth;
	struct ir_loop *parent;
};

struct ir_span {
	uint32_t first, last;
};

struct ir_flow {
	struct ir_arena arena;
	struct ir_graph succs, preds;	/* not in the order of a block's own edges */
	struct ir_loop *loops;		/* inner ones first */
	uint32_t loop_count;
	uint32_t *innermost;		/* a loop's index, or loop_count */
	struct ir_span *reach;		/* the blocks that may share a cycle with it */
	bool *leaving;			/* as the blocks say */
	bool irreducible;

	/* In SSA form; see ir_find_dominators(). */
	struct ir_tree dominators;

	/* From ir_find_divergence(). */
	uint64_t *weights;		/* the cost of running it with part of a warp */
	uint32_t *main_exits;		/* by loop: from where the most remains to be done, or 0 */

	struct ir_tree post;		/* kept by ir_post_dominators() */
};

/* cfg.c, order.c */

/*
 * Drops unreachable blocks, finds loops, and orders the blocks: each loop is contiguous, and only
 * the edges that close a cycle go backwards. In SSA form it finds dominators too. A pass that
 * changes the edges calls it before it returns.
 */
void ir_analyse_flow(struct ir_function *fn);
/* The same, after joining the blocks that follow one another without a choice. */
void ir_join_blocks(struct ir_function *fn);
/* The first step alone, which leaves the analyses stale. */
void ir_drop_unreachable(struct ir_function *fn);
/* Also finds each loop's entry. */
void ir_find_dominators(struct ir_function *fn);
ir_blocks ir_dominance_order(struct ir_function *fn);

static inline bool ir_dominates(const struct ir_function *fn, const struct ir_block *a,
				const struct ir_block *b)
{
	return ir_tree_contains(&fn->flow->dominators, a->index, b->index);
}

static inline bool ir_loop_holds(const struct ir_loop *loop, uint32_t index)
{
	return loop->header <= index && index <= loop->last;
}

static inline bool ir_in_loop(const struct ir_loop *loop, const struct ir_block *block)
{
	return ir_loop_holds(loop, block->index);
}

static inline struct ir_loop *ir_loop_at(const struct ir_flow *flow, uint32_t index)
{
	uint32_t loop = flow->innermost[index];

	return loop < flow->loop_count ? &flow->loops[loop] : NULL;
}

static inline bool ir_enters_loop(const struct ir_block *from, const struct ir_block *to)
{
	return to->loop && !ir_in_loop(to->loop, from);
}

static inline bool ir_is_header(const struct ir_block *block)
{
	return block->loop && block->loop->header == block->index;
}

static inline uint32_t ir_depth_at(const struct ir_flow *flow, uint32_t index)
{
	const struct ir_loop *loop = ir_loop_at(flow, index);

	return loop ? loop->depth : 0;
}

static inline uint32_t ir_loop_depth(const struct ir_block *block)
{
	return block->loop ? block->loop->depth : 0;
}

/* flow.c */

/* Lets edges skip the blocks that only jump, if `may_skip` agrees. Says whether any changed. */
bool ir_thread_jumps(struct ir_function *fn, bool (*may_skip)(const struct ir_block *block));

/* joins.c: where the threads of a warp can meet again */

/* A subtree's weight from which it is worth extra work to run it only once per warp. */
#define IR_HEAVY 24

uint64_t ir_block_weight(const struct ir_block *block);
/* Needs the flow's weights. */
void ir_mark_leaving(struct ir_function *fn);
/* For each block, the cost of the code that it dominates. */
uint64_t *ir_subtree_weights(struct ir_function *fn);
/* Without the edges into leaving blocks. The root is blocks.count. */
const struct ir_tree *ir_post_dominators(struct ir_function *fn);

/* Whether its threads can go different ways and meet again. */
static inline bool ir_may_diverge(const struct ir_block *block)
{
	return block->succ[1] && !block->uniform &&
	       !block->succ[0]->leaving && !block->succ[1]->leaving;
}

#endif
