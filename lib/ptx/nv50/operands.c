// SPDX-License-Identifier: MIT
/*
 * Lets arithmetic read a word of shared memory itself, in field A. Before registers are allocated
 * the load moves down to its only reader; once it has its index register, the two become one.
 */
#include "nv50/nv50.h"

#define MAX_DISTANCE 32

/* The source that is the word and can be brought to field A, or NULL. */
static struct ir_operand *place_for(struct ir_insn *insn, struct ir_operand word)
{
	uint32_t candidates = ir_is_commutative(insn) ? 2 : 1;
	struct ir_operand *place = NULL;

	if (!ir_is_pure(insn) || !insn->srcs || insn->op == IR_LOAD || insn->op == IR_MOV ||
	    insn->op == IR_SEL || insn->op == IR_SFU || insn->op == IR_MAD16 ||
	    (insn->op == IR_CVT && ir_type_bits(insn->from) != 32) || insn->src->group ||
	    insn->src->kind == IR_BANK || nv50_has_immediate(insn))
		return NULL;
	for (uint32_t i = 0; i < insn->srcs; i++) {
		if (!ir_same_operand(ir_plain(insn->src[i]), word))
			continue;
		if (place || i >= candidates)
			return NULL;
		place = &insn->src[i];
	}
	return place;
}

static void sink(struct ir_insn *load)
{
	uint32_t left = MAX_DISTANCE;

	for (struct ir_insn *insn = load->next; left-- && !ir_has_effect(insn); insn = insn->next) {
		if (!place_for(insn, load->def[0]))
			continue;
		if (insn->prev == load || !(insn->prev->flags & IR_FOR_NEXT)) {
			ir_move_before(load, insn);
			load->flags |= IR_FOR_NEXT;
		}
		return;
	}
}

void nv50_sink_loads(struct ir_function *fn)
{
	ir_count_uses(fn);
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (insn->op == IR_LOAD && insn->space == IR_SHARED && !insn->flags &&
			    ir_type_bits(insn->type) == 32 && fn->regs.at[insn->def->reg].uses == 1)
				sink(insn);
		}
	}
}

/* Spilling may have come between them. */
bool nv50_can_merge_load(const struct ir_insn *load)
{
	return (load->flags & IR_FOR_NEXT) && load->next && place_for(load->next, load->def[0]);
}

void nv50_merge_load(struct ir_insn *load)
{
	struct ir_insn *reader = load->next;

	if (place_for(reader, load->def[0]) != reader->src)
		ir_commute(reader);
	reader->src->kind = IR_BANK;
	reader->src->bank = IR_SHARED_BANK;
	reader->src->index = load->src->index;
	reader->src->imm = load->offset;
	ir_remove(load);
}
