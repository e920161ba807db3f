// SPDX-License-Identifier: MIT
/*
 * No instruction combines or copies the flags that hold predicates. So each predicate gets a
 * twin, a word of all ones or zero, and logic and phis work on those. Whichever of the two
 * nothing reads is left for the removal of dead code.
 */
#include "nv50/nv50.h"

struct masker {
	struct ir_function *fn;
	uint32_t *twins;		/* by register, plus 1 */
};

static struct ir_operand mask_of(struct masker *m, struct ir_operand predicate)
{
	if (predicate.kind == IR_IMM)
		return ir_imm(ir_apply_modifiers(predicate, IR_PRED).imm ? UINT32_MAX : 0);
	if (predicate.kind != IR_REG)
		return ir_none();
	if (!m->twins[predicate.reg])
		m->twins[predicate.reg] = ir_reg_new(m->fn, IR_U32).reg + 1;
	predicate.reg = m->twins[predicate.reg] - 1;
	return predicate;
}

static void combine(struct masker *m, struct ir_builder *b, struct ir_operand result, enum ir_op op,
		    struct ir_operand x, struct ir_operand y)
{
	ir_emit(b, op, IR_U32, mask_of(m, result), x, y);
	ir_emit(b, IR_TEST, IR_U32, result, x, y)->sub = op - IR_AND;
}

static void mask_phi(struct masker *m, struct ir_insn *phi, struct ir_insn *body)
{
	struct ir_operand result = phi->def[0];
	struct ir_builder b;

	for (uint32_t i = 0; i < phi->srcs; i++) {
		struct ir_operand mask = mask_of(m, phi->src[i]);

		b = ir_before(m->fn, phi->block->preds.at[i]->last);
		phi->src[i] = mask.mod ? word_op(&b, IR_NOT, ir_plain(mask)) : mask;
	}
	phi->type = IR_U32;
	phi->def[0] = mask_of(m, result);
	m->fn->regs.at[phi->def->reg].def = phi;
	b = ir_before(m->fn, body);
	ir_emit(&b, IR_TEST, IR_U32, result, phi->def[0], ir_imm(0))->sub = IR_COMBINE_OR;
}

static void mask_compare(struct masker *m, struct ir_builder *b, struct ir_insn *insn)
{
	const struct ir_operand *other = ir_src(insn, 2);
	struct ir_operand result = insn->def[0];
	struct ir_operand mask = other ? ir_reg_new(m->fn, IR_U32) : mask_of(m, result);
	struct ir_insn *twin = ir_clone_into(b, insn, &mask, 1);

	twin->op = IR_SET;
	twin->sub = 0;
	twin->srcs -= !!other;
	if (other) {
		combine(m, b, result, IR_AND + insn->sub, mask, mask_of(m, *other));
		ir_remove(insn);
	}
}

static void mask_insn(struct masker *m, struct ir_insn *insn)
{
	struct ir_operand result = insn->def[insn->defs - 1];
	struct ir_builder b = ir_before(m->fn, insn);
	struct ir_operand first, second;

	if (insn->op == IR_SETP) {
		mask_compare(m, &b, insn);
	} else if (insn->op == IR_VOTE || insn->op == IR_LOAD_LOCK) {
		b = ir_after(m->fn, insn);
		ir_emit(&b, IR_SEL, IR_U32, mask_of(m, result), ir_imm(UINT32_MAX), ir_imm(0),
			result);
	} else {
		first = mask_of(m, insn->src[0]);
		second = insn->op == IR_MOV ? ir_imm(0) : mask_of(m, insn->src[1]);
		combine(m, &b, result, insn->op == IR_MOV ? IR_OR : insn->op, first, second);
		ir_remove(insn);
	}
}

static bool makes_predicate(const struct ir_function *fn, const struct ir_insn *insn)
{
	return insn->defs && ir_class_of(fn, insn->def[insn->defs - 1]) == IR_CLASS_PRED;
}

void nv50_make_masks(struct ir_function *fn)
{
	struct masker m = { fn, ir_new(ir_scratch(fn), uint32_t, fn->regs.count) };

	ir_for_each_block(block, fn) {
		struct ir_insn *body = block->first;

		while (body->op == IR_PHI)
			body = body->next;
		ir_for_each_phi(phi, block) {
			if (makes_predicate(fn, phi))
				mask_phi(&m, phi, body);
		}
		ir_for_each_insn(insn, block) {
			if (insn->op != IR_TEST && makes_predicate(fn, insn))
				mask_insn(&m, insn);
		}
	}
}
