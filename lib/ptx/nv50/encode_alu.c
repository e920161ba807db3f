// SPDX-License-Identifier: MIT
/* Encodes arithmetic, logic, comparisons, conversions and moves. */
#include "nv50/encode.h"

enum alu_field {
	FIELD_SUBTRACT = 22,
	FIELD_SUBTRACT_FIRST = 28,
	FIELD_COND = 46,
	FIELD_ROUND = 49,
	FIELD_ABS_B = 51,
	FIELD_ABS_A = 52,
	FIELD_NEG_A = 58,
	FIELD_NEG_B = 59,

	/* Of the form with an immediate */
	FIELD_MODIFIER_1 = 8,
	FIELD_MODIFIER_2 = 15,
	FIELD_MODIFIER_3 = 22,
	FIELD_SHORT_SHARED = 24,
};

static bool negates(const struct ir_insn *insn, uint32_t index)
{
	return insn->src[index].mod & (IR_MOD_NEG | IR_MOD_NOT);
}

static uint64_t operand_a(const struct ir_operand *operand)
{
	if (operand->kind == IR_BANK)
		return shared_field(ELEMENT_32, operand->imm / 4) | index_field(operand);
	return reg_field(FIELD_A, operand);
}

static uint64_t constant(unsigned int position, const struct ir_operand *operand, uint32_t index)
{
	return field(position, 7, index) | field(FIELD_BANK, 4, operand->bank) |
	       bit(position == FIELD_B ? FIELD_B_CONSTANT : FIELD_C_CONSTANT, true);
}

static uint64_t operand_in(unsigned int position, const struct ir_operand *operand)
{
	if (operand->kind == IR_BANK)
		return constant(position, operand, operand->imm / 4);
	return reg_field(position, operand);
}

static uint64_t one_source(const struct ir_insn *insn)
{
	return result_field(insn->def) | operand_a(insn->src);
}

static uint64_t two_sources(const struct ir_insn *insn)
{
	return one_source(insn) | operand_in(FIELD_B, &insn->src[1]);
}

static uint64_t three_sources(const struct ir_insn *insn)
{
	return two_sources(insn) | operand_in(FIELD_C, &insn->src[2]);
}

static uint64_t immediate(uint64_t value)
{
	return field(FIELD_B, 6, value) | field(34, 26, value >> 6) |
	       field(FIELD_SEQUEL, 2, SEQUEL_IMMEDIATE);
}

static uint64_t immediate_form(const struct ir_insn *insn, unsigned int primary)
{
	uint64_t word = NV50_OP(primary, 0) | reg_field(FIELD_D, insn->def) |
			immediate(insn->src[1].imm);

	if (insn->src->kind != IR_BANK)
		return word | reg_field(FIELD_A, insn->src);
	return word | field(FIELD_A, 4, insn->src->imm / 4) | field(FIELD_A + 4, 2, ELEMENT_32) |
	       bit(FIELD_SHORT_SHARED, true);
}

static uint64_t modifiers_a(const struct ir_insn *insn)
{
	return bit(FIELD_NEG_A, negates(insn, 0)) | bit(FIELD_ABS_A, insn->src[0].mod & IR_MOD_ABS);
}

static uint64_t modifiers(const struct ir_insn *insn)
{
	return modifiers_a(insn) | bit(FIELD_NEG_B, negates(insn, 1)) |
	       bit(FIELD_ABS_B, insn->src[1].mod & IR_MOD_ABS);
}

static uint64_t word_type(const struct ir_insn *insn)
{
	return bit(FIELD_WORD, true) | bit(FIELD_SIGNED, ir_is_signed(insn->type));
}

static uint64_t encode_integer_add(const struct ir_insn *insn)
{
	bool carries = insn->flags & IR_CARRY_IN, saturates = insn->flags & IR_SAT;
	uint64_t mode = bit(FIELD_SUBTRACT, carries || negates(insn, 1)) |
			bit(FIELD_SUBTRACT_FIRST, carries || negates(insn, 0));

	if (nv50_has_immediate(insn))
		return immediate_form(insn, 0x2) | mode | bit(FIELD_MODIFIER_1, saturates) |
		       bit(FIELD_MODIFIER_2, true);
	return NV50_OP(0x2, 0) | one_source(insn) | operand_in(FIELD_C, &insn->src[1]) | mode |
	       bit(FIELD_WORD, true) | bit(59, saturates) |
	       (insn->flags & IR_CARRY_OUT ? flags_out(CARRY_FLAGS) : 0);
}

