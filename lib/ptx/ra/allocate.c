// SPDX-License-Identifier: MIT
/*
 * Allocates the predicates, then the words. Spilling brings the number of live
 * registers down to what there is. Alignment and holes can still keep them from
 * fitting; each further attempt then spills more or ties less together, and in
 * the last every register lives for one instruction, which always fits.
 */
#include "ra/ra.h"

static const struct attempt {
	uint32_t fewer;			/* live registers than in the attempt before */
	enum ra_slack slack;
} attempts[] = {
	{ 0, RA_TIGHT },
	{ 0, RA_LOOSE_SPILLS },
	{ 1, RA_LOOSE_SPILLS },
	{ 1, RA_LOOSE_QUADS },
	{ 2, RA_LOOSE_QUADS },
	{ 3, RA_LOOSE_QUADS },
	{ 0, RA_LOOSE_PAIRS },
	{ 4, RA_LOOSE_PAIRS },
	{ 8, RA_NO_BUNDLED_MOVES },
	{ 16, RA_NO_BUNDLED_MOVES },
	{ UINT32_MAX, RA_NO_BUNDLED_MOVES },
};

static struct ra_file file_of(const struct ir_function *fn, enum ir_class class)
{
	const struct ir_machine *machine = ir_machine(fn);

	if (class == IR_CLASS_PRED)
		return (struct ra_file){ (1ull << fn->module->target->predicates) - 1, UINT64_MAX };
	return (struct ra_file){
		((1ull << fn->register_limit) - 1) & ~machine->reserved, machine->scratch,
	};
}

static uint32_t peak_of(const struct ra_liveness *live, const uint32_t *pressure)
{
	uint32_t peak = 0;

	for (uint32_t position = 0; position < live->positions; position++)
		peak = ir_max(peak, pressure[position]);
	return peak;
}

static void allocate_class(struct ir_function *fn, enum ir_class class)
{
	struct ra_file file = file_of(fn, class);
	uint32_t limit = __builtin_popcountll(file.usable);
	const struct attempt *attempt = attempts;

	for (;;) {
		struct ra_liveness live = { .fn = fn, .class = class };
		ra_bundles bundles;
		uint32_t *pressure;
		uint32_t peak;
		bool stale;

		ir_arena_reset(ir_scratch(fn));
		ra_find_liveness(&live);
		pressure = ra_pressure(&live, &file);
		peak = peak_of(&live, pressure);
		stale = (peak > limit && ra_spill(&live, pressure, limit)) ||
			(peak && !ra_bundle(&bundles, &live, attempt->slack));
		ir_arena_reset(&live.details);
		if (stale)
			continue;
		if (!peak || ra_assign(&bundles, &live, &file))
			return;

		if (++attempt == attempts + IR_COUNT(attempts))
			ir_fail(fn->module->ctx, IR_INTERNAL,
				"internal error: %s does not fit in %u registers",
				fn->symbol->name, fn->register_limit);
		limit = ir_min(limit, peak);
		limit -= ir_min(limit, attempt->fewer);
	}
}

/* Keeps one operand of each group, with both words of an immediate. */
static uint32_t rewrite_operands(const struct ir_function *fn, struct ir_operand *list,
				 uint32_t count)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < count; kept++) {
		struct ir_operand operand = list[i];

		if (operand.kind == IR_REG) {
			const struct ir_reg *reg = &fn->regs.at[operand.reg];

			operand.reg = reg->assigned;
			if (reg->class == IR_CLASS_PRED)
				operand.reg += IR_FIRST_PREDICATE;
		} else if (operand.kind == IR_IMM && operand.group == 2) {
			operand.imm |= list[i + 1].imm << 32;
		}
		i += ir_words(&operand);
		list[kept] = operand;
	}
	return kept;
}

static bool does_nothing(const struct ir_insn *insn)
{
	return insn->op == IR_MOV &&
	       (insn->src->kind == IR_NONE || ir_same_operand(insn->def[0], insn->src[0]));
}

void ir_allocate_registers(struct ir_function *fn)
{
	ra_remove_phis(fn);
	allocate_class(fn, IR_CLASS_PRED);
	allocate_class(fn, IR_CLASS_32);

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			insn->defs = rewrite_operands(fn, insn->def, insn->defs);
			insn->srcs = rewrite_operands(fn, insn->src, insn->srcs);
			if (does_nothing(insn))
				ir_remove(insn);
		}
	}

	fn->regs.count = 0;
	for (uint32_t i = 0; i < IR_FIRST_PREDICATE + fn->module->target->predicates; i++)
		ir_reg_of_class(fn, i < IR_FIRST_PREDICATE ? IR_CLASS_32 : IR_CLASS_PRED);
	fn->form = IR_FORM_ALLOCATED;
}
