// SPDX-License-Identifier: MIT
/*
 * Correctly rounded division and square root, from the hardware's estimates.
 *
 * Both first find a result within a hair of half a unit, whose remainder one
 * fused multiply-add gives exactly. Adding the correction that follows from the
 * remainder, in the wanted mode, then rounds as the exact result would. None of
 * this depends on the last bits of the estimates, which are not known for Fermi.
 * A target without that instruction is left to do the whole job itself.
 */
#include <math.h>
#include <stdio.h>

#include "lower/lower.h"

/* Of the high word of an F64 */
#define EXPONENT_SHIFT	20
#define EXPONENT_BITS	11
#define EXPONENT_BIAS	1023

#define F64_EXPONENT	UINT64_C(0x7ff0000000000000)

/* The quotient is about value + remainder * reciprocal. */
struct quotient {
	struct ir_operand value, remainder, reciprocal;
};

static struct ir_operand fma_nearest(struct ir_builder *b, enum ir_type type, struct ir_operand x,
				     struct ir_operand y, struct ir_operand z)
{
	return rounded_fma(b, type, IR_RN, x, y, z);
}

static struct ir_operand power_of_two(enum ir_type type, int log2)
{
	return float_constant(type, ldexp(1, log2));
}

/* Between these powers of two, no step of a division or a root underflows or overflows. */
static int safe_log2(enum ir_type type)
{
	return type == IR_F64 ? 500 : 60;
}

static struct quotient divide_in_range(struct ir_builder *b, enum ir_type type, struct ir_operand x,
				       struct ir_operand y)
{
	struct ir_operand one = float_constant(type, 1), minus_y = ir_neg(y);
	struct quotient q = { .reciprocal = estimate(b, type, IR_RCP, y) };

	/*
	 * Each step cubes the error. Rounding it upwards settles the near ties of
	 * divisors just below a power of two, where the last bit matters.
	 */
	for (int steps = type == IR_F64 ? 2 : 1; steps; steps--) {
		struct ir_operand error = rounded_fma(b, type, IR_RP, minus_y, q.reciprocal, one);

		error = rounded_fma(b, type, IR_RP, error, error, error);
		q.reciprocal = fma_nearest(b, type, q.reciprocal, error, q.reciprocal);
	}
	q.value = q.reciprocal;
	if (x.kind != IR_IMM || x.imm != one.imm) {
		q.value = ir_value(b, IR_MUL, type, x, q.reciprocal);
		q.remainder = fma_nearest(b, type, minus_y, q.value, x);
		q.value = fma_nearest(b, type, q.remainder, q.reciprocal, q.value);
	}
	q.remainder = fma_nearest(b, type, minus_y, q.value, x);
	return q;
}

static struct ir_operand round_quotient(struct ir_builder *b, enum ir_type type,
					enum ir_round round, const struct quotient *q)
{
	return rounded_fma(b, type, round, q->remainder, q->reciprocal, q->value);
}

static struct ir_operand is_zero_or_infinite(struct ir_builder *b, enum ir_cond equal,
					     struct ir_operand x)
{
	/* Halving changes every other number. */
	return ir_compare(b, equal, IR_F64, ir_value(b, IR_MUL, IR_F64, x, ir_f64(0.5)), x);
}

/* Where either F64 is zero, infinite or NaN, a product gives the quotient. */
static void divide_special(struct ir_builder *b, struct ir_operand out, struct ir_operand x,
			   struct ir_operand y, struct ir_block *done)
{
	struct ir_operand special_x = is_zero_or_infinite(b, IR_EQU, x);
	struct ir_operand special_y = is_zero_or_infinite(b, IR_EQU, y);
	struct ir_block *ordinary = ir_if(b, ir_value(b, IR_OR, IR_PRED, special_x, special_y));
	struct ir_operand inverse = ir_value(b, IR_XOR, IR_U64, y, ir_imm(F64_EXPONENT));

