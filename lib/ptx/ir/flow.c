// SPDX-License-Identifier: MIT
/* Shapes the flow graph, while there are no phis. */
#include "ir/pass.h"

static bool merge_twin_edges(struct ir_block *block)
{
	if (!block->succ[1] || block->succ[0] != block->succ[1])
		return false;
	ir_keep_edge(block, 0);
	return true;
}

static void bypass(struct ir_function *fn, struct ir_block *block, struct ir_block *to)
{
	for (uint32_t slot = block->preds.count; slot-- && to != block;) {
		struct ir_block *pred = block->preds.at[slot];

		if (pred->succ[1] || pred->last->op != IR_SYNC) {
			ir_redirect(fn, pred, ir_edge_of(block, slot), to);
			merge_twin_edges(pred);
		}
	}
}

bool ir_thread_jumps(struct ir_function *fn, bool (*may_skip)(const struct ir_block *block))
{
	uint32_t *onward = ir_identity(ir_scratch(fn), fn->blocks.count);
	ir_blocks skipped = {};
	bool merged = false;

	/* In a cycle of bare jumps, the last block ends up as its own root. */
	ir_for_each_block(block, fn) {
		if (!block->succ[1] && ir_is_bare(block, IR_JUMP) && may_skip(block)) {
			onward[block->index] = ir_find_root(onward, block->succ[0]->index);
			ir_push(ir_scratch(fn), &skipped, block);
		}
		merged |= merge_twin_edges(block);
	}
	ir_for_each_block_of(block, &skipped)
		bypass(fn, block, fn->blocks.at[ir_find_root(onward, block->index)]);
	return merged || skipped.count;
}

/* One epilogue serves them all, and the threads meet before it. */
static bool merge_returns(struct ir_function *fn)
{
	ir_insns returns = {};
	struct ir_builder b = { .fn = fn };
	struct ir_insn *merged;

	for (uint32_t i = 0; i < fn->blocks.count; i++) {
		if (!ir_degree(&fn->flow->succs, i) && fn->blocks.at[i]->last->op == IR_RETURN)
			ir_push(ir_scratch(fn), &returns, fn->blocks.at[i]->last);
	}
	if (returns.count < 2)
		return false;

	b.block = ir_block_new(fn);
	merged = ir_clone(&b, returns.at[0]);
	ir_for_each_src(src, merged)
		*src = ir_reg_new(fn, IR_U32);

	for (uint32_t i = 0; i < returns.count; i++) {
		struct ir_insn *insn = returns.at[i];

		b = ir_before(fn, insn);
		for (uint32_t word = 0; word < ir_min(insn->srcs, merged->srcs); word++)
			ir_copy(&b, merged->src[word], insn->src[word]);
		ir_rewrite_n(fn, insn, IR_JUMP, NULL, 0);
		ir_link(fn, insn->block, 0, merged->block);
	}
	return true;
}

/* Threads need not meet just to end: each edge gets an exit of its own. */
static void copy_exits(struct ir_function *fn, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		struct ir_block *block = fn->blocks.at[i];

		while (!ir_degree(&fn->flow->succs, i) && block->preds.count > 1 &&
		       ir_only_ends(block)) {
			struct ir_builder b = { .fn = fn, .block = ir_block_new(fn) };

			ir_clone(&b, block->last);
			ir_redirect(fn, block->preds.at[0], ir_edge_of(block, 0), b.block);
		}
	}
}

/* Routes a header's edges from inside, or those from outside, through one new block. */
static void gather_edges(struct ir_function *fn, const struct ir_loop *loop, bool inside)
{
	struct ir_builder b = { .fn = fn, .block = ir_block_new(fn) };
	struct ir_block *header = fn->blocks.at[loop->header];

	b.line = header->first->line;
	for (uint32_t slot = header->preds.count; slot--;) {
		struct ir_block *pred = header->preds.at[slot];

		if (ir_in_loop(loop, pred) == inside)
			ir_redirect(fn, pred, ir_edge_of(header, slot), b.block);
	}
	ir_jump(&b, header);
}

/* Whether one edge leads to its header from outside, and that is no branch's. */
static bool has_preheader(const struct ir_flow *flow, const struct ir_loop *loop)
{
	uint32_t ways = 0;

	ir_for_each_successor(pred, &flow->preds, loop->header) {
		if (!ir_loop_holds(loop, *pred))
			ways += ir_degree(&flow->succs, *pred);
	}
	return ways == 1;
}

/* Whether the edge enters a loop, and will not go through a preheader outside all that it enters. */
static bool enters_at_side(const struct ir_block *from, const struct ir_block *to)
{
	return ir_enters_loop(from, to) &&
	       (!ir_is_header(to) || (to->loop->parent && !ir_in_loop(to->loop->parent, from)));
}

/* An edge that leaves one loop and enters another needs a block between, for threads to meet. */
static void split_entries(struct ir_function *fn)
{
	ir_for_each_block(block, fn) {
		for (unsigned int edge = 0; edge < 2 && block->succ[1]; edge++) {
			if (enters_at_side(block, block->succ[edge]))
				ir_split_edge(fn, block, edge);
		}
	}
}

/* Two loops that start at the same instruction stay two if they have a label each. */
static bool is_mere_label(const struct ir_block *block)
{
	return block->index && !ir_is_header(block);
}

/* Leaves one return, and each loop with a preheader and a single latch. */
void ir_shape_flow(struct ir_function *fn)
{
	const struct ir_flow *flow = fn->flow;
	uint32_t blocks;
	bool merged;

	ir_join_blocks(fn);
	merged = merge_returns(fn);
	if (ir_thread_jumps(fn, is_mere_label) || merged)
		ir_join_blocks(fn);

	blocks = fn->blocks.count;
	if (flow->irreducible)
		split_entries(fn);
	for (uint32_t i = 0; i < flow->loop_count; i++) {
		/* New blocks are numbered past every loop, so the outside goes first. */
		if (!has_preheader(flow, &flow->loops[i]))
			gather_edges(fn, &flow->loops[i], false);
		if (flow->loops[i].latch == IR_NO_INDEX)
			gather_edges(fn, &flow->loops[i], true);
	}
	copy_exits(fn, blocks);
	if (fn->blocks.count != blocks)
		ir_analyse_flow(fn);
}

/* Meeting points must not slide into a loop's header, nor a leaving block's mark be lost. */
static bool serves_no_purpose(const struct ir_block *block)
{
	const struct ir_block *succ = block->succ[0];

	if (block->leaving || !block->index)
		return false;
	return !ir_enters_loop(block, succ) && (!ir_is_header(succ) || block->preds.count == 1);
}

void ir_tidy_flow(struct ir_function *fn)
{
	ir_thread_jumps(fn, serves_no_purpose);
	ir_join_blocks(fn);
}
