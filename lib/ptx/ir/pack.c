// SPDX-License-Identifier: MIT
/*
 * Copies a function to fresh memory in the order in which passes walk it. Editing scatters
 * instructions among dead ones, and a function that outgrows the cache then misses at each step.
 */
#include "ir/pass.h"

#define LEAST_GAIN 3	/* one instruction in so many is dead */

struct packer {
	struct ir_function *fn;
	struct ir_block *blocks;
	uint32_t *reg_number;		/* by old register: nonzero if it is written */
};

static struct ir_block *new_block(const struct packer *p, const struct ir_block *old)
{
	return old ? &p->blocks[old->index] : NULL;
}

static void pack_blocks(struct packer *p)
{
	uint32_t count = p->fn->blocks.count;
	ir_blocks list = { ir_new(ir_heap(p->fn), struct ir_block *, count), count, count };

	p->blocks = ir_new(ir_heap(p->fn), struct ir_block, count);
	ir_for_each_block(old, p->fn) {
		struct ir_block *block = new_block(p, old);

		list.at[old->index] = block;
		*block = *old;
		block->succ[0] = new_block(p, old->succ[0]);
		block->succ[1] = new_block(p, old->succ[1]);
		block->preds.at = ir_new(ir_heap(p->fn), struct ir_block *, old->preds.count);
		block->preds.capacity = old->preds.count;
		for (uint32_t i = 0; i < old->preds.count; i++)
			block->preds.at[i] = new_block(p, old->preds.at[i]);
	}
	p->fn->blocks = list;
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
	struct ir_old_regs old;
	uint32_t count = 0;

	for (uint32_t reg = 0; reg < fn->regs.count; reg++)
		count += p->reg_number[reg];
	old = ir_restart_regs(fn, count);
	for (uint32_t reg = 0; reg < old.count; reg++) {
		if (p->reg_number[reg]) {
			p->reg_number[reg] = fn->regs.count;
			fn->regs.at[fn->regs.count++] = old.at[reg];
		}
	}
	ir_arena_reset(&old.heap);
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
	struct packer p = { .fn = fn };
	struct ir_arena old = fn->heap;

	/* Both copies exist for a while, so there must be enough to gain. */
	if (fn->made - fn->kept < fn->made / LEAST_GAIN)
		return;
	p.reg_number = ir_new(ir_scratch(fn), uint32_t, fn->regs.count);
	fn->heap = (struct ir_arena){ .ctx = old.ctx };
	fn->made = 0;
	pack_blocks(&p);
	ir_for_each_block(block, fn)
		pack_insns(&p, block);
	ir_arena_reset(&old);
	pack_regs(&p);
}