	y = ir_value(b, IR_SEL, IR_F64, inverse, y, is_zero_or_infinite(b, IR_EQ, y));
	ir_emit(b, IR_MUL, IR_F64, out, x, y);
	ir_jump(b, done);
	ir_place(b, ordinary);
}

static struct ir_operand exponent_field(struct ir_builder *b, struct ir_operand x)
{
	return ir_value(b, IR_BFE, IR_U32, high_word(b, x),
			bit_field(EXPONENT_SHIFT, EXPONENT_BITS));
}

/* Leaves *x between 1 and 2 in magnitude, and returns its biased exponent. */
static struct ir_operand normalise(struct ir_builder *b, struct ir_operand *x)
{
	struct ir_operand tiny = ir_compare(b, IR_EQ, IR_U32, exponent_field(b, *x), ir_imm(0));
	struct ir_operand scaled = ir_value(b, IR_MUL, IR_F64, *x, power_of_two(IR_F64, 64));
	struct ir_operand normal = ir_value(b, IR_SEL, IR_F64, scaled, *x, tiny);
	struct ir_operand shift = ir_value(b, IR_SEL, IR_U32, ir_imm(64), ir_imm(0), tiny);
	struct ir_operand high = ir_value(b, IR_BFI, IR_U32, ir_imm(EXPONENT_BIAS),
					  bit_field(EXPONENT_SHIFT, EXPONENT_BITS),
					  high_word(b, normal));

	*x = pack(b, low_word(b, normal), high);
	return ir_value(b, IR_SUB, IR_S32, exponent_field(b, normal), shift);
}

/*
 * A subnormal result is rounded a second time when it is scaled. To nearest, that
 * goes wrong if the first rounding made a tie, so of the two neighbours of an
 * inexact quotient take the one that cannot be: the even one if one bit is lost,
 * and the odd one if more are.
 */
static struct ir_operand avoid_tie(struct ir_builder *b, const struct quotient *q,
				   struct ir_operand nearest, struct ir_operand log2)
{
	struct ir_operand below = round_quotient(b, IR_F64, IR_RZ, q);
	struct ir_operand field = ir_value(b, IR_ADD, IR_S32, exponent_field(b, below), log2);
	struct ir_operand odd = ir_value(b, IR_OR, IR_U64, below, ir_imm(1));
	struct ir_operand above = ir_value(b, IR_ADD, IR_U64, below, ir_imm(1));
	struct ir_operand even = ir_value(b, IR_AND, IR_U64, above, ir_imm(~UINT64_C(1)));
	struct ir_operand safe = ir_value(b, IR_SEL, IR_U64, even, odd,
					  ir_compare(b, IR_EQ, IR_S32, field, ir_imm(0)));
	struct ir_operand inexact = ir_compare(b, IR_NE, IR_F64, q->remainder, ir_imm(0));
	struct ir_operand subnormal = ir_compare(b, IR_LE, IR_S32, field, ir_imm(0));

	return ir_value(b, IR_SEL, IR_F64, safe, nearest,
			ir_value(b, IR_AND, IR_PRED, inexact, subnormal));
}

static struct ir_operand scale(struct ir_builder *b, enum ir_round round, struct ir_operand x,
			       struct ir_operand log2)
{
	struct ir_operand field = ir_value(b, IR_ADD, IR_S32, log2, ir_imm(EXPONENT_BIAS));
	struct ir_operand high = ir_value(b, IR_SHL, IR_U32, field, ir_imm(EXPONENT_SHIFT));
	struct ir_operand value = ir_value(b, IR_MUL, IR_F64, x, pack(b, ir_imm(0), high));

	b->last->round = round;
	return value;
}

static struct ir_operand divide_scaled(struct ir_builder *b, enum ir_round round,
				       struct ir_operand x, struct ir_operand y)
{
	/* Well past overflow and underflow, yet half of it is a normal exponent. */
	const int limit = 1200;
	struct ir_operand log2 = normalise(b, &x), half, value;
	struct quotient q;

