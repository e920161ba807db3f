// SPDX-License-Identifier: MIT
/* Facts about instructions, types and operands. */
#include <string.h>

#include "ir/pass.h"

enum trait {
	PURE = 1 << 0,
	COMMUTES = 1 << 1,
	EFFECT = 1 << 2,
	ACCESS = 1 << 3,
	CONVERGENT = 1 << 4,
	TERMINATOR = 1 << 5,
};

static const struct {
	const char *name;
	unsigned int traits;
} ops[IR_OP_COUNT] = {
	[IR_MOV] = { "mov", PURE },
	[IR_PACK] = { "pack", PURE },
	[IR_LOW] = { "low", PURE },
	[IR_HIGH] = { "high", PURE },
	[IR_ADD] = { "add", PURE | COMMUTES },
	[IR_SUB] = { "sub", PURE },
	[IR_MUL] = { "mul", PURE | COMMUTES },
	[IR_MAD] = { "mad", PURE | COMMUTES },
	[IR_NEG] = { "neg", PURE },
	[IR_ABS] = { "abs", PURE },
	[IR_MIN] = { "min", PURE | COMMUTES },
	[IR_MAX] = { "max", PURE | COMMUTES },
	[IR_SETP] = { "setp", PURE | COMMUTES },
	[IR_SEL] = { "sel", PURE },
	[IR_CVT] = { "cvt", PURE },
	[IR_DIV] = { "div", PURE },
	[IR_SQRT] = { "sqrt", PURE },
	[IR_ADDC] = { "addc", PURE | COMMUTES },
	[IR_MADC] = { "madc", PURE | COMMUTES },
	[IR_SAD] = { "sad", PURE | COMMUTES },
	[IR_BFE] = { "bfe", PURE },
	[IR_BFI] = { "bfi", PURE },
	[IR_BREV] = { "brev", PURE },
	[IR_POPC] = { "popc", PURE },
	[IR_BFIND] = { "bfind", PURE },
	[IR_PRMT] = { "prmt", PURE },
	[IR_AND] = { "and", PURE | COMMUTES },
	[IR_OR] = { "or", PURE | COMMUTES },
	[IR_XOR] = { "xor", PURE | COMMUTES },
	[IR_NOT] = { "not", PURE },
	[IR_SHL] = { "shl", PURE },
	[IR_SHR] = { "shr", PURE },
	[IR_SFU] = { "sfu", PURE },
	[IR_SPECIAL] = { "special", 0 },
	[IR_LOAD] = { "ld", ACCESS },
	[IR_STORE] = { "st", ACCESS | EFFECT },
	[IR_ATOMIC] = { "atom", ACCESS | EFFECT },
	[IR_LOAD_LOCK] = { "ldlock", ACCESS | EFFECT },
	[IR_STORE_UNLOCK] = { "stunlock", ACCESS | EFFECT },
	[IR_PREFETCH] = { "prefetch", ACCESS | EFFECT },
	[IR_MEMBAR] = { "membar", EFFECT },
	[IR_BARRIER] = { "bar", EFFECT | CONVERGENT },
	[IR_VOTE] = { "vote", CONVERGENT },
	[IR_EVENT] = { "event", EFFECT },
	[IR_BREAKPOINT] = { "breakpoint", EFFECT },
	[IR_TEX] = { "tex", 0 },
	[IR_SURF_LOAD] = { "suld", EFFECT },
	[IR_SURF_STORE] = { "sust", EFFECT },
	[IR_SURF_ADDRESS] = { "sulea", EFFECT },
	[IR_PARAMS] = { "params", EFFECT },
	[IR_CALL] = { "call", EFFECT | CONVERGENT },
	[IR_JUMP] = { "bra", EFFECT | TERMINATOR },
	[IR_BRANCH] = { "branch", EFFECT | TERMINATOR },
	[IR_RETURN] = { "ret", EFFECT | TERMINATOR },
	[IR_EXIT] = { "exit", EFFECT | TERMINATOR },
	[IR_TRAP] = { "trap", EFFECT | TERMINATOR },
	[IR_PHI] = { "phi", 0 },
	[IR_SET] = { "set", PURE | COMMUTES },
	[IR_SETP_CARRY] = { "setp", PURE },
	[IR_SHLADD] = { "shladd", PURE },
	[IR_MAD16] = { "mad16", PURE },
	[IR_MAD24] = { "mad24", PURE | COMMUTES },
	[IR_TEST] = { "test", PURE | COMMUTES },
	[IR_RANGE] = { "range", PURE },
	[IR_SYNC_PUSH] = { "ssy", EFFECT },
	[IR_SYNC] = { "sync", EFFECT | TERMINATOR },
	[IR_CALL_PUSH] = { "pret", EFFECT },
};

const char *ir_op_name(enum ir_op op)
{
	return ops[op].name;
}

bool ir_is_terminator(const struct ir_insn *insn)
{
	return ops[insn->op].traits & TERMINATOR;
}