static uint64_t encode_add(const struct ir_insn *insn)
{
	if (insn->def->kind == IR_INDEX)
		return NV50_OP(0xd, 1) | field(FIELD_D, 3, insn->def->index) |
		       index_field(insn->src) | field(FIELD_A, 16, insn->src[1].imm);
	if (!ir_is_float(insn->type))
		return encode_integer_add(insn);
	if (nv50_has_immediate(insn))
		return immediate_form(insn, 0xb) | bit(FIELD_MODIFIER_2, negates(insn, 0));
	return (insn->type == IR_F64 ? NV50_OP(0xe, 3) : NV50_OP(0xb, 0)) | one_source(insn) |
	       operand_in(FIELD_C, &insn->src[1]) | modifiers(insn) |
	       field(FIELD_B, 2, insn->round);
}

static uint64_t encode_mul(const struct ir_insn *insn)
{
	bool negative = negates(insn, 0) != negates(insn, 1);

	if (nv50_has_immediate(insn))
		return immediate_form(insn, 0xc) | bit(FIELD_MODIFIER_2, negative);
	return two_sources(insn) | bit(FIELD_NEG_A, negative) |
	       (insn->type == IR_F64 ? NV50_OP(0xe, 4) | field(FIELD_ROUND, 2, insn->round) :
				       NV50_OP(0xc, 0) | field(FIELD_C, 2, insn->round));
}

static uint64_t encode_mad(const struct ir_insn *insn)
{
	uint64_t word = three_sources(insn) | bit(FIELD_NEG_B, negates(insn, 2)) |
			bit(FIELD_NEG_A, negates(insn, 0) != negates(insn, 1));

	if (insn->type == IR_F64)
		return NV50_OP(0xe, 2) | word | field(54, 2, insn->round);
	return NV50_OP(0xe, 0) | word;
}

static uint64_t encode_mad16(const struct ir_insn *insn)
{
	const struct ir_operand *b = &insn->src[1];
	bool high = insn->sub & 2;

	return NV50_OP(0x6, 0) | result_field(insn->def) |
	       half_field(FIELD_A, insn->src, insn->sub & 1) | operand_in(FIELD_C, &insn->src[2]) |
	       (b->kind == IR_BANK ? constant(FIELD_B, b, b->imm / 2 + high) :
				     half_field(FIELD_B, b, high));
}

static uint64_t encode_extreme(const struct ir_insn *insn)
{
	bool least = insn->op == IR_MIN;

	if (insn->type == IR_F64)
		return NV50_OP(0xe, least ? 5 : 6) | two_sources(insn) | modifiers(insn);
	if (insn->type == IR_F32)
		return NV50_OP(0xb, least ? 5 : 4) | two_sources(insn) | modifiers(insn);
	return NV50_OP(0x3, least ? 5 : 4) | two_sources(insn) | word_type(insn);
}

static uint64_t encode_compare(const struct ir_insn *insn)
{
	if (!ir_is_float(insn->type))
		return NV50_OP(0x3, 3) | two_sources(insn) | word_type(insn) |
		       field(FIELD_COND, 3, insn->cond);
	return (insn->type == IR_F64 ? NV50_OP(0xe, 7) : NV50_OP(0xb, 3)) | two_sources(insn) |
	       modifiers(insn) | field(FIELD_COND, 4, insn->cond);
}

static uint64_t encode_logic(const struct ir_insn *insn)
{
	enum ir_combine operation = insn->op == IR_TEST ? insn->sub : insn->op - IR_AND;

	if (nv50_has_immediate(insn))
		return immediate_form(insn, 0xd) | bit(FIELD_MODIFIER_3, negates(insn, 0)) |
		       bit(FIELD_MODIFIER_1, operation == IR_COMBINE_OR) |
		       bit(FIELD_MODIFIER_2, operation == IR_COMBINE_XOR);
	return NV50_OP(0xd, 0) | two_sources(insn) | bit(FIELD_WORD, true) |
	       field(FIELD_C, 2, operation) | bit(48, negates(insn, 0)) | bit(49, negates(insn, 1));
}

