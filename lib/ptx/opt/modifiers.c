// SPDX-License-Identifier: MIT
/* Lets instructions negate, complement and take magnitudes of their sources themselves. */
#include "ir/pass.h"

/* Whether `from` only modifies its first source, as `user` would see it, and by what. */
static bool is_modifier(const struct ir_insn *from, const struct ir_insn *user, enum ir_type type,
			unsigned int *mod)
{
	*mod = from->src[0].mod;
	if (ir_is_float(type))
		return from->op == IR_ADD && from->type == type && from->round == IR_RN &&
		       !(from->flags & ~(IR_CONTRACT | (user->flags & IR_FTZ))) &&
		       ir_is_imm(from->src[1], ir_sign_bit(type)) && *mod;
	if (from->flags || ir_is_float(from->type))
		return false;
	if (from->op == IR_XOR && ir_is_imm(from->src[1], ir_type_mask(type))) {
		*mod ^= IR_MOD_NOT;
		return true;
	}
	return from->op == IR_ADD && ir_is_imm(from->src[1], 0);
}

static bool fold_modifier(struct ir_function *fn, struct ir_insn *insn, uint32_t source)
{
	struct ir_operand *src = &insn->src[source];
	struct ir_insn *from = ir_producer(fn, *src);
	unsigned int mod;

	if (!from || from->srcs != 2 || !is_modifier(from, insn, ir_src_type(insn, source), &mod))
		return false;
	if (mod & ~ir_machine(fn)->modifiers(insn, source))
		return false;
	mod = src->mod & IR_MOD_ABS ? src->mod : src->mod ^ mod;
	*src = from->src[0];
	src->mod = mod;
	return true;
}

bool ir_fold_modifiers(struct ir_function *fn)
{
	bool changed = false;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			for (uint32_t i = 0; i < insn->srcs && ir_is_pure(insn); i++)
				changed |= fold_modifier(fn, insn, i);
		}
	}
	return changed;
}
