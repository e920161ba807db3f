// SPDX-License-Identifier: MIT
/*
 * Gives every instruction operands that it can encode. Field A is a register, or a word near the
 * start of shared memory. B and C are registers, and one of them may be a word near the start of
 * a constant bank. A few instructions have a form in which B is an immediate. Zero is a register.
 */
#include "nv50/nv50.h"
#include "opt/opt.h"

#define MAX_INDEX_SHIFT	15
#define MAX_RESULTS	4

struct legaliser {
	struct ir_function *fn;
	struct ir_builder b;
};

static bool is_register(const struct ir_operand *operand)
{
	return operand->kind == IR_REG || (operand->kind == IR_IMM && !operand->imm);
}

static bool is_shared(const struct ir_operand *operand)
{
	return operand->kind == IR_BANK && operand->bank == IR_SHARED_BANK;
}

/* Not even the zero register will do. */
static void force_registers(struct legaliser *l, struct ir_operand *operand)
{
	for (uint32_t i = 0; i < ir_words(operand); i++) {
		if (operand[i].kind == IR_REG)
			continue;
		operand[i].reg = word_op(&l->b, IR_MOV, ir_plain(operand[i])).reg;
		operand[i].kind = IR_REG;
	}
}

static void to_register(struct legaliser *l, struct ir_operand *operand)
{
	if (operand->group || !is_register(operand))
		force_registers(l, operand);
}

static void to_literal(struct legaliser *l, struct ir_operand *operand)
{
	uint32_t at;

	if (operand->kind != IR_IMM || !operand->imm)
		return;
	at = ir_find_literal(l->fn, operand->imm, 1, NV50_CONSTANT_REACH);
	if (at == IR_NO_INDEX)
		return;
	operand->kind = IR_BANK;
	operand->bank = SM1X_BANK_LITERALS;
	operand->imm = 4 * at;
}

static void fit_field_a(struct legaliser *l, struct ir_operand *operand, uint32_t reach)
{
	if (operand->group || !is_shared(operand) || operand->imm >= 4 * reach)
		to_register(l, operand);
}

/* Says whether it became a constant. `size` is that of the elements that the field counts. */
static bool fit_constant(struct legaliser *l, struct ir_operand *operand, uint32_t size)
{
	if (!operand->group) {
		to_literal(l, operand);
		if (operand->kind == IR_BANK && !is_shared(operand) &&
		    operand->imm < size * NV50_CONSTANT_REACH)
			return true;
	}
	to_register(l, operand);
	return false;
}

static bool has_immediate_form(const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_ADD:
	case IR_MUL:
		return insn->type != IR_F64 && insn->round == IR_RN && !insn->src[1].mod;
	case IR_AND:
	case IR_OR:
	case IR_XOR:
		return true;
	default:
		return false;
	}
}

/* How much it wants to be in field A. */
static int rank(const struct ir_operand *operand)
{
	return is_shared(operand) ? 2 : is_register(operand);
}

static void fit_two(struct legaliser *l, struct ir_insn *insn)
{
	struct ir_operand *b = ir_src(insn, 1);

	if (ir_is_commutative(insn) && rank(b) > rank(insn->src))
		ir_commute(insn);
	if (b->kind == IR_IMM && b->imm && has_immediate_form(insn)) {
		fit_field_a(l, insn->src, NV50_SHARED_REACH / 2);
		return;
	}
	fit_field_a(l, insn->src, NV50_SHARED_REACH);
	if (b->kind == IR_IMM && (insn->op == IR_SHL || insn->op == IR_SHR))
		b->imm = ir_min(b->imm, 32);
	else
		fit_constant(l, b, 4);
}

static void fit_three(struct legaliser *l, struct ir_insn *insn)
{
	bool halves = insn->op == IR_MAD16;

	if (!halves && rank(ir_src(insn, 1)) > rank(insn->src))
		ir_commute(insn);
	fit_field_a(l, insn->src, halves ? 0 : NV50_SHARED_REACH);
	if (fit_constant(l, ir_src(insn, 1), halves ? 2 : 4))
		to_register(l, ir_src(insn, 2));
	else
		fit_constant(l, ir_src(insn, 2), 4);
}

