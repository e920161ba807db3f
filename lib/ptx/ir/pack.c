// SPDX-License-Identifier: MIT
/*
 * Copies a function to fresh memory in the order in which passes walk it. Editing scatters
 * instructions among dead ones, and a function that outgrows the cache then misses at each step.
 */
#include "ir/pass.h"

struct packer {
	struct ir_function *fn;
	ir_blocks blocks;
	ir_loops loops;
	uint32_t *reg_number;		/* by old register: nonzero if it is written */
};

/* A vector of as many pointers as the old one has, to new objects. */
#define make_room(fn, vector, old) do {							\
	__auto_type v_ = (vector);							\
	v_->count = (old).count;							\
	v_->capacity = v_->count;							\
	v_->at = ir_alloc(ir_heap(fn), v_->count, sizeof(void *));			\
	for (uint32_t i_ = 0; i_ < v_->count; i_++)					\
		v_->at[i_] = ir_alloc(ir_heap(fn), 1, sizeof(**v_->at));		\
} while (0)

static struct ir_block *new_block(const struct packer *p, const struct ir_block *old)
{
	return old ? p->blocks.at[old->index] : NULL;
}

static struct ir_loop *new_loop(const struct packer *p, const struct ir_loop *old)
{
	return old ? p->loops.at[old->index] : NULL;
}

static void pack_loops(struct packer *p)
{
	for (uint32_t i = 0; i < p->loops.count; i++) {
		struct ir_loop *loop = p->loops.at[i];

		*loop = *p->fn->loops.at[i];
		loop->header = new_block(p, loop->header);
		loop->entry = new_block(p, loop->entry);
		loop->latch = new_block(p, loop->latch);
		loop->parent = new_loop(p, loop->parent);
	}
	p->fn->loops = p->loops;
}

static void pack_blocks(struct packer *p)
{
	ir_for_each_block(old, p->fn) {
		struct ir_block *block = new_block(p, old);

		*block = *old;
		block->succ[0] = new_block(p, old->succ[0]);
		block->succ[1] = new_block(p, old->succ[1]);
		block->idom = new_block(p, old->idom);
		block->loop = new_loop(p, old->loop);
		block->preds.at = ir_new(ir_heap(p->fn), struct ir_block *, old->preds.count);
		block->preds.capacity = old->preds.count;
		for (uint32_t i = 0; i < old->preds.count; i++)
			block->preds.at[i] = new_block(p, old->preds.at[i]);
	}
	p->fn->blocks = p->blocks;
}

static void pack_insns(struct packer *p, struct ir_block *block)
{
	struct ir_builder b = { .fn = p->fn, .block = block };
	const struct ir_insn *old = block->first;

	block->first = NULL;
	block->last = NULL;
	for (; old; old = ir_next(old)) {
		ir_clone(&b, old);
		ir_for_each_def(def, old) {
			if (def->kind == IR_REG)
				p->reg_number[def->reg] = 1;
		}
	}
}

static void renumber(const struct packer *p, struct ir_operand *operand)
{
	if (operand->kind == IR_REG)
		operand->reg = p->reg_number[operand->reg];
}

/* They keep their order, on which later passes break ties. */
static void pack_regs(struct packer *p)
{
	struct ir_function *fn = p->fn;
	ir_regs old = fn->regs;
	uint32_t count = 0;

	for (uint32_t reg = 0; reg < old.count; reg++)
		count += p->reg_number[reg];
	fn->regs = (ir_regs){ ir_new(ir_heap(fn), struct ir_reg, count), .capacity = count };
	for (uint32_t reg = 0; reg < old.count; reg++) {
		if (p->reg_number[reg]) {
			p->reg_number[reg] = fn->regs.count;
			fn->regs.at[fn->regs.count++] = old.at[reg];
		}
	}
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			ir_for_each_def(def, insn)
				renumber(p, def);
			ir_for_each_src(src, insn)
				renumber(p, src);
		}
	}
}

void ir_pack(struct ir_function *fn)
{
	struct packer p = {
		.fn = fn, .reg_number = ir_new(ir_scratch(fn), uint32_t, fn->regs.count),
	};
	struct ir_arena old = fn->heap;

	fn->heap = (struct ir_arena){ .ctx = old.ctx };
	make_room(fn, &p.loops, fn->loops);
	make_room(fn, &p.blocks, fn->blocks);
	pack_loops(&p);
	pack_blocks(&p);
	ir_for_each_block(block, fn)
		pack_insns(&p, block);
	pack_regs(&p);
	ir_arena_reset(&old);
}
