// SPDX-License-Identifier: MIT
/* Changes instructions and edges. */
#include <string.h>

#include "ir/pass.h"

struct ir_builder ir_before(struct ir_function *fn, struct ir_insn *insn)
{
	return (struct ir_builder){
		.fn = fn, .block = insn->block, .before = insn, .line = insn->line,
	};
}

struct ir_builder ir_after(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(fn, insn);

	b.before = insn->next;
	return b;
}

void ir_copy(struct ir_builder *b, struct ir_operand def, struct ir_operand src)
{
	src.group = 0;
	ir_emit(b, IR_MOV, ir_class_type(ir_class_of(b->fn, def)), ir_plain(def), src);
}

void ir_insert(struct ir_block *block, struct ir_insn *before, struct ir_insn *insn)
{
	insn->block = block;
	insn->next = before;
	insn->prev = before ? before->prev : block->last;
	*(insn->prev ? &insn->prev->next : &block->first) = insn;
	*(before ? &before->prev : &block->last) = insn;
}

void ir_remove(struct ir_insn *insn)
{
	*(insn->prev ? &insn->prev->next : &insn->block->first) = insn->next;
	*(insn->next ? &insn->next->prev : &insn->block->last) = insn->prev;
}

void ir_move_before(struct ir_insn *insn, struct ir_insn *before)
{
	if (insn == before)
		return;
	ir_remove(insn);
	ir_insert(before->block, before, insn);
}

struct ir_insn *ir_set_results(struct ir_function *fn, struct ir_insn *insn,
			       const struct ir_operand *def, uint32_t defs)
{
	if (defs > insn->defs) {
		struct ir_builder b = ir_before(fn, insn);

		ir_clone_into(&b, insn, def, defs);
		ir_remove(insn);
		return b.last;
	}
	insn->defs = defs;
	for (uint32_t i = 0; i < defs; i++) {
		insn->def[i] = def[i];
		if (def[i].kind == IR_REG)
			fn->regs.at[def[i].reg].def = insn;
	}
	return insn;
}

void ir_rewrite_n(struct ir_function *fn, struct ir_insn *insn, enum ir_op op,
		  const struct ir_operand *src, uint32_t srcs)
{
	if (srcs > insn->srcs)
		insn->src = ir_new(ir_heap(fn), struct ir_operand, srcs);
	if (srcs)
		memmove(insn->src, src, srcs * sizeof(*src));
	insn->srcs = srcs;
	insn->op = op;
}

void ir_link(struct ir_function *fn, struct ir_block *from, unsigned int edge, struct ir_block *to)
{
	from->succ[edge] = to;
	from->slot[edge] = to->preds.count;
	ir_push(ir_heap(fn), &to->preds, from);
}

unsigned int ir_edge_of(const struct ir_block *block, uint32_t slot)
{
	const struct ir_block *pred = block->preds.at[slot];

	return pred->succ[1] == block && pred->slot[1] == slot;
}

void ir_unlink(struct ir_block *from, unsigned int edge)
{
	struct ir_block *to = from->succ[edge];
	uint32_t slot = from->slot[edge];
	uint32_t last = to->preds.count - 1;
	struct ir_block *moved = to->preds.at[last];

	moved->slot[ir_edge_of(to, last)] = slot;
	to->preds.at[slot] = moved;
	to->preds.count--;
	ir_for_each_phi(phi, to)
		phi->src[slot] = phi->src[--phi->srcs];
	from->succ[edge] = NULL;
}

void ir_unlink_all(struct ir_block *from)
{
	for (unsigned int edge = 0; edge < 2; edge++) {
		if (from->succ[edge])
			ir_unlink(from, edge);
	}
}

void ir_redirect(struct ir_function *fn, struct ir_block *from, unsigned int edge,
		 struct ir_block *to)
{
	ir_unlink(from, edge);
	ir_link(fn, from, edge, to);
}

static void move_edge(struct ir_block *from, unsigned int edge, struct ir_block *to,
		      unsigned int new_edge)
{
	struct ir_block *succ = from->succ[edge];
	uint32_t slot = from->slot[edge];

	from->succ[edge] = NULL;
	to->succ[new_edge] = succ;
	to->slot[new_edge] = slot;
	if (succ)
		succ->preds.at[slot] = to;
}

void ir_move_edges(struct ir_block *from, struct ir_block *to)
{
	move_edge(from, 0, to, 0);
	move_edge(from, 1, to, 1);
	to->uniform = from->uniform;
	to->ordered = from->ordered;
}

void ir_swap_edges(struct ir_block *block)
{
	struct ir_block spare = {};

	move_edge(block, 0, &spare, 0);
	move_edge(block, 1, block, 0);
	move_edge(&spare, 0, block, 1);
	block->last->src[0] = ir_not(block->last->src[0]);
}

struct ir_block *ir_split_edge(struct ir_function *fn, struct ir_block *from, unsigned int edge)
{
	struct ir_builder b = { .fn = fn, .block = ir_block_new(fn), .line = from->last->line };

	ir_emit_n(&b, IR_JUMP, IR_U32, NULL, 0, NULL, 0);
	move_edge(from, edge, b.block, 0);
	ir_link(fn, from, edge, b.block);
	return b.block;
}

struct ir_block *ir_split_after(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_block *after = ir_block_new(fn);

	while (insn->next) {
		struct ir_insn *moved = insn->next;

		ir_remove(moved);
		ir_insert(after, NULL, moved);
	}
	ir_move_edges(insn->block, after);
	return after;
}

void ir_keep_edge(struct ir_block *block, unsigned int edge)
{
	ir_unlink(block, !edge);
	move_edge(block, edge, block, 0);
	block->last->op = IR_JUMP;
	block->last->srcs = 0;
}

bool ir_absorb_successor(struct ir_block *block)
{
	struct ir_block *succ = block->succ[0];

	if (!succ || block->succ[1] || succ == block || succ->preds.count != 1 ||
	    block->last->op != IR_JUMP)
		return false;

	ir_unlink(block, 0);
	ir_remove(block->last);
	ir_for_each_insn(insn, succ) {
		ir_remove(insn);
		ir_insert(block, NULL, insn);
		if (insn->op == IR_PHI) {
			insn->op = IR_MOV;
			insn->srcs = 1;
		}
	}
	ir_move_edges(succ, block);
	return true;
}

uint32_t ir_number(struct ir_function *fn)
{
	uint32_t count = 0;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			insn->index = count++;
	}
	return count;
}

void ir_count_uses(struct ir_function *fn)
{
	for (uint32_t i = 0; i < fn->regs.count; i++)
		fn->regs.at[i].uses = 0;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			ir_for_each_src(src, insn) {
				if (src->kind == IR_REG)
					fn->regs.at[src->reg].uses++;
			}
		}
	}
}
