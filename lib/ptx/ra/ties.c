// SPDX-License-Identifier: MIT
/* Lists the registers that must lie side by side, and those that would like to be one. */
#include "ra/ra.h"

/* The register that an instruction would like its result to be in, or NULL. */
static const struct ir_operand *partner_of(const struct ra_liveness *live,
					   const struct ir_insn *insn)
{
	if (insn->op == IR_MOV && ra_is_of_class(live, insn->src) && !insn->src->mod)
		return insn->src;
	return (insn->flags & IR_UPDATES) && ra_is_of_class(live, insn->def) ? &insn->src[1] : NULL;
}

static void note_groups(struct ra_liveness *live, struct ir_insn *insn, bool results)
{
	const struct ir_operand *list = results ? insn->def : insn->src;
	uint32_t count = results ? insn->defs : insn->srcs;

	for (uint32_t i = 0; i < count; i++) {
		struct ra_tie tie;

		if (list[i].group < 2 || !ra_is_of_class(live, &list[i]))
			continue;
		tie = (struct ra_tie){
			.insn = insn, .depth = ir_loop_depth(insn->block),
			.count = list[i].group, .first = i, .result = results,
		};
		for (uint32_t word = 0; word < tie.count; word++)
			tie.regs[word] = list[i + word].reg;
		ir_push(&live->details, &live->groups, tie);
	}
}

void ra_note_ties(struct ra_liveness *live, struct ir_insn *insn)
{
	const struct ir_operand *partner = partner_of(live, insn);

	if (partner)
		ir_push(&live->details, &live->moves, {
			.regs = { insn->def->reg, partner->reg }, .depth = ir_loop_depth(insn->block),
		});
	note_groups(live, insn, false);
	note_groups(live, insn, true);
}