	log2 = ir_value(b, IR_SUB, IR_S32, log2, normalise(b, &y));
	log2 = ir_value(b, IR_MIN, IR_S32, ir_value(b, IR_MAX, IR_S32, log2, ir_imm(-limit)),
			ir_imm(limit));
	q = divide_in_range(b, IR_F64, x, y);
	value = round_quotient(b, IR_F64, round, &q);
	if (round == IR_RN)
		value = avoid_tie(b, &q, value, log2);
	half = ir_value(b, IR_SHR, IR_S32, log2, ir_imm(1));
	value = scale(b, round, value, half);
	return scale(b, round, value, ir_value(b, IR_SUB, IR_S32, log2, half));
}

/* Every F32 is in range as an F64, which has enough bits to make two roundings harmless. */
static void build_full_division(struct ir_builder *b, enum ir_type type, enum ir_round round,
				unsigned int ftz)
{
	struct ir_operand args[] = { ir_reg_new(b->fn, type), ir_reg_new(b->fn, type) };
	struct ir_operand out = ir_reg_new(b->fn, IR_F64);
	struct ir_block *done = ir_block_new(b->fn);
	struct quotient q;

	b->fn->no_inline = true;
	ir_emit_n(b, IR_PARAMS, IR_U32, args, 2, NULL, 0);
	for (int i = 0; type == IR_F32 && i < 2; i++)
		args[i] = ir_convert(b, IR_F64, IR_F32, IR_RN, ftz, args[i]);
	divide_special(b, out, args[0], args[1], done);
	if (type == IR_F32) {
		q = divide_in_range(b, IR_F64, args[0], args[1]);
		ir_emit(b, IR_MOV, IR_F64, out, q.value);
	} else {
		ir_emit(b, IR_MOV, IR_F64, out, divide_scaled(b, round, args[0], args[1]));
	}
	ir_place(b, done);
	ir_effect(b, IR_RETURN, IR_U32,
		  type == IR_F32 ? ir_convert(b, IR_F32, IR_F64, round, ftz, out) : out);
}

static struct ir_operand full_division(struct ptx_lowering *l, enum ir_type type,
				       enum ir_round round, unsigned int ftz)
{
	struct ir_builder b;
	struct ir_function *fn;
	char name[40];

	snprintf(name, sizeof(name), "__relume_divide_r%c%s_f%d", "nmpz"[round], ftz ? "_ftz" : "",
		 type == IR_F64 ? 64 : 32);
	fn = lower_routine(l, name, &b);
	if (b.fn)
		build_full_division(&b, type, round, ftz);
	return ir_address(fn->symbol);
}

/* A NaN may pass for being in range; it gives NaN on either path. */
static struct ir_operand are_in_range(struct ir_builder *b, enum ir_type type, struct ir_operand x,
				      struct ir_operand y)
{
	struct ir_operand above, below;

	x = ir_abs(x);
	y = ir_abs(y);
	above = ir_compare(b, IR_GE, type, ir_value(b, IR_MIN, type, x, y),
			   power_of_two(type, -safe_log2(type)));
	below = ir_compare(b, IR_LE, type, ir_value(b, IR_MAX, type, x, y),
			   power_of_two(type, safe_log2(type)));
	return ir_value(b, IR_AND, IR_PRED, above, below);
}

static struct ir_operand refined_divide(struct ptx_lowering *l, enum ir_type type,
					enum ir_round round, unsigned int ftz, struct ir_operand x,
					struct ir_operand y)
{
	struct ir_operand out = lower_variable(l, type);
	struct ir_builder *b = l->b;
	struct quotient q = divide_in_range(b, type, x, y);
	struct ir_block *done;