bool ir_is_commutative(const struct ir_insn *insn)
{
	return ops[insn->op].traits & COMMUTES;
}

bool ir_is_access(const struct ir_insn *insn)
{
	return ops[insn->op].traits & ACCESS;
}

bool ir_has_effect(const struct ir_insn *insn)
{
	if (insn->op == IR_SPECIAL)
		return insn->sub >= IR_PHYS_ID;
	return (ops[insn->op].traits & EFFECT) || (insn->flags & IR_VOLATILE);
}

bool ir_is_pure(const struct ir_insn *insn)
{
	if (insn->op == IR_SPECIAL)
		return insn->sub < IR_PHYS_ID;
	if (insn->op == IR_LOAD)
		return insn->space == IR_CONSTANT && insn->src[0].kind == IR_IMM;
	return ops[insn->op].traits & PURE;
}

bool ir_is_convergent(const struct ir_insn *insn)
{
	/* Warp-synchronous code talks through shared memory, and not always with volatile. */
	if (insn->op == IR_LOAD && insn->space == IR_SHARED)
		return true;
	return (ops[insn->op].traits & CONVERGENT) || (insn->flags & IR_VOLATILE);
}

unsigned int ir_type_bits(enum ir_type type)
{
	static const uint8_t bits[] = {
		[IR_U32] = 32, [IR_S32] = 32, [IR_F32] = 32, [IR_PRED] = 1,
		[IR_U64] = 64, [IR_S64] = 64, [IR_F64] = 64,
		[IR_U8] = 8, [IR_S8] = 8, [IR_U16] = 16, [IR_S16] = 16, [IR_F16] = 16,
	};

	return bits[type];
}

enum ir_class ir_type_class(enum ir_type type)
{
	if (type == IR_PRED)
		return IR_CLASS_PRED;
	return ir_type_bits(type) == 64 ? IR_CLASS_64 : IR_CLASS_32;
}

enum ir_type ir_class_type(enum ir_class class)
{
	if (class == IR_CLASS_PRED)
		return IR_PRED;
	return class == IR_CLASS_64 ? IR_U64 : IR_U32;
}

bool ir_is_float(enum ir_type type)
{
	return type == IR_F32 || type == IR_F64 || type == IR_F16;
}

bool ir_is_signed(enum ir_type type)
{
	return type == IR_S32 || type == IR_S64 || type == IR_S16 || type == IR_S8;
}

unsigned int ir_coordinates(enum ir_shape shape)
{
	static const uint8_t counts[] = {
		[IR_1D] = 1, [IR_1D_ARRAY] = 2, [IR_2D] = 2, [IR_2D_ARRAY] = 3,
		[IR_3D] = 3, [IR_CUBE] = 3, [IR_CUBE_ARRAY] = 4,
	};

	return counts[shape];
}

/* The type of the register that holds a value. */
static enum ir_type held_as(enum ir_type type)
{
	return type != IR_PRED && ir_type_bits(type) < 32 ? IR_U32 : type;
}

enum ir_type ir_src_type(const struct ir_insn *insn, uint32_t source)
{
	if (ir_is_access(insn) && source == 0)
		return insn->flags & IR_WIDE ? IR_U64 : IR_U32;

	switch (insn->op) {
	case IR_LOW:
	case IR_HIGH:
		return IR_U64;
	case IR_MAD:
		return source == 2 && (insn->flags & IR_WIDE) ? IR_U64 : insn->type;
	case IR_SEL:
	case IR_SETP:
	case IR_SET:
		return source == 2 ? IR_PRED : held_as(insn->type);
	case IR_CVT:
		return held_as(insn->from);
	case IR_SHL:
	case IR_SHR:
		return source == 1 ? IR_U32 : insn->type;
	case IR_BARRIER:
		return source == 2 ? IR_PRED : IR_U32;
	case IR_VOTE:
	case IR_BRANCH:
		return IR_PRED;
	case IR_SURF_STORE:
		return source < ir_coordinates(insn->image.shape) ? IR_U32 : held_as(insn->type);
	case IR_PACK:
	case IR_TEX:
	case IR_SURF_LOAD:
	case IR_SURF_ADDRESS:
	case IR_CALL:
	case IR_RETURN:
		return IR_U32;
	default:
		return held_as(insn->type);
	}
}

enum ir_type ir_def_type(const struct ir_insn *insn, uint32_t result)
{
	switch (insn->op) {
	case IR_PACK:
		return IR_U64;
	case IR_MUL:
	case IR_MAD:
		return insn->flags & IR_WIDE ? IR_U64 : insn->type;
	case IR_SETP:
	case IR_SETP_CARRY:
	case IR_TEST:
		return IR_PRED;
	case IR_LOAD_LOCK:
		return result == 1 ? IR_PRED : held_as(insn->type);
	case IR_SURF_ADDRESS:
		return result == 1 ? IR_PRED : IR_U64;
	case IR_BARRIER:
		return insn->sub == IR_BAR_POPC ? IR_U32 : IR_PRED;
	case IR_VOTE:
		return insn->sub == IR_VOTE_BALLOT ? IR_U32 : IR_PRED;
	case IR_LOW:
	case IR_HIGH:
	case IR_SET:
	case IR_TEX:
	case IR_PARAMS:
	case IR_CALL:
		return IR_U32;
	default:
		return held_as(insn->type);
	}
}

