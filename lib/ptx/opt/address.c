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

enum role {
	WANTED = 1 << 0,		/* an address may take its constant */
	NOT_ADDRESS = 1 << 1,		/* something reads it for another purpose */
	FEEDS_PHI = 1 << 2,
};

struct access {
	struct ir_insn *insn;
	uint32_t address;		/* its register */
};

typedef IR_VECTOR(struct term) term_list;
typedef IR_VECTOR(struct access) access_list;

struct peeler {
	struct ir_function *fn;
	uint8_t *roles;			/* by register */
	uint32_t *term_at;		/* likewise: its place among the terms, plus 1 */
	term_list terms;
	access_list accesses;
	ir_insns steps;			/* those whose results are wanted, latest first */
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
	return !(p->roles[insn->def->reg] & NOT_ADDRESS);
}

static bool adds_constant(const struct ir_insn *insn)
{
	return insn->op == IR_ADD && insn->src[1].kind == IR_IMM && !insn->src->mod;
}

static void give_role(struct peeler *p, const struct ir_operand *operand, unsigned int role)
{
	if (operand->kind == IR_REG)
		p->roles[operand->reg] |= role;
}

static void survey_step(struct peeler *p, struct ir_insn *insn)
{
	bool serves = serves_addresses(p, insn);

	ir_push(ir_scratch(p->fn), &p->steps, insn);
	for (uint32_t i = 0; i < insn->srcs; i++)
		give_role(p, &insn->src[i], serves && factor_of(insn, i) ? WANTED : NOT_ADDRESS);
	if (adds_constant(insn))
		give_role(p, insn->src, WANTED);
}

static void survey_insn(struct peeler *p, struct ir_insn *insn)
{
	uint32_t first = 0;

	if (is_linear(insn) && (p->roles[insn->def->reg] & WANTED)) {
		survey_step(p, insn);
		return;
	}
	if (ir_is_access(insn) && insn->src->kind == IR_REG && !insn->src->group) {
		ir_push(ir_scratch(p->fn), &p->accesses, { insn, insn->src->reg });
		give_role(p, &insn->src[first++], WANTED);
	}
	for (uint32_t i = first; i < insn->srcs; i++)
		give_role(p, &insn->src[i], NOT_ADDRESS | (insn->op == IR_PHI ? FEEDS_PHI : 0));
}

/* Backwards, so that a register's readers come before its writer. */
static void survey_block(struct peeler *p, struct ir_block *block)
{
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		if (block->succ[edge]->index > block->index)
			continue;
		ir_for_each_phi(phi, block->succ[edge])
			give_role(p, &phi->src[block->slot[edge]], NOT_ADDRESS | FEEDS_PHI);
	}
	for (struct ir_insn *insn = block->last; insn; insn = ir_prev(insn))
		survey_insn(p, insn);
}

static void set_term(struct peeler *p, const struct ir_insn *insn, struct term term)
{
	if (!term.constant)
		return;
	ir_push(ir_scratch(p->fn), &p->terms, term);
	p->term_at[insn->def->reg] = p->terms.count;
}

static struct term term_of(const struct peeler *p, struct ir_operand operand, enum ir_type type)
{
	struct term term = { ir_plain(operand), 0 };

	if (operand.kind == IR_REG && p->term_at[operand.reg])
		return p->terms.at[p->term_at[operand.reg] - 1];
	if (operand.kind == IR_IMM || (operand.kind == IR_FRAME && ir_type_bits(type) == 32)) {
		term.constant = operand.imm;
		term.base.imm = 0;
	}
	return term;
}

static void peel(struct peeler *p, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(p->fn, insn);
	struct term term = {};
	struct ir_operand sources[3];
	struct ir_insn *copy;

	/* Reading a loop's variable after its step would keep both values alive. */
	if (adds_constant(insn)) {
		if (!(p->roles[insn->def->reg] & FEEDS_PHI)) {
			term = term_of(p, insn->src[0], insn->type);
			term.constant += insn->src[1].imm;
			set_term(p, insn, term);
		}
		return;
	}
	if (!serves_addresses(p, insn))
		return;

	for (uint32_t i = 0; i < insn->srcs; i++) {
		struct term part = term_of(p, insn->src[i], ir_src_type(insn, i));

		sources[i] = insn->src[i];
		if (factor_of(insn, i)) {
			term.constant += part.constant * factor_of(insn, i);
			sources[i] = part.base;
			sources[i].mod = insn->src[i].mod;
		}
	}
	if (!term.constant)
		return;
	term.base = ir_reg_new(p->fn, ir_def_type(insn, 0));
	set_term(p, insn, term);
	copy = ir_emit_n(&b, insn->op, insn->type, &term.base, 1, sources, insn->srcs);
	copy->flags = insn->flags;
	copy->sub = insn->sub;
}

static void fold_offset(struct peeler *p, struct ir_insn *access, const struct term *term)
{
	int64_t offset = ir_sign_extend(term->constant + access->offset,
					ir_type_bits(ir_src_type(access, 0)));

	if (ir_machine(p->fn)->offset_fits(access, offset)) {
		access->src[0] = term->base;
		access->offset = offset;
	}
}

bool ir_fold_addresses(struct ir_function *fn)
{
	struct peeler p = {
		.fn = fn,
		.roles = ir_new(ir_scratch(fn), uint8_t, fn->regs.count),
		.term_at = ir_new(ir_scratch(fn), uint32_t, fn->regs.count),
	};

	for (uint32_t i = fn->blocks.count; i--;)
		survey_block(&p, ir_step_back(fn, i));
	for (uint32_t i = p.steps.count; i--;)
		peel(&p, p.steps.at[i]);
	for (uint32_t i = 0; i < p.accesses.count; i++) {
		uint32_t at = p.term_at[p.accesses.at[i].address];

		if (at)
			fold_offset(&p, p.accesses.at[i].insn, &p.terms.at[at - 1]);
	}
	return p.terms.count;
}
