// SPDX-License-Identifier: MIT
/*
 * Shared, local and constant memory are addressed through four index registers of 16 bits.
 * Each is loaded where it is needed, and serves the rest of its block while it is up to date.
 */
#include "nv50/nv50.h"

/* It holds (reg << shift) + offset. */
struct index {
	uint32_t reg;			/* IR_NO_INDEX stands for zero */
	uint32_t shift, offset;
	uint32_t used_at;		/* 0 if it holds nothing */
};

struct indexer {
	struct ir_function *fn;
	struct ir_builder b;
	struct index held[NV50_INDEX_REGISTERS];
	uint32_t time;
};

static struct ir_operand operand_of(const struct indexer *x, const struct index *index)
{
	if (!index)
		return ir_imm(0);
	return (struct ir_operand){ .kind = IR_INDEX, .index = 1 + (index - x->held) };
}

static struct index *find(struct indexer *x, struct index wanted)
{
	for (struct index *index = x->held; index != x->held + NV50_INDEX_REGISTERS; index++) {
		if (index->used_at && index->reg == wanted.reg && index->shift == wanted.shift &&
		    index->offset == wanted.offset) {
			index->used_at = ++x->time;
			return index;
		}
	}
	return NULL;
}

static struct index *load(struct indexer *x, struct index wanted, enum ir_op op,
			  struct ir_operand first, uint32_t second)
{
	struct index *oldest = x->held;

	for (int i = 1; i < NV50_INDEX_REGISTERS; i++) {
		if (x->held[i].used_at < oldest->used_at)
			oldest = &x->held[i];
	}
	*oldest = wanted;
	oldest->used_at = ++x->time;
	ir_emit(&x->b, op, IR_U32, operand_of(x, oldest), first, ir_imm(second));
	return oldest;
}

/* NULL stands for zero. */
static struct index *provide(struct indexer *x, struct index wanted)
{
	struct index plain = { .reg = wanted.reg, .shift = wanted.shift };
	struct index *index = find(x, wanted);

	if (index)
		return index;
	if (wanted.reg != IR_NO_INDEX)
		index = find(x, plain) ?: load(x, plain, IR_SHL, ir_reg(plain.reg), plain.shift);
	if (wanted.offset)
		index = load(x, wanted, IR_ADD, operand_of(x, index), wanted.offset);
	return index;
}

/* The bits of an offset that the instruction itself can hold. */
static uint32_t offset_mask(const struct ir_function *fn, const struct ir_insn *insn)
{
	uint32_t size = ir_type_bits(insn->type) / 8;

	if (insn->space == IR_LOCAL)
		return UINT16_MAX;
	if (nv50_reads_as_operand(fn, insn) || nv50_can_merge_load(insn))
		return (NV50_SHARED_REACH - 1) * size;
	return UINT16_MAX & -size;
}

static void address(struct indexer *x, struct ir_insn *insn)
{
	struct index wanted = { .reg = IR_NO_INDEX };
	uint32_t offset = insn->offset, mask;

	if (insn->space == IR_CONSTANT && insn->bank == IR_SHARED_BANK)
		insn->space = IR_SHARED;
	if (insn->src->kind == IR_REG)
		wanted = (struct index){ .reg = insn->src->reg, .shift = insn->from };
	else
		offset += insn->src->imm;
	mask = offset_mask(x->fn, insn);
	wanted.offset = offset & UINT16_MAX & ~mask;

	x->b = ir_before(x->fn, insn);
	insn->src[0] = operand_of(x, provide(x, wanted));
	insn->offset = offset & mask;
	insn->from = 0;
}

static void forget(struct indexer *x, const struct ir_operand *def)
{
	for (int i = 0; i < NV50_INDEX_REGISTERS && def->kind == IR_REG; i++) {
		if (x->held[i].reg - def->reg < ir_words(def))
			x->held[i].used_at = 0;
	}
}

void nv50_assign_indices(struct ir_function *fn)
{
	ir_for_each_block(block, fn) {
		struct indexer x = { .fn = fn };

		ir_for_each_insn(insn, block) {
			if (nv50_is_indexed(insn))
				address(&x, insn);
			if (nv50_can_merge_load(insn)) {
				nv50_merge_load(insn);
				continue;
			}
			ir_for_each_def(def, insn)
				forget(&x, def);
		}
	}
}
