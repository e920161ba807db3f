// SPDX-License-Identifier: MIT
/* Algebraic identities of integers and predicates. Immediates are second where they can be. */
#include "opt/opt.h"

#define become(fn, insn, op, ...) (ir_rewrite(fn, insn, op, __VA_ARGS__), true)

static bool become_copy(struct ir_function *fn, struct ir_insn *insn, struct ir_operand value)
{
	if (value.mod && ir_def_type(insn, 0) != IR_PRED)
		return false;
	insn->type = ir_class_type(ir_type_class(ir_def_type(insn, 0)));
	insn->flags = 0;
	insn->sub = 0;
	return become(fn, insn, IR_MOV, value);
}

static struct ir_operand wrapped(const struct ir_insn *insn, uint64_t value)
{
	return ir_imm(value & ir_type_mask(ir_def_type(insn, 0)));
}

static bool is_word(const struct ir_insn *insn)
{
	return ir_type_bits(insn->type) == 32;
}

static bool simplify_add(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand a = insn->src[0];
	struct ir_operand b = insn->src[1];
	struct ir_insn *inner = ir_match_imm(fn, a, IR_ADD);

	if (ir_same_operand(a, ir_neg(b)))
		return become_copy(fn, insn, ir_imm(0));
	if (b.kind != IR_IMM)
		return false;
	if (!b.imm && become_copy(fn, insn, a))
		return true;
	if (a.kind == IR_FRAME && !a.mod && is_word(insn))
		return become_copy(fn, insn, ir_frame(a.imm + b.imm));
	if (inner)
		return become(fn, insn, IR_ADD, inner->src[0],
			      wrapped(insn, inner->src[1].imm + b.imm));
	return false;
}

/* The word of which a 64-bit operand is the extension by this type's sign. */
static bool narrowed(struct ir_function *fn, struct ir_operand wide, enum ir_type type,
		     struct ir_operand *word)
{
	struct ir_insn *extension = ir_match(fn, wide, IR_CVT);

	if (wide.kind == IR_IMM) {
		*word = ir_imm((uint32_t)wide.imm);
		return wide.imm == (type == IR_S32 ? (uint64_t)(int32_t)wide.imm : word->imm);
	}
	if (!extension || extension->from != type)
		return false;
	*word = extension->src[0];
	return true;
}

/* Rewrites the first source, and `b` as the second, if both are extended words. */
static bool narrow_sources(struct ir_function *fn, struct ir_insn *insn, struct ir_operand b,
			   enum ir_type type)
{
	struct ir_operand words[2];

	if (!narrowed(fn, insn->src[0], type, &words[0]) || !narrowed(fn, b, type, &words[1]))
		return false;
	insn->src[0] = words[0];
	insn->src[1] = words[1];
	insn->type = type;
	return true;
}

static bool widen_product(struct ir_function *fn, struct ir_insn *insn, struct ir_operand factor)
{
	if (!narrow_sources(fn, insn, factor, IR_S32) && !narrow_sources(fn, insn, factor, IR_U32))
		return false;
	insn->op = insn->op == IR_MAD ? IR_MAD : IR_MUL;
	insn->flags = IR_WIDE;
	return true;
}

/* Whether the product, or the half of it that the instruction takes, is a plain operand. */
static bool known_product(struct ir_function *fn, const struct ir_insn *insn,
			  struct ir_operand *product)
{
	struct ir_operand a = insn->src[0];
	struct ir_operand b = insn->src[1];

	*product = ir_imm(0);
	if (ir_is_imm(b, 0))
		return true;
	if (insn->flags & IR_HI)
		return ir_significant_bits(fn, a) + ir_significant_bits(fn, b) -
		       ir_is_power_of_two(b) <= 32u - ir_is_signed(insn->type);
	if (insn->flags || a.mod || b.kind != IR_IMM)
		return false;
	*product = a.kind == IR_IMM ? wrapped(insn, a.imm * b.imm) : a;
	return a.kind == IR_IMM || b.imm == 1;
}

