// SPDX-License-Identifier: MIT
/* Replaces registers by other operands as a pass walks over their uses. */
#include "ir/pass.h"

void ir_forwarding_init(struct ir_forwarding *forwarding, struct ir_function *fn)
{
	*forwarding = (struct ir_forwarding){ .fn = fn };
}

/* An entry's group says that it is in use, since IR_NONE is a replacement like any other. */
void ir_forward(struct ir_forwarding *forwarding, uint32_t reg, struct ir_operand to)
{
	struct ir_function *fn = forwarding->fn;

	if (!forwarding->to) {
		forwarding->count = fn->regs.count;
		forwarding->to = ir_new(ir_scratch(fn), struct ir_operand, fn->regs.count);
	}
	to.group = 1;
	forwarding->to[reg] = to;
}

static bool is_replaced(const struct ir_forwarding *forwarding, uint32_t reg)
{
	return reg < forwarding->count && forwarding->to[reg].group;
}

static void replace_sources(const struct ir_forwarding *forwarding, struct ir_insn *insn)
{
	ir_for_each_src(src, insn) {
		while (src->kind == IR_REG && is_replaced(forwarding, src->reg)) {
			struct ir_operand to = forwarding->to[src->reg];

			/* Only predicates are forwarded with a modifier, and it is NOT. */
			to.mod ^= src->mod;
			to.group = src->group;
			*src = to;
		}
	}
}

void ir_forward_sources(struct ir_forwarding *forwarding, struct ir_insn *insn)
{
	replace_sources(forwarding, insn);
	if (insn->op != IR_PHI)
		return;
	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG)
			ir_push(ir_scratch(forwarding->fn), &forwarding->reads, { insn, src->reg });
	}
}

void ir_forward_phis(const struct ir_forwarding *forwarding)
{
	const struct ir_insn *done = NULL;

	for (uint32_t i = 0; forwarding->to && i < forwarding->reads.count; i++) {
		struct ir_early_read read = forwarding->reads.at[i];

		if (read.phi != done && is_replaced(forwarding, read.reg)) {
			replace_sources(forwarding, read.phi);
			done = read.phi;
		}
	}
}
