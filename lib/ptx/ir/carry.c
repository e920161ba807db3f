// SPDX-License-Identifier: MIT
/*
 * One flag holds carries. A carry stays in it from its producer to a reader in
 * the same block, unless another comes between; otherwise it goes through a word.
 */
#include "ir/pass.h"

/* A word of 1 carries into 0xffffffff, and so does zero minus zero. */
static void set_flag(struct ir_function *fn, struct ir_insn *before, struct ir_operand carry)
{
	struct ir_builder b = ir_before(fn, before);

	if (carry.kind == IR_REG)
		ir_emit(&b, IR_ADD, IR_U32, ir_none(), carry, ir_imm(UINT32_MAX));
	else
		ir_emit(&b, carry.imm ? IR_SUB : IR_ADD, IR_U32, ir_none(), ir_imm(0), ir_imm(0));
	b.last->flags = IR_CARRY_OUT;
}

static void note_read(bool *in_word, const struct ir_operand *source)
{
	if (source->kind == IR_REG)
		in_word[source->reg] = true;
}

/* The negation bit complements, and adds one as well unless the flag is read. */
static void read_carry(struct ir_function *fn, struct ir_insn *insn, struct ir_operand *flag,
		       bool *in_word)
{
	struct ir_operand carry = *ir_carry_in(insn);
	bool complements = insn->op == IR_ADDC && (insn->src[0].mod || insn->src[1].mod);

	if (insn->op == IR_SETP_CARRY || !ir_is_imm(carry, complements)) {
		insn->flags |= IR_CARRY_IN;
		if (carry.kind != IR_REG || !ir_same_operand(carry, *flag)) {
			set_flag(fn, insn, carry);
			note_read(in_word, &carry);
			*flag = ir_none();
		}
	}

	insn->srcs--;
	if (insn->op == IR_ADDC) {
		insn->op = IR_ADD;
		ir_for_each_src(src, insn)
			src->mod = src->mod ? IR_MOD_NEG : 0;
	} else {
		insn->op = insn->op == IR_MADC ? IR_MAD : IR_SETP;
	}
}

void ir_assign_carries(struct ir_function *fn)
{
	bool *in_word = ir_new(ir_scratch(fn), bool, fn->regs.count);
	ir_insns producers = {};

	ir_for_each_block(block, fn) {
		struct ir_operand flag = ir_none();

		ir_for_each_insn(insn, block) {
			const struct ir_operand *out = ir_carry_out(insn);

			if (ir_carry_in(insn))
				read_carry(fn, insn, &flag, in_word);
			ir_for_each_src(src, insn)
				note_read(in_word, src);
			if (out) {
				flag = *out;
				insn->flags |= IR_CARRY_OUT;
				ir_push(ir_scratch(fn), &producers, insn);
			} else if (insn->op == IR_CALL) {
				flag = ir_none();
			} else if (insn->op == IR_ADD || insn->op == IR_MAD ||
				   insn->op == IR_SHLADD) {
				insn->defs = ir_words(insn->def);
			}
		}
	}

	for (uint32_t i = 0; i < producers.count; i++) {
		struct ir_insn *insn = producers.at[i];
		struct ir_operand carry = insn->def[--insn->defs];
		struct ir_builder b = ir_after(fn, insn);

		if (!in_word[carry.reg])
			continue;
		ir_emit(&b, IR_ADD, IR_U32, carry, ir_imm(0), ir_imm(0));
		b.last->flags = IR_CARRY_IN;
	}
}