static bool simplify_product(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand *src = insn->src;
	struct ir_operand product;

	if (known_product(fn, insn, &product)) {
		if (insn->op == IR_MUL)
			return become_copy(fn, insn, product);
		insn->type = ir_def_type(insn, 0);
		insn->flags = 0;
		return become(fn, insn, IR_ADD, src[2], product);
	}
	if (src[0].mod || src[1].mod)
		return false;
	if (insn->op == IR_MAD && ir_is_imm(src[2], 0))
		return become(fn, insn, IR_MUL, src[0], src[1]);
	if (!is_word(insn) && widen_product(fn, insn, src[1]))
		return true;
	if ((insn->flags & IR_WIDE) && ir_is_imm(src[1], 1) && insn->op == IR_MUL) {
		insn->from = insn->type;
		insn->type = IR_U64;
		insn->flags = 0;
		return become(fn, insn, IR_CVT, src[0]);
	}
	if (insn->flags || !ir_is_power_of_two(src[1]))
		return false;
	if (insn->op == IR_MUL)
		return become(fn, insn, IR_SHL, src[0], ir_imm(__builtin_ctzll(src[1].imm)));
	if (!is_word(insn))
		return false;
	insn->sub = __builtin_ctzll(src[1].imm);
	return become(fn, insn, IR_SHLADD, src[0], src[2]);
}

static bool simplify_carried_add(struct ir_function *fn, struct ir_insn *insn)
{
	const struct ir_operand *carry = ir_carry_out(insn);
	struct ir_operand a = insn->src[0];
	struct ir_operand b = insn->src[1];
	bool complements = a.mod || b.mod;

	if (!ir_is_imm(insn->src[2], complements))
		return false;
	if (carry) {
		struct ir_builder after = ir_after(fn, insn);

		if (b.kind != IR_IMM || b.imm || a.mod)
			return false;
		ir_copy(&after, *carry, insn->src[2]);
	}
	insn->defs = 1;
	a.mod = a.mod ? IR_MOD_NEG : 0;
	b.mod = b.mod ? IR_MOD_NEG : 0;
	return become(fn, insn, IR_ADD, a, b);
}

static bool simplify_carried_product(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand *src = insn->src;
	struct ir_operand product;

	if (known_product(fn, insn, &product)) {
		insn->flags = 0;
		return become(fn, insn, IR_ADDC, src[2], product, src[3]);
	}
	if (!ir_is_imm(src[3], 0))
		return false;
	if (!ir_carry_out(insn)) {
		insn->defs = 1;
		return become(fn, insn, IR_MAD, src[0], src[1], src[2]);
	}
	if (insn->flags || !ir_is_power_of_two(src[1]))
		return false;
	insn->sub = __builtin_ctzll(src[1].imm);
	return become(fn, insn, IR_SHLADD, src[0], src[2]);
}

/* Skips an extension or a mask that leaves the wanted bits of the source as they are. */
static bool want_low_bits(struct ir_function *fn, struct ir_operand *src, unsigned int bits)
{
	struct ir_insn *mask = ir_match_imm(fn, *src, IR_AND);
	struct ir_insn *field = ir_match_imm(fn, *src, IR_BFE);

	if (mask && !mask->src[0].mod && !(~mask->src[1].imm & ((1ull << bits) - 1)))
		*src = mask->src[0];
	else if (field && !(field->src[1].imm & 0xff) && (field->src[1].imm >> 8 & 0xff) >= bits)
		*src = field->src[0];
	else
		return false;
	return true;
}

static bool simplify_mask(struct ir_function *fn, struct ir_insn *insn)
{
	uint64_t mask = insn->src[1].imm;
	uint64_t possible = (1ull << ir_significant_bits(fn, insn->src[0])) - 1;

	if (!(mask & possible))
		return become_copy(fn, insn, ir_imm(0));
	if (!(~mask & possible))
		return become_copy(fn, insn, insn->src[0]);
	return want_low_bits(fn, insn->src, ir_bit_length(mask));
}

