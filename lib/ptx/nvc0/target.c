// SPDX-License-Identifier: MIT
/* What Fermi offers, for the shared passes. */
#include "nvc0/nvc0.h"

#define REGISTERS_PER_SM	32768
#define WARP_SIZE		32

/* Registers go to warps in pairs, and a thread's in pairs too. */
static uint32_t register_budget(const struct ir_function *fn)
{
	uint64_t warps = ((uint64_t)fn->max_threads + WARP_SIZE - 1) / WARP_SIZE *
			 ir_max(fn->min_blocks, 1);

	return REGISTERS_PER_SM / WARP_SIZE / (warps + warps % 2) & ~1u;
}

static bool fits_signed(int64_t value, unsigned int bits)
{
	return ir_sign_extend(value, bits) == value;
}

static bool offset_fits(const struct ir_insn *access, int64_t offset)
{
	if (access->op == IR_ATOMIC)
		return fits_signed(offset, 20);
	if (access->op == IR_PREFETCH && offset % 4)
		return false;
	if (access->space == IR_CONSTANT)
		return fits_signed(offset, 16);
	if (access->space == IR_SHARED || access->space == IR_LOCAL)
		return fits_signed(offset, 24);
	return fits_signed(offset, 32);
}

static unsigned int float_modifiers(const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_MUL:
	case IR_MAD:
		return IR_MOD_NEG;
	case IR_ADD:
	case IR_MIN:
	case IR_MAX:
	case IR_SETP:
	case IR_SET:
	case IR_SFU:
	case IR_RANGE:
	case IR_CVT:
		return IR_MOD_NEG | IR_MOD_ABS;
	default:
		return 0;
	}
}

static unsigned int modifiers(const struct ir_insn *insn, uint32_t source)
{
	enum ir_type type = ir_src_type(insn, source);

	if (ir_is_float(type))
		return float_modifiers(insn);
	if (type == IR_PRED || (insn->flags & IR_SAT))
		return 0;

	switch (insn->op) {
	case IR_ADD:
		/* Both negation bits together mean "plus one". */
		return insn->src[!source].mod ? 0 : IR_MOD_NEG;
	case IR_AND:
	case IR_OR:
	case IR_XOR:
		return ir_type_bits(type) == 32 ? IR_MOD_NOT : 0;
	default:
		return 0;
	}
}

static bool can_guard(const struct ir_insn *insn)
{
	return insn->op != IR_CALL && insn->op != IR_CALL_PUSH && insn->op != IR_BARRIER &&
	       insn->op != IR_BREAKPOINT;
}

bool nvc0_fits_short(uint64_t bits, enum ir_type type)
{
	if (type == IR_F32 || type == IR_F64)
		return !(bits & (ir_type_mask(type) >> 20));
	return ir_type_bits(type) <= 32 && fits_signed((int32_t)bits, 20);
}

bool nvc0_has_long_form(const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_ADD:
	case IR_MUL:
		return insn->type != IR_F64 && insn->round == IR_RN && !(insn->flags & IR_SAT);
	case IR_ADDC:
	case IR_AND:
	case IR_OR:
	case IR_XOR:
		return true;
	case IR_SHLADD:
		return !insn->src[0].mod;
	default:
		return false;
	}
}

static const struct ir_machine machine = {
	.reserved = 1ull << NVC0_STACK_POINTER,
	.scratch = NVC0_SCRATCH,
	.first_argument = NVC0_FIRST_ARGUMENT,
	.stack_alignment = NVC0_STACK_ALIGNMENT,
	/* Up to here a kernel can still fill two thirds of a multiprocessor. */
	.cheap_registers = 30,
	.usual_registers = NVC0_ZERO_REGISTER,
	.has_calls = true,
	.has_vector_loads = true,
	.has_sync_modifier = true,
	.register_budget = register_budget,
	.offset_fits = offset_fits,
	.modifiers = modifiers,
	.can_guard = can_guard,
	.lower_call = nvc0_lower_call,
	.legalise = nvc0_legalise,
	.assign_carries = ir_assign_carries,
	.build_frame = nvc0_build_frame,
	.encode = nvc0_encode,
};

const struct ir_target ir_target_nvc0 = {
	.name = "nvc0",
	.min_registers = NVC0_FIRST_ARGUMENT + NVC0_ARGUMENT_REGISTERS,
	.max_registers = NVC0_ZERO_REGISTER,
	.predicates = NVC0_TRUE_PREDICATE,
	.literal_bank = 16,
	.machine = &machine,
};
