// SPDX-License-Identifier: MIT
/* Merges loads of neighbouring shared or constant words, whose addresses show their alignment. */
#include "opt/opt.h"

#define MAX_DISTANCE	24
#define MAX_WORDS	4
#define RESERVE		8

static bool is_word_load(const struct ir_insn *insn)
{
	return insn->op == IR_LOAD && (insn->space == IR_SHARED || insn->space == IR_CONSTANT) &&
	       !insn->flags && insn->defs == 1 &&
	       ir_type_bits(insn->type) == 32 && insn->def->kind == IR_REG;
}

/* Finds the loads of the words after the first one's, before anything might change them. */
static uint32_t find_neighbours(struct ir_insn *first, struct ir_insn **loads)
{
	struct ir_insn *insn = first->next;
	uint32_t count = 1;

	loads[0] = first;
	for (uint32_t left = MAX_DISTANCE; left && !ir_has_effect(insn);
	     left--, insn = insn->next) {
		uint32_t distance = insn->offset - first->offset;

		if (is_word_load(insn) && ir_same_operand(insn->src[0], first->src[0]) &&
		    insn->space == first->space && insn->bank == first->bank &&
		    distance && distance < 4 * MAX_WORDS && !(distance % 4))
			loads[distance / 4] = insn;
	}
	while (count < MAX_WORDS && loads[count])
		count++;
	return count;
}

static void widen(struct ir_function *fn, struct ir_insn *first)
{
	struct ir_insn *loads[MAX_WORDS] = {};
	unsigned int zeroes = ir_min(ir_trailing_zeroes(fn, first->src[0]),
				     __builtin_ctz(first->offset | 4 * MAX_WORDS));
	uint32_t count = zeroes > 2 ? ir_min(find_neighbours(first, loads), 1u << (zeroes - 2)) : 1;
	struct ir_operand words[MAX_WORDS];

	if (count == 1)
		return;
	count &= ~1u;
	for (uint32_t i = 0; i < count; i++) {
		words[i] = loads[i]->def[0];
		if (i)
			ir_remove(loads[i]);
	}
	ir_set_results(fn, first, words, count);
}

/* A constant address counts as an offset from zero. */
static void normalise(struct ir_function *fn, struct ir_insn *load)
{
	int64_t offset = (int64_t)load->offset + (int32_t)load->src->imm;

	if (load->src->kind == IR_IMM && ir_machine(fn)->offset_fits(load, offset)) {
		load->offset = offset;
		load->src->imm = 0;
	}
}

void ir_vectorise_loads(struct ir_function *fn)
{
	uint32_t *pressure = NULL;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (!is_word_load(insn))
				continue;
			normalise(fn, insn);
			if (!pressure)
				pressure = ir_block_pressure(fn);
		}
		if (!pressure || pressure[block->index] + RESERVE > fn->register_limit)
			continue;
		for (struct ir_insn *insn = block->first; insn; insn = ir_next(insn)) {
			if (is_word_load(insn))
				widen(fn, insn);
		}
	}
}