static bool simplify_logic(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand a = insn->src[0];
	struct ir_operand b = insn->src[1];
	struct ir_insn *inner = ir_match_imm(fn, a, insn->op);
	uint64_t ones = ir_type_mask(insn->type);

	if (ir_same_operand(a, b))
		return become_copy(fn, insn, insn->op == IR_XOR ? ir_imm(0) : a);
	if (b.kind != IR_IMM)
		return false;
	if (b.imm == (insn->op == IR_AND ? ones : 0))
		return become_copy(fn, insn, a);
	if (insn->op != IR_XOR && b.imm == (insn->op == IR_AND ? 0 : ones))
		return become_copy(fn, insn, b);
	if (insn->type == IR_PRED)
		return become_copy(fn, insn, ir_not(a));

	if (inner) {
		struct ir_insn both = *insn;
		struct ir_operand constants[] = { inner->src[1], b };
		uint64_t results[2];

		both.src = constants;
		return ir_evaluate(&both, results) &&
		       become(fn, insn, insn->op, inner->src[0], ir_imm(results[0]));
	}
	return insn->op == IR_AND && is_word(insn) && simplify_mask(fn, insn);
}

static bool simplify_shift(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand a = insn->src[0];
	struct ir_insn *inner = ir_match_imm(fn, a, insn->op);
	uint64_t amount = insn->src[1].imm;
	bool fills = insn->op == IR_SHR && ir_is_signed(insn->type);

	if (ir_is_imm(a, 0) || ir_is_imm(insn->src[1], 0))
		return become_copy(fn, insn, a);
	if (insn->src[1].kind != IR_IMM)
		return false;
	if (amount >= ir_type_bits(insn->type) && !fills)
		return become_copy(fn, insn, ir_imm(0));
	if (insn->op == IR_SHR && is_word(insn) && ir_significant_bits(fn, a) <= ir_min(amount, 31))
		return become_copy(fn, insn, ir_imm(0));
	if (inner && (insn->op == IR_SHL || inner->type == insn->type))
		return become(fn, insn, insn->op, inner->src[0],
			      ir_imm(ir_min(amount, 64) + ir_min(inner->src[1].imm, 64)));
	return insn->op == IR_SHL && !is_word(insn) &&
	       widen_product(fn, insn, ir_imm(1ull << amount));
}

static bool simplify_field(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_insn *from = ir_producer(fn, insn->src[0]);
	uint32_t length = insn->src[1].imm >> 8 & 0xff;
	bool fills = ir_is_signed(insn->type);

	if (insn->src[1].kind != IR_IMM || (insn->src[1].imm & 0xff) || !length || length >= 32)
		return false;
	if (ir_significant_bits(fn, insn->src[0]) + fills <= length)
		return become_copy(fn, insn, insn->src[0]);
	if (fills && from && from->op == IR_LOAD && ir_is_signed(from->type) &&
	    ir_type_bits(from->type) <= length)
		return become_copy(fn, insn, insn->src[0]);
	return want_low_bits(fn, insn->src, length);
}

/* A comparison of a choice between constants is the choice's predicate. */
static bool compare_choice(struct ir_function *fn, struct ir_insn *insn, struct ir_insn *choice)
{
	struct ir_operand sources[] = { choice->src[0], insn->src[1] };
	struct ir_insn trial = *insn;
	uint64_t first[2], second[2];

	trial.src = sources;
	if (!ir_evaluate(&trial, first))
		return false;
	sources[0] = choice->src[1];
	if (!ir_evaluate(&trial, second))
		return false;
	if (first[0] == second[0])
		return become_copy(fn, insn, ir_imm(first[0]));
	return become_copy(fn, insn, first[0] ? choice->src[2] : ir_not(choice->src[2]));
}

