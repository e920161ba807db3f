// SPDX-License-Identifier: MIT
/*
 * Moves the constant part of each address into the access's offset. A sum or a
 * product that serves only addresses is computed again without its constant, so
 * that neighbouring elements come to share a base; the original then dies.
 */
#include "opt/opt.h"

/* A register's value is base + constant. */
struct term {
	struct ir_operand base;
	uint64_t constant;
};

struct peeler {
	struct ir_function *fn;
	uint32_t *address_uses;
	struct term *terms;
	bool *feeds_phi;
};

static bool is_linear(const struct ir_insn *insn)
{
	if (ir_is_float(insn->type) || insn->defs != 1 || insn->def->kind != IR_REG)
		return false;
	if (insn->op == IR_MAD)
		return !(insn->flags & IR_SAT);
	if (insn->flags)
		return false;
	if (insn->op == IR_MUL || insn->op == IR_SHL)
		return insn->src[1].kind == IR_IMM;
	return insn->op == IR_ADD || insn->op == IR_SHLADD;
}

/* By how much the result changes when this source grows by one, or 0 if that is not fixed. */
static uint64_t factor_of(const struct ir_insn *insn, uint32_t source)
{
	uint64_t sign = insn->src[source].mod ? UINT64_MAX : 1;
	const struct ir_operand *b = &insn->src[1];

	if (insn->op == IR_ADD || source == (insn->op == IR_SHLADD ? 1 : 2))
		return sign;
	if (insn->op == IR_SHLADD)
		return sign << insn->sub;
	if (source || insn->flags || b->kind != IR_IMM || b->mod)
		return 0;
	if (insn->op == IR_SHL)
		return b->imm < 64 ? sign << b->imm : 0;
	return sign * b->imm;
}

static bool serves_addresses(const struct peeler *p, const struct ir_insn *insn)
{
	return p->address_uses[insn->def->reg] == p->fn->regs.at[insn->def->reg].uses;
}

static bool has_plain_address(const struct ir_insn *insn)
{
	return ir_is_access(insn) && insn->src->kind == IR_REG && !insn->src->group;
}

static void count_address_uses(struct peeler *p, struct ir_insn *insn)
{
	bool passes_on = is_linear(insn) && serves_addresses(p, insn);

	if (has_plain_address(insn))
		p->address_uses[insn->src->reg]++;
	for (uint32_t i = 0; i < insn->srcs; i++) {
		if (insn->src[i].kind != IR_REG)
			continue;
		if (passes_on && factor_of(insn, i))
			p->address_uses[insn->src[i].reg]++;
		if (insn->op == IR_PHI)
			p->feeds_phi[insn->src[i].reg] = true;
	}
}

static struct term term_of(const struct peeler *p, struct ir_operand operand, enum ir_type type)
{
	struct term term = { ir_plain(operand), 0 };

	if (operand.kind == IR_REG && p->terms[operand.reg].constant)
		return p->terms[operand.reg];
	if (operand.kind == IR_IMM || (operand.kind == IR_FRAME && ir_type_bits(type) == 32)) {
		term.constant = operand.imm;
		term.base.imm = 0;
	}
	return term;
}

static void peel(struct peeler *p, struct ir_insn *insn)
{
	struct term *term = &p->terms[insn->def->reg];
	struct ir_builder b = ir_before(p->fn, insn);
	struct ir_operand sources[3];
	struct ir_insn *copy;

	/* Reading a loop's variable after its step would keep both values alive. */
	if (insn->op == IR_ADD && insn->src[1].kind == IR_IMM && !insn->src->mod) {
		if (!p->feeds_phi[insn->def->reg]) {
			*term = term_of(p, insn->src[0], insn->type);
			term->constant += insn->src[1].imm;
		}
		return;
	}
	if (!serves_addresses(p, insn))
		return;

	for (uint32_t i = 0; i < insn->srcs; i++) {
		struct term part = term_of(p, insn->src[i], ir_src_type(insn, i));

		sources[i] = insn->src[i];
		if (factor_of(insn, i)) {
			term->constant += part.constant * factor_of(insn, i);
			sources[i] = part.base;
			sources[i].mod = insn->src[i].mod;
		}
	}
	if (!term->constant)
		return;
	term->base = ir_reg_new(p->fn, ir_def_type(insn, 0));
	copy = ir_emit_n(&b, insn->op, insn->type, &term->base, 1, sources, insn->srcs);
	copy->flags = insn->flags;
	copy->sub = insn->sub;
}

static void fold_offset(struct peeler *p, struct ir_insn *access)
{
	const struct term *term = &p->terms[access->src->reg];
	int64_t offset = ir_sign_extend(term->constant + access->offset,
					ir_type_bits(ir_src_type(access, 0)));

	if (term->constant && ir_machine(p->fn)->offset_fits(access, offset)) {
		access->src[0] = term->base;
		access->offset = offset;
	}
}

void ir_fold_addresses(struct ir_function *fn)
{
	struct peeler p = {
		.fn = fn,
		.address_uses = ir_new(ir_scratch(fn), uint32_t, fn->regs.count),
		.terms = ir_new(ir_scratch(fn), struct term, fn->regs.count),
		.feeds_phi = ir_new(ir_scratch(fn), bool, fn->regs.count),
	};

	ir_count_uses(fn);
	for (uint32_t i = fn->blocks.count; i--;) {
		for (struct ir_insn *insn = ir_step_back(fn, i)->last; insn; insn = ir_prev(insn))
			count_address_uses(&p, insn);
	}
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (has_plain_address(insn))
				fold_offset(&p, insn);
			else if (is_linear(insn))
				peel(&p, insn);
		}
	}
}
