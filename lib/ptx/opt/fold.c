// SPDX-License-Identifier: MIT
/* Propagates copies and constants, simplifies what they reach, and decides constant branches. */
#include "opt/opt.h"

#define MAX_REWRITES	8
#define BANK_SIZE	0x10000

struct folder {
	struct ir_function *fn;
	struct ir_forwarding forwarding;
	bool rewrote, edges_changed;
};

static void replace(struct folder *f, const struct ir_operand *def, struct ir_operand value)
{
	if (def->kind == IR_REG)
		ir_forward(&f->forwarding, def->reg, value);
}

/* An unknown source may be taken to be the others' value, if that is at hand. */
static bool fold_phi(struct folder *f, struct ir_insn *phi)
{
	struct ir_operand value = ir_none();
	bool unknown = false;

	ir_for_each_src(src, phi) {
		if (src->kind == IR_NONE)
			unknown = true;
		else if (ir_same_operand(*src, phi->def[0]) || ir_same_operand(*src, value))
			continue;
		else if (value.kind == IR_NONE)
			value = *src;
		else
			return false;
	}
	if (value.kind == IR_REG) {
		const struct ir_block *source = f->fn->regs.at[value.reg].def->block;

		if ((unknown || f->edges_changed) &&
		    (source == phi->block || !ir_dominates(f->fn, source, phi->block)))
			return false;
	}
	replace(f, phi->def, value);
	return true;
}

/* Words at a known place in a bank are operands in their own right. */
static bool fold_bank_load(struct folder *f, struct ir_insn *load)
{
	uint32_t size = ir_type_bits(load->type) / 8;
	uint32_t offset = load->src[0].imm + load->offset;

	if (!ir_is_pure(load) || size < 4 || offset % size ||
	    offset > BANK_SIZE - load->defs * size)
		return false;
	for (uint32_t i = 0; i < load->defs; i++)
		replace(f, &load->def[i], ir_bank(load->bank, offset + i * size));
	return true;
}

static bool has_groups(const struct ir_insn *insn)
{
	return (insn->defs && insn->def->group) || (insn->srcs && insn->src->group);
}

static int rank(const struct ir_operand *operand)
{
	return operand->kind == IR_IMM ? 2 : operand->kind != IR_REG;
}

/* Says whether the instruction is no longer needed. */
static bool fold_value(struct folder *f, struct ir_insn *insn)
{
	uint64_t results[2];

	for (unsigned int round = 0; round < MAX_REWRITES && insn->op != IR_MOV; round++) {
		if (ir_is_commutative(insn) && rank(&insn->src[0]) > rank(&insn->src[1]))
			ir_commute(insn);
		ir_settle_constants(insn);
		if (ir_evaluate(insn, results)) {
			for (uint32_t i = 0; i < insn->defs; i++)
				replace(f, &insn->def[i], ir_imm(results[i]));
			return true;
		}
		if (!ir_simplify(f->fn, insn))
			break;
		f->rewrote = true;
	}
	if (insn->op == IR_MOV)
		replace(f, insn->def, insn->src[0]);
	return insn->op == IR_MOV;
}

static bool fold_insn(struct folder *f, struct ir_insn *insn)
{
	ir_forward_sources(&f->forwarding, insn);
	switch (insn->op) {
	case IR_PHI:
		return fold_phi(f, insn);
	case IR_LOAD:
		return fold_bank_load(f, insn);
	case IR_STORE:
		f->rewrote |= ir_simplify(f->fn, insn);
		return false;
	case IR_BRANCH:
		ir_settle_constants(insn);
		if (insn->src->kind == IR_IMM) {
			ir_keep_edge(insn->block, !insn->src->imm);
			f->edges_changed = true;
		}
		return false;
	default:
		return ir_is_pure(insn) && !has_groups(insn) && fold_value(f, insn);
	}
}

bool ir_fold(struct ir_function *fn)
{
	struct folder f = { .fn = fn };

	ir_forwarding_init(&f.forwarding, fn);
	ir_for_each_block(block, fn) {
		/* What is cut off takes its edges with it, so that phis further on fold too. */
		if (block->index && !block->preds.count) {
			ir_unlink_all(block);
			continue;
		}
		for (struct ir_insn *insn = block->first; insn; insn = ir_next(insn)) {
			if (fold_insn(&f, insn))
				ir_remove(insn);
		}
	}
	ir_forward_phis(&f.forwarding);
	if (f.edges_changed)
		ir_join_blocks(fn);
	return f.forwarding.to || f.rewrote || f.edges_changed;
}
