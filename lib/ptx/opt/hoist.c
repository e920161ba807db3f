// SPDX-License-Identifier: MIT
/* Moves what does not change in a loop in front of it, while registers are to spare. */
#include "ir/pass.h"

#define EXTRA_REGISTERS		8
#define RESERVE			3

struct hoister {
	struct ir_function *fn;
	struct ir_loop **open;		/* the loops around the current block, outermost first */
	uint32_t *pressure;
	int spare_words, spare_predicates;	/* in the outermost loop */
};

static void enter_nest(struct hoister *h, const struct ir_loop *loop)
{
	uint32_t cheap = ir_machine(h->fn)->cheap_registers;
	uint32_t peak = 0;

	for (uint32_t i = loop->header; i <= loop->last; i++)
		peak = ir_max(peak, h->pressure[i]);
	h->spare_words = (int)ir_min(h->fn->register_limit - RESERVE,
				     ir_max(peak + EXTRA_REGISTERS, cheap)) - (int)peak;
	h->spare_predicates = (int)h->fn->module->target->predicates / 3;
}

/* How many of the open loops hold the definitions of its sources, the carry aside if asked. */
static uint32_t depth_needed(const struct hoister *h, const struct ir_insn *insn,
			     const struct ir_operand *ignored)
{
	uint32_t latest = 0;
	uint32_t low = 0;
	uint32_t high = ir_loop_depth(insn->block);

	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG && src != ignored)
			latest = ir_max(latest, h->fn->regs.at[src->reg].def->block->index);
	}
	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (h->open[middle]->header <= latest)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The words that it adds to those live in the loop, less those that it frees. */
static int cost_of(const struct hoister *h, const struct ir_insn *insn)
{
	int cost = ir_def_type(insn, 0) == IR_PRED ? 0 : (int)ir_words(insn->def);

	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG && src != ir_carry_in(insn) &&
		    ir_class_of(h->fn, *src) == IR_CLASS_32 && h->fn->regs.at[src->reg].uses == 1)
			cost--;
	}
	return cost;
}

/* A carry's reader goes along with its producer. */
static bool hoist(struct hoister *h, struct ir_insn *insn)
{
	struct ir_insn *reader = ir_carry_reader(insn);
	struct ir_insn *last = reader ?: insn;
	uint32_t depth = depth_needed(h, insn, NULL);
	bool predicate = ir_def_type(last, 0) == IR_PRED;
	int cost = cost_of(h, insn);
	struct ir_insn *place;

	if (ir_carry_out(last))
		return false;
	if (reader) {
		depth = ir_max(depth, depth_needed(h, reader, ir_carry_in(reader)));
		cost += cost_of(h, reader);
	}
	if (depth == ir_loop_depth(insn->block) || (cost > 0 && cost > h->spare_words) ||
	    predicate > h->spare_predicates)
		return false;

	h->spare_words -= cost;
	h->spare_predicates -= predicate;
	place = h->fn->blocks.at[h->open[depth]->entry]->last;
	ir_move_before(insn, place);
	ir_move_before(last, place);
	return true;
}

bool ir_hoist_invariants(struct ir_function *fn)
{
	struct hoister h = { .fn = fn };
	bool moved = false;

	if (!fn->flow->loop_count)
		return false;
	h.open = ir_new(ir_scratch(fn), struct ir_loop *, fn->flow->loop_count);
	h.pressure = ir_block_pressure(fn);
	ir_count_uses(fn);

	ir_for_each_block(block, fn) {
		if (!block->loop)
			continue;
		if (ir_is_header(block)) {
			h.open[block->loop->depth - 1] = block->loop;
			if (!block->loop->parent)
				enter_nest(&h, block->loop);
		}
		for (struct ir_insn *insn = block->first, *next; insn; insn = next) {
			next = ir_next(ir_carry_reader(insn) ?: insn);
			if (ir_is_pure(insn) &&
			    (!ir_carry_in(insn) || ir_carry_in(insn)->kind == IR_IMM))
				moved |= hoist(&h, insn);
		}
	}
	return moved;
}