static bool simplify_compare(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_insn *choice = ir_match(fn, insn->src[0], IR_SEL);
	enum ir_cond cond = insn->cond & IR_NUM;
	enum ir_type word = ir_is_signed(insn->type) ? IR_S32 : IR_U32;

	if (insn->srcs != 2)
		return false;
	if (ir_same_operand(insn->src[0], insn->src[1]))
		return become_copy(fn, insn, ir_imm(!!(cond & IR_EQ)));
	if (choice && compare_choice(fn, insn, choice))
		return true;
	if (is_word(insn))
		return false;

	/* Extension keeps the order, except that signed order cannot see unsigned words. */
	if (narrow_sources(fn, insn, insn->src[1], IR_U32))
		return true;
	if (narrow_sources(fn, insn, insn->src[1], IR_S32)) {
		insn->type = word;
		return true;
	}
	/* Splitting handles "less" and "not less" without moving the constant. */
	if (insn->src[1].kind == IR_IMM && (cond == IR_GT || cond == IR_LE) &&
	    insn->src[1].imm != UINT64_MAX >> ir_is_signed(insn->type)) {
		insn->cond = cond ^ IR_EQ;
		insn->src[1].imm++;
		return true;
	}
	return false;
}

static bool simplify_high_compare(struct ir_function *fn, struct ir_insn *insn)
{
	if (insn->src[2].kind != IR_IMM)
		return false;
	if (!insn->src[2].imm)
		insn->cond ^= IR_EQ;
	return become(fn, insn, IR_SETP, insn->src[0], insn->src[1]);
}

static bool simplify_half(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_insn *pack = ir_match(fn, insn->src[0], IR_PACK);
	struct ir_insn *extension = ir_match(fn, insn->src[0], IR_CVT);

	if (pack)
		return become_copy(fn, insn, pack->src[insn->op == IR_HIGH]);
	if (extension && !ir_is_float(extension->from) && insn->op == IR_LOW)
		return become_copy(fn, insn, extension->src[0]);
	return false;
}

static bool simplify_pack(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_insn *low = ir_match(fn, insn->src[0], IR_LOW);
	struct ir_insn *high = ir_match(fn, insn->src[1], IR_HIGH);

	return low && high && ir_same_operand(low->src[0], high->src[0]) &&
	       become_copy(fn, insn, low->src[0]);
}

static bool simplify_select(struct ir_function *fn, struct ir_insn *insn)
{
	if (insn->src[2].kind == IR_IMM)
		return become_copy(fn, insn, insn->src[!insn->src[2].imm]);
	return ir_same_operand(insn->src[0], insn->src[1]) && become_copy(fn, insn, insn->src[0]);
}

bool ir_simplify(struct ir_function *fn, struct ir_insn *insn)
{
	if (insn->op == IR_STORE)
		return ir_type_bits(insn->type) < 32 &&
		       want_low_bits(fn, ir_src(insn, 1), ir_type_bits(insn->type));
	if (ir_is_float(insn->type) || (insn->flags & IR_SAT))
		return false;

	switch (insn->op) {
	case IR_ADD:
		return simplify_add(fn, insn);
	case IR_MUL:
	case IR_MAD:
		return simplify_product(fn, insn);
	case IR_ADDC:
		return simplify_carried_add(fn, insn);
	case IR_MADC:
		return simplify_carried_product(fn, insn);
	case IR_AND:
	case IR_OR:
	case IR_XOR:
		return simplify_logic(fn, insn);
	case IR_SHL:
	case IR_SHR:
		return simplify_shift(fn, insn);
	case IR_BFE:
		return simplify_field(fn, insn);
	case IR_SETP:
		return simplify_compare(fn, insn);
	case IR_SETP_CARRY:
		return simplify_high_compare(fn, insn);
	case IR_LOW:
	case IR_HIGH:
		return simplify_half(fn, insn);
	case IR_PACK:
		return simplify_pack(fn, insn);
	case IR_SEL:
		return simplify_select(fn, insn);
	case IR_SHLADD:
		if (ir_carry_out(insn))
			return false;
		insn->defs = 1;
		if (!ir_is_imm(insn->src[1], 0) || insn->src[0].mod)
			return false;
		ir_rewrite(fn, insn, IR_SHL, insn->src[0], ir_imm(insn->sub));
		insn->sub = 0;
		return true;
	default:
		return false;
	}
}