struct ir_operand *ir_src(const struct ir_insn *insn, uint32_t source)
{
	struct ir_operand *operand = insn->src;
	struct ir_operand *end = insn->src + insn->srcs;

	for (; source && operand < end; source--)
		operand += ir_words(operand);
	return operand < end ? operand : NULL;
}

struct ir_operand *ir_carry_in(const struct ir_insn *insn)
{
	if (insn->op == IR_ADDC || insn->op == IR_SETP_CARRY)
		return &insn->src[2];
	return insn->op == IR_MADC ? &insn->src[3] : NULL;
}

const struct ir_operand *ir_carry_out(const struct ir_insn *insn)
{
	if (insn->op != IR_ADDC && insn->op != IR_MADC && insn->op != IR_SHLADD)
		return NULL;
	return insn->defs == 2 && insn->def[1].kind == IR_REG ? &insn->def[1] : NULL;
}

struct ir_insn *ir_carry_reader(const struct ir_insn *insn)
{
	const struct ir_operand *out = ir_carry_out(insn);
	const struct ir_operand *in = out ? ir_carry_in(insn->next) : NULL;

	return in && ir_same_operand(*in, *out) ? insn->next : NULL;
}

enum ir_cond ir_cond_swapped(enum ir_cond cond)
{
	return (cond & IR_EQU) | (cond & IR_LT ? IR_GT : 0) | (cond & IR_GT ? IR_LT : 0);
}

enum ir_cond ir_cond_inverse(enum ir_cond cond, enum ir_type type)
{
	return cond ^ (ir_is_float(type) ? IR_ALWAYS : IR_NUM);
}

void ir_commute(struct ir_insn *insn)
{
	uint32_t words = ir_words(insn->src);

	for (uint32_t i = 0; i < words; i++) {
		struct ir_operand first = insn->src[i];

		insn->src[i] = insn->src[words + i];
		insn->src[words + i] = first;
	}
	if (insn->op == IR_SETP || insn->op == IR_SET)
		insn->cond = ir_cond_swapped(insn->cond);
}

bool ir_same_operand(struct ir_operand a, struct ir_operand b)
{
	if (a.kind != b.kind || a.mod != b.mod)
		return false;
	if (a.kind == IR_REG)
		return a.reg == b.reg;
	if (a.kind == IR_ADDRESS || a.kind == IR_ADDRESS_HIGH)
		return a.symbol == b.symbol;
	return a.kind == IR_NONE || (a.bank == b.bank && a.imm == b.imm);
}

struct ir_operand ir_apply_modifiers(struct ir_operand imm, enum ir_type type)
{
	if (imm.mod & IR_MOD_ABS)
		imm.imm &= ~ir_sign_bit(type);
	if (imm.mod & IR_MOD_NEG)
		imm.imm = ir_is_float(type) ? imm.imm ^ ir_sign_bit(type) : -imm.imm;
	if (imm.mod & IR_MOD_NOT)
		imm.imm = ~imm.imm;
	imm.imm &= ir_type_mask(type);
	imm.mod = 0;
	return imm;
}

void ir_settle_constants(struct ir_insn *insn)
{
	uint32_t source = 0;

	ir_for_each_src(word, insn) {
		if (word->kind == IR_NONE) {
			word->kind = IR_IMM;
			word->imm = 0;
		}
	}
	for (uint32_t i = 0; i < insn->srcs; i += ir_words(&insn->src[i]), source++) {
		struct ir_operand *src = &insn->src[i];
		enum ir_type type;

		if (src->kind != IR_IMM || !src->mod || src->group)
			continue;
		/* The least integer has no negation, which a saturated sum would notice. */
		type = ir_src_type(insn, source);
		if (ir_is_float(type) || !(insn->flags & IR_SAT))
			*src = ir_apply_modifiers(*src, type);
	}
	/* Adding a constant and one is adding the next constant, or subtracting zero. */
	if (insn->op == IR_ADDC && insn->src[1].kind == IR_IMM && !insn->src[0].mod &&
	    ir_is_imm(insn->src[2], 1)) {
		if (insn->src[1].imm == UINT32_MAX) {
			insn->src[1] = ir_not(ir_imm(0));
		} else {
			insn->src[1].imm++;
			insn->src[2].imm = 0;
		}
	}
}

struct ir_operand ir_f32(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return ir_imm(bits);
}

struct ir_operand ir_f64(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return ir_imm(bits);
}
