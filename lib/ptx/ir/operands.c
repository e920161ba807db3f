// SPDX-License-Identifier: MIT
/* What the targets share in fitting operands: the pool of literals, and groups of results. */
#include "ir/pass.h"

#define LITERAL_SLOTS (2 * IR_MAX_LITERALS)

uint32_t ir_find_literal(struct ir_function *fn, uint64_t value, uint32_t words, uint32_t limit)
{
	ir_indices *pool = &fn->code.literals;
	uint32_t slot = ir_hash(0, value) % LITERAL_SLOTS;

	if (!fn->literal_at)
		fn->literal_at = ir_new(ir_lasting(fn), uint16_t, LITERAL_SLOTS);
	for (; fn->literal_at[slot]; slot = (slot + 1) % LITERAL_SLOTS) {
		uint32_t at = fn->literal_at[slot] - 1;

		if (pool->at[at] == (uint32_t)value && !(at % words) && at + words <= pool->count &&
		    (words == 1 || pool->at[at + 1] == value >> 32))
			return at;
	}
	if (pool->count + 3 > limit)
		return IR_NO_INDEX;

	if (pool->count % words)
		ir_push(ir_lasting(fn), pool, 0);
	fn->literal_at[slot] = pool->count + 1;
	for (uint32_t i = 0; i < words; i++)
		ir_push(ir_lasting(fn), pool, value >> 32 * i);
	return pool->count - words;
}

static bool all_unused(const struct ir_operand *words, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (words[i].kind != IR_NONE)
			return false;
	}
	return true;
}

/* A vector load shrinks by halves. */
void ir_trim_load(struct ir_function *fn, struct ir_insn *insn)
{
	while (insn->defs > 1 && !ir_has_effect(insn)) {
		uint32_t half = insn->defs / 2;

		if (!all_unused(insn->def + half, half)) {
			if (!all_unused(insn->def, half) ||
			    !ir_machine(fn)->offset_fits(insn, (int64_t)insn->offset + 4 * half))
				break;
			ir_set_results(fn, insn, insn->def + half, half);
			insn->offset += 4 * half;
		}
		insn->defs = half;
	}
}

void ir_group_results(struct ir_function *fn, struct ir_insn *insn)
{
	insn->def->group = insn->defs > 1 ? insn->defs : 0;
	for (uint32_t i = 0; i < insn->def->group; i++) {
		if (insn->def[i].kind == IR_REG)
			continue;
		insn->def[i].kind = IR_REG;
		insn->def[i].reg = ir_reg_new(fn, IR_U32).reg;
		fn->regs.at[insn->def[i].reg].def = insn;
	}
}

/* A fetch writes only the components in its mask, side by side. */
void ir_pack_components(struct ir_insn *insn)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < insn->defs; i++) {
		if (insn->def[i].kind == IR_REG) {
			insn->image.mask |= 1 << i;
			insn->def[count++] = insn->def[i];
		}
	}
	insn->defs = count;
}