/* Only a conversion takes a magnitude by itself. The addition only adds minus zero. */
static void fit_sum(struct legaliser *l, struct ir_insn *insn)
{
	if (ir_src(insn, 1)->mod & IR_MOD_ABS)
		ir_commute(insn);
	if (!(insn->src->mod & IR_MOD_ABS)) {
		fit_two(l, insn);
		return;
	}
	insn->op = IR_CVT;
	insn->from = insn->type;
	insn->srcs = ir_words(insn->src);
	fit_field_a(l, insn->src, NV50_SHARED_REACH);
}

/* An addition either complements a source and adds one, or adds the carry. */
static void fit_carried_sum(struct legaliser *l, struct ir_insn *insn)
{
	struct ir_operand *src = insn->src;

	for (uint32_t i = 0; i < 2; i++) {
		if (!src[i].mod || (ir_is_imm(src[2], 1) && !src[!i].mod))
			continue;
		to_register(l, &src[i]);
		src[i] = word_op(&l->b, IR_NOT, ir_plain(src[i]));
	}
	if (src[2].kind != IR_IMM)
		force_registers(l, &src[2]);
	if (rank(&src[1]) > rank(&src[0]))
		ir_commute(insn);
	fit_field_a(l, &src[0], NV50_SHARED_REACH);
	fit_constant(l, &src[1], 4);
}

/* What is left of the fields: a half or a byte, which a conversion or a load extends. */
static void fit_extension(struct legaliser *l, struct ir_insn *insn)
{
	uint32_t position = insn->src[1].imm & 0xff;
	bool is_signed = insn->type == IR_S32;
	struct ir_operand x = insn->src[0];
	enum ir_type from;

	from = (insn->src[1].imm >> 8 == 8 ? IR_U8 : IR_U16) + is_signed;
	if (is_shared(&x)) {
		ir_rewrite(l->fn, insn, IR_LOAD, ir_imm(x.imm + position / 8));
		insn->type = from;
		insn->space = IR_CONSTANT;
		insn->bank = x.bank;
		return;
	}
	ir_rewrite(l->fn, insn, IR_CVT, x);
	insn->from = from;
	insn->sub = position / 16;
	to_register(l, insn->src);
}

/* It becomes two moves, and a guarded one has no immediate. */
static void fit_choice(struct legaliser *l, struct ir_insn *insn)
{
	for (uint32_t i = 0; i < 2; i++) {
		to_literal(l, &insn->src[i]);
		if (insn->src[i].kind != IR_BANK)
			to_register(l, &insn->src[i]);
	}
}

/* These results cannot be dropped, so each needs a register. */
static struct ir_insn *fill_results(struct legaliser *l, struct ir_insn *insn, uint32_t count)
{
	struct ir_operand words[MAX_RESULTS];

	for (uint32_t i = 0; i < count; i++) {
		bool wanted = i < insn->defs && insn->def[i].kind == IR_REG;

		words[i] = wanted ? ir_plain(insn->def[i]) : ir_reg_new(l->fn, IR_U32);
	}
	insn = ir_set_results(l->fn, insn, words, count);
	l->b = ir_before(l->fn, insn);
	ir_group_results(l->fn, insn);
	return insn;
}

static struct ir_insn *fit_atomic(struct legaliser *l, struct ir_insn *insn)
{
	bool returns = insn->sub >= IR_ATOMIC_EXCH;

	ir_for_each_def(def, insn)
		returns |= def->kind == IR_REG;
	if (returns)
		insn = fill_results(l, insn, ir_type_bits(insn->type) / 32);
	else
		insn->defs = 0;
	for (uint32_t i = 1; ir_src(insn, i); i++)
		force_registers(l, ir_src(insn, i));
	return insn;
}