static uint64_t encode_shift(const struct ir_insn *insn)
{
	const struct ir_operand *amount = &insn->src[1];
	uint64_t word = insn->op == IR_SHL ? NV50_OP(0x3, 6) | bit(FIELD_WORD, true) :
					     NV50_OP(0x3, 7) | word_type(insn);

	if (insn->def->kind == IR_INDEX)
		return NV50_OP(0x0, 6) | field(FIELD_D, 3, insn->def->index) | operand_a(insn->src) |
		       field(FIELD_B, 4, amount->imm);
	if (amount->kind == IR_IMM)
		return word | one_source(insn) | field(FIELD_B, 7, amount->imm) | bit(52, true);
	return word | two_sources(insn);
}

/* With a 64-bit type on either side, the two size bits choose between 32 bits and 64. */
uint64_t nv50_conversion(enum ir_type to, enum ir_type from)
{
	unsigned int wide = ir_max(ir_max(ir_type_bits(to), ir_type_bits(from)), 32);

	return NV50_OP(0xa, 4 * ir_is_float(from) + 2 * ir_is_float(to)) | bit(54, wide == 64) |
	       bit(FIELD_WORD, ir_type_bits(to) == wide) | bit(FIELD_SIGNED, ir_is_signed(to)) |
	       bit(46, ir_type_bits(from) == wide) | bit(47, ir_type_bits(from) == 8) |
	       bit(48, ir_is_signed(from));
}

static uint64_t encode_convert(const struct ir_insn *insn)
{
	unsigned int to = ir_type_bits(insn->type), from = ir_type_bits(insn->from);
	bool integral = insn->flags & IR_INTEGRAL;
	bool rounds = ir_is_float(insn->type) != ir_is_float(insn->from) || integral || to < from;

	return nv50_conversion(insn->type, insn->from) | bit(59, integral) |
	       (to < 32 ? half_field(FIELD_D, insn->def, false) : result_field(insn->def)) |
	       (from < 32 ? half_field(FIELD_A, insn->src, insn->sub) : operand_a(insn->src)) |
	       field(FIELD_ROUND, 2, rounds ? insn->round : 0) | bit(61, negates(insn, 0)) |
	       bit(FIELD_ABS_A, insn->src->mod & IR_MOD_ABS);
}

static uint64_t encode_sfu(const struct ir_insn *insn)
{
	static const uint8_t functions[] = {
		[IR_RCP] = 0, [IR_RSQ] = 2, [IR_LG2] = 3, [IR_SIN] = 4, [IR_COS] = 5, [IR_EX2] = 6,
	};

	return NV50_OP(0x9, functions[insn->sub]) | one_source(insn) | modifiers_a(insn);
}

uint64_t nv50_encode_arithmetic(const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_MOV:
		if (nv50_has_immediate(insn))
			return NV50_OP(0x1, 0) | reg_field(FIELD_D, insn->def) |
			       bit(FIELD_MODIFIER_2, true) | immediate(insn->src->imm);
		return NV50_OP(0x1, 0) | one_source(insn) | bit(FIELD_WORD, true) | ALL_LANES;
	case IR_MEMBAR:
		/* It waits for the loads that its source comes from. */
		return NV50_OP(0x1, 0) | result_field(&(struct ir_operand){}) |
		       operand_a(insn->src) | bit(FIELD_WORD, true) | ALL_LANES;
	case IR_ADD:
		return encode_add(insn);
	case IR_MUL:
		return encode_mul(insn);
	case IR_MAD:
		return encode_mad(insn);
	case IR_MAD16:
		return encode_mad16(insn);
	case IR_MAD24:
		return NV50_OP(0x6, (insn->flags & IR_HI ? 6 : 3) + ir_is_signed(insn->type)) |
		       three_sources(insn);
	case IR_SAD:
		return NV50_OP(0x5, 0) | three_sources(insn) | word_type(insn);
	case IR_MIN:
	case IR_MAX:
		return encode_extreme(insn);
	case IR_SETP:
	case IR_SET:
		return encode_compare(insn);
	case IR_AND:
	case IR_OR:
	case IR_XOR:
	case IR_TEST:
		return encode_logic(insn);
	case IR_SHL:
	case IR_SHR:
		return encode_shift(insn);
	case IR_CVT:
		return encode_convert(insn);
	case IR_ABS:
		/* A signed result would saturate. */
		return nv50_conversion(IR_U32, IR_S32) | one_source(insn) | bit(FIELD_ABS_A, true);
	case IR_SFU:
		return encode_sfu(insn);
	case IR_RANGE:
		return NV50_OP(0xb, 6) | one_source(insn) | modifiers_a(insn) |
		       bit(FIELD_C, insn->sub == IR_EX2);
	default:
		return 0;
	}
}