	round_quotient(b, type, round, &q);
	b->last->def[0] = out;
	done = ir_if(b, ir_not(are_in_range(b, type, x, y)));
	/* A call takes an argument's width from its register. */
	if (x.kind != IR_REG)
		x = ir_value(b, IR_MOV, type, x);
	if (y.kind != IR_REG)
		y = ir_value(b, IR_MOV, type, y);
	ir_emit(b, IR_CALL, IR_U32, out, full_division(l, type, round, ftz), x, y);
	ir_place(b, done);
	return out;
}

static struct ir_operand root_in_range(struct ir_builder *b, enum ir_type type, enum ir_round round,
				       struct ir_operand x)
{
	struct ir_operand one_half = float_constant(type, 0.5);
	struct ir_operand inverse = estimate(b, type, IR_RSQ, x);
	struct ir_operand root = ir_value(b, IR_MUL, type, x, inverse);
	struct ir_operand slope = ir_value(b, IR_MUL, type, inverse, one_half);
	struct ir_operand error, above;

	if (type == IR_F64) {
		error = fma_nearest(b, type, ir_value(b, IR_NEG, type, root), slope, one_half);
		root = fma_nearest(b, type, root, error, root);
		slope = fma_nearest(b, type, slope, error, slope);
	}
	error = fma_nearest(b, type, ir_value(b, IR_NEG, type, root), root, x);
	root = fma_nearest(b, type, error, slope, root);
	error = fma_nearest(b, type, ir_value(b, IR_NEG, type, root), root, x);
	root = rounded_fma(b, type, round == IR_RN ? IR_RZ : round, error, slope, root);
	if (round != IR_RN)
		return root;

	/* Tuckerman's test: the upper neighbour is nearer if x exceeds the two's product. */
	above = ir_value(b, IR_ADD, type == IR_F64 ? IR_U64 : IR_U32, root, ir_imm(1));
	error = fma_nearest(b, type, ir_value(b, IR_NEG, type, root), above, x);
	return ir_value(b, IR_SEL, type, above, root, ir_compare(b, IR_GT, type, error, ir_imm(0)));
}

static struct ir_operand refined_sqrt(struct ir_builder *b, enum ir_type type, enum ir_round round,
				      unsigned int ftz, struct ir_operand x)
{
	struct ir_operand tiny =
		ir_compare(b, IR_LT, type, x, power_of_two(type, -safe_log2(type)));
	struct ir_operand up = power_of_two(type, 2 * safe_log2(type));
	struct ir_operand down = power_of_two(type, -safe_log2(type));
	struct ir_operand root, own_root;

	x = ir_value(b, IR_SEL, type, ir_flagged(b, IR_MUL, type, ftz, x, up), x, tiny);
	root = root_in_range(b, type, round, x);
	root = ir_value(b, IR_SEL, type, ir_value(b, IR_MUL, type, root, down), root, tiny);
	own_root = ir_compare(b, IR_EQ, type, x, ir_imm(0));
	own_root = ir_value(b, IR_OR, IR_PRED, own_root,
			    ir_compare(b, IR_EQ, type, x, float_constant(type, INFINITY)));
	return ir_value(b, IR_SEL, type, x, root, own_root);
}

struct ir_operand ieee_divide(struct ptx_lowering *l, enum ir_type type, enum ir_round round,
			      unsigned int ftz, struct ir_operand x, struct ir_operand y)
{
	if (has_fused_mad(l, type))
		return refined_divide(l, type, round, ftz, x, y);
	x = ir_value(l->b, IR_DIV, type, x, y);
	l->b->last->round = round;
	return x;
}

struct ir_operand ieee_sqrt(struct ptx_lowering *l, enum ir_type type, enum ir_round round,
			    unsigned int ftz, struct ir_operand x)
{
	if (has_fused_mad(l, type))
		return refined_sqrt(l->b, type, round, ftz, x);
	x = ir_value(l->b, IR_SQRT, type, x);
	l->b->last->round = round;
	return x;
}
