// SPDX-License-Identifier: MIT
/*
 * Removes what no effect depends on, cycles of phis included, and drops unused
 * results. One walk backwards settles all but what a phi reads round a cycle.
 */
#include "ir/pass.h"

enum state { UNUSED, PASSED_OVER, USED };

/* An instruction with a result that nothing had read when the walk came by. */
struct doubt {
	struct ir_insn *insn;
	uint32_t reg;			/* its only result, or IR_NO_INDEX */
};

typedef IR_VECTOR(struct doubt) doubt_list;

struct marker {
	struct ir_function *fn;
	uint8_t *regs;			/* enum state */
	ir_insns revived;
	doubt_list doubts;
};

static uint32_t used_results(const struct marker *m, const struct ir_insn *insn)
{
	uint32_t count = 0;

	ir_for_each_def(def, insn)
		count += def->kind == IR_REG && m->regs[def->reg] == USED;
	return count;
}

static void use_sources(struct marker *m, const struct ir_insn *insn)
{
	ir_for_each_src(src, insn) {
		if (src->kind != IR_REG)
			continue;
		if (m->regs[src->reg] == PASSED_OVER)
			ir_push(ir_scratch(m->fn), &m->revived, m->fn->regs.at[src->reg].def);
		m->regs[src->reg] = USED;
	}
}

static void visit(struct marker *m, struct ir_insn *insn)
{
	uint32_t used = used_results(m, insn);

	m->fn->kept++;
	if (used < insn->defs) {
		bool single = insn->defs == 1 && insn->def->kind == IR_REG;

		ir_push(ir_scratch(m->fn), &m->doubts,
			{ insn, single ? insn->def->reg : IR_NO_INDEX });
	}
	if (used || ir_has_effect(insn)) {
		use_sources(m, insn);
		return;
	}
	ir_for_each_def(def, insn) {
		if (def->kind == IR_REG)
			m->regs[def->reg] = PASSED_OVER;
	}
}

static void settle(struct marker *m, struct ir_insn *insn)
{
	if (!used_results(m, insn) && !ir_has_effect(insn)) {
		ir_remove(insn);
		m->fn->kept--;
		return;
	}
	/* A group is written whole. */
	ir_for_each_def(def, insn) {
		if (def->kind == IR_REG && m->regs[def->reg] != USED && !insn->def[0].group)
			*def = ir_none();
	}
}

void ir_remove_dead_code(struct ir_function *fn)
{
	struct marker m = { .fn = fn, .regs = ir_new(ir_scratch(fn), uint8_t, fn->regs.count) };

	fn->kept = 0;
	for (uint32_t i = fn->blocks.count; i--;) {
		for (struct ir_insn *insn = ir_step_back(fn, i)->last; insn; insn = ir_prev(insn))
			visit(&m, insn);
		/* At once, or all that feeds a cycle would be passed over too. */
		while (m.revived.count)
			use_sources(&m, m.revived.at[--m.revived.count]);
	}
	for (uint32_t i = 0; i < m.doubts.count; i++) {
		struct doubt doubt = m.doubts.at[i];

		if (doubt.reg == IR_NO_INDEX || m.regs[doubt.reg] != USED)
			settle(&m, doubt.insn);
	}
}