static void fit_access(struct legaliser *l, struct ir_insn *insn)
{
	if (insn->op == IR_ATOMIC) {
		insn = fit_atomic(l, insn);
	} else if (insn->op == IR_LOAD) {
		if (nv50_is_indexed(insn))
			ir_trim_load(l->fn, insn);
		insn = fill_results(l, insn, insn->defs);
	} else if (insn->srcs > 1) {
		insn->src[1].group = insn->srcs > 2 ? insn->srcs - 1 : 0;
		if (insn->space == IR_SHARED)
			to_register(l, &insn->src[1]);
		else
			force_registers(l, &insn->src[1]);
	}
	if (!nv50_is_indexed(insn) || insn->src->kind != IR_IMM)
		force_registers(l, insn->src);
}

/* The results overwrite the coordinates, which are moved to their registers later. */
static void fit_texture(struct legaliser *l, struct ir_insn *insn)
{
	struct ir_operand src[4] = {};
	uint32_t count = ir_coordinates(insn->image.shape);
	bool layered = insn->image.shape == IR_1D_ARRAY || insn->image.shape == IR_2D_ARRAY;

	/* The layer goes last. */
	for (uint32_t i = 0; i < count; i++)
		src[i] = insn->src[(i + layered) % count];
	/* An array has only one level. */
	if (insn->sub == IR_FETCH_TEXEL)
		src[count++] = ir_imm(0);
	else
		insn->sub = IR_FETCH_SAMPLE;
	ir_rewrite_n(l->fn, insn, IR_TEX, src, count);
	ir_pack_components(insn);
	fill_results(l, insn, ir_max(insn->defs, count));
}

static void legalise_insn(struct legaliser *l, struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_ADD:
		fit_sum(l, insn);
		break;
	case IR_ADDC:
		fit_carried_sum(l, insn);
		break;
	case IR_MAD:
	case IR_MAD16:
	case IR_MAD24:
	case IR_SAD:
		fit_three(l, insn);
		break;
	case IR_BFE:
		fit_extension(l, insn);
		break;
	case IR_SEL:
		fit_choice(l, insn);
		break;
	case IR_CVT:
	case IR_ABS:
	case IR_RANGE:
		fit_field_a(l, insn->src, insn->from == IR_F16 ? 0 : NV50_SHARED_REACH);
		break;
	case IR_SFU:
	case IR_MEMBAR:
		ir_for_each_src(src, insn)
			to_register(l, src);
		break;
	case IR_SPECIAL:
		fill_results(l, insn, 1);
		break;
	case IR_TEX:
		fit_texture(l, insn);
		break;
	case IR_BARRIER:
		l->fn->code.barriers = ir_max(l->fn->code.barriers, insn->src->imm + 1);
		insn->srcs = 1;
		break;
	default:
		if (ir_is_access(insn))
			fit_access(l, insn);
		else if (insn->srcs > 1)
			fit_two(l, insn);
	}
}

/* Loading an index register shifts for free. Until then the access keeps the amount in `from`. */
static void absorb_shift(struct ir_function *fn, struct ir_insn *access)
{
	struct ir_insn *shift = ir_match_imm(fn, access->src[0], IR_SHL);

	if (shift && shift->block == access->block && shift->src[0].kind == IR_REG &&
	    shift->src[1].imm <= MAX_INDEX_SHIFT) {
		access->src[0] = shift->src[0];
		access->from = shift->src[1].imm;
	}
}

void nv50_legalise(struct ir_function *fn)
{
	struct legaliser l = { .fn = fn };

	ir_remove_dead_code(fn);
	nv50_make_masks(fn);
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (nv50_is_indexed(insn))
				absorb_shift(fn, insn);
		}
	}
	ir_remove_dead_code(fn);

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (insn->op == IR_PHI || insn->op == IR_MOV)
				continue;
			l.b = ir_before(fn, insn);
			ir_settle_constants(insn);
			legalise_insn(&l, insn);
		}
	}
	nv50_choose_register_limit(fn);
}

/* Setting the flag from a word brings an immediate of its own. */
void nv50_assign_carries(struct ir_function *fn)
{
	struct legaliser l = { .fn = fn };

	ir_assign_carries(fn);
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			l.b = ir_before(fn, insn);
			if (insn->flags & IR_CARRY_OUT)
				fit_constant(&l, &insn->src[1], 4);
		}
	}
}
