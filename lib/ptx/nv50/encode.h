/* SPDX-License-Identifier: MIT */
/* Tesla's long instruction format. The fields are those of envytools' g80 disassembler. */
#ifndef RELUME_PTX_NV50_ENCODE_H
#define RELUME_PTX_NV50_ENCODE_H

#include "ir/assemble.h"
#include "nv50/nv50.h"

#define NV50_OP(primary, secondary) ((uint64_t)(secondary) << 61 | (uint64_t)(primary) << 28 | 1)

/* The lowest bit of each field that most instructions share. */
enum nv50_field {
	FIELD_D = 2,
	FIELD_A = 9,
	FIELD_B = 16,
	FIELD_B_CONSTANT = 23,
	FIELD_C_CONSTANT = 24,
	FIELD_INDEX_LOW = 26,
	FIELD_SEQUEL = 32,		/* enum nv50_sequel */
	FIELD_INDEX_HIGH = 34,
	FIELD_DISCARD = 35,
	FIELD_FLAGS_OUT = 36,
	FIELD_WRITES_FLAGS = 38,
	FIELD_CONDITION = 39,		/* enum ir_cond */
	FIELD_FLAGS_IN = 44,
	FIELD_C = 46,
	FIELD_A_SHARED = 53,
	FIELD_BANK = 54,
	FIELD_WORD = 58,		/* the operands are not halves */
	FIELD_SIGNED = 59,
};

enum nv50_sequel { SEQUEL_NONE, SEQUEL_EXIT, SEQUEL_JOIN, SEQUEL_IMMEDIATE };

/* How shared and constant memory are read. */
enum nv50_element { ELEMENT_U8, ELEMENT_U16, ELEMENT_S16, ELEMENT_32 };

#define CARRY_FLAGS	0
#define ALL_LANES	(0xfull << FIELD_C)

static inline unsigned int register_of(const struct ir_operand *operand)
{
	return operand->kind == IR_REG ? operand->reg : NV50_ZERO_REGISTER;
}

static inline uint64_t reg_field(unsigned int position, const struct ir_operand *operand)
{
	return field(position, 7, register_of(operand));
}

static inline uint64_t half_field(unsigned int position, const struct ir_operand *operand,
				  bool high)
{
	return field(position, 7, 2 * register_of(operand) + high);
}

static inline uint64_t index_field(const struct ir_operand *operand)
{
	return field(FIELD_INDEX_LOW, 2, operand->index) |
	       field(FIELD_INDEX_HIGH, 1, operand->index >> 2);
}

static inline unsigned int flags_of(const struct ir_operand *predicate)
{
	return predicate->reg - IR_FIRST_PREDICATE + CARRY_FLAGS + 1;
}

static inline uint64_t flags_out(unsigned int flags)
{
	return field(FIELD_FLAGS_OUT, 2, flags) | bit(FIELD_WRITES_FLAGS, true);
}

/* A result that may be a register, a predicate or nothing. */
static inline uint64_t result_field(const struct ir_operand *def)
{
	uint64_t discard = field(FIELD_D, 7, 0x7f) | bit(FIELD_DISCARD, true);

	if (def->kind != IR_REG)
		return discard;
	if (def->reg >= IR_FIRST_PREDICATE)
		return discard | flags_out(flags_of(def));
	return reg_field(FIELD_D, def);
}

/* Field A as an element of shared memory. */
static inline uint64_t shared_field(enum nv50_element element, uint32_t index)
{
	return field(FIELD_A, 5, index) | field(FIELD_A + 5, 2, element) |
	       bit(FIELD_A_SHARED, true);
}

/* All of a conversion but its operands. */
uint64_t nv50_conversion(enum ir_type to, enum ir_type from);

/* Each returns 0 for an instruction that is not of its kind, and leaves the guard out. */
uint64_t nv50_encode_arithmetic(const struct ir_insn *insn);
uint64_t nv50_encode_memory(const struct ir_function *fn, const struct ir_insn *insn);

#endif
