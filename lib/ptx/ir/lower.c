// SPDX-License-Identifier: MIT
/* Rewrites the builder's conveniences as the few forms that later passes know. */
#include "ir/pass.h"

/* Extends the low bits of a word to all of it. */
static struct ir_operand extend(struct ir_builder *b, enum ir_type type, struct ir_operand x)
{
	unsigned int bits = ir_type_bits(type);

	if (bits >= 32)
		return x;
	if (ir_is_signed(type))
		return ir_value(b, IR_BFE, IR_S32, x, ir_imm(bits << 8));
	return ir_value(b, IR_AND, IR_U32, x, ir_imm(ir_type_mask(type)));
}

static struct ir_operand clamp(struct ir_builder *b, enum ir_type to, enum ir_type from,
			       struct ir_operand x)
{
	uint64_t greatest = ir_type_mask(to) >> ir_is_signed(to);

	if (!ir_is_signed(from))
		return ir_value(b, IR_MIN, IR_U32, x, ir_imm(greatest));
	x = ir_value(b, IR_MAX, IR_S32, x, ir_imm(ir_is_signed(to) ? ~greatest : 0));
	if (ir_type_bits(to) == 32)
		return x;
	return ir_value(b, IR_MIN, IR_S32, x, ir_imm(greatest));
}

/* Of integer conversions only those from 32 to 64 bits remain. */
static struct ir_operand convert_integer(struct ir_builder *b, const struct ir_insn *insn)
{
	unsigned int to_bits = ir_type_bits(insn->type);
	unsigned int from_bits = ir_type_bits(insn->from);
	struct ir_operand x = insn->src[0];

	if (from_bits == 64 && to_bits == 64)
		return x;
	if (from_bits == 64)
		x = ir_value(b, IR_LOW, IR_U32, x);
	if (insn->flags & IR_SAT)
		return clamp(b, insn->type, insn->from, extend(b, insn->from, x));
	if (from_bits < to_bits)
		x = extend(b, insn->from, x);
	if (to_bits == 64)
		return ir_convert(b, IR_U64, ir_is_signed(insn->from) ? IR_S32 : IR_U32, 0, 0, x);
	return extend(b, insn->type, x);
}

static void lower_convert(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand result = insn->def[0];
	struct ir_builder b = ir_after(fn, insn);

	if (ir_is_float(insn->type))
		return;
	if (!ir_is_float(insn->from)) {
		ir_copy(&b, result, convert_integer(&b, insn));
		ir_remove(insn);
	} else if (ir_type_bits(insn->type) < 32) {
		/* What the hardware leaves above a narrow result is not known. */
		ir_copy(&b, result, extend(&b, insn->type, result));
	}
}

static void lower_predicate_select(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(fn, insn);
	struct ir_operand yes = ir_value(&b, IR_AND, IR_PRED, insn->src[0], insn->src[2]);
	struct ir_operand no = ir_value(&b, IR_AND, IR_PRED, insn->src[1], ir_not(insn->src[2]));

	ir_rewrite(fn, insn, IR_OR, yes, no);
}

static void lower_offset(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(fn, insn);

	if (ir_machine(fn)->offset_fits(insn, insn->offset))
		return;
	insn->src[0] = ir_value(&b, IR_ADD, ir_src_type(insn, 0), insn->src[0],
				ir_imm((int64_t)insn->offset));
	insn->offset = 0;
}

static void lower_sfu(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(fn, insn);

	if (insn->sub != IR_SIN && insn->sub != IR_COS && insn->sub != IR_EX2)
		return;
	insn->src[0] = ir_value(&b, IR_RANGE, IR_F32, insn->src[0]);
	b.last->sub = insn->sub == IR_EX2 ? IR_EX2 : IR_SIN;
}

static bool passes_arguments(const struct ir_insn *insn)
{
	return insn->op == IR_CALL || insn->op == IR_PARAMS || insn->op == IR_RETURN;
}

static void lower_insn(struct ir_function *fn, struct ir_insn *insn)
{
	struct ir_operand *src = insn->src;

	if (ir_is_pure(insn) && insn->defs == 1 && insn->def[0].kind == IR_NONE)
		ir_remove(insn);
	else if (ir_is_access(insn))
		lower_offset(fn, insn);
	else if (passes_arguments(insn) && ir_machine(fn)->has_calls)
		ir_machine(fn)->lower_call(fn, insn);
	else if (insn->op == IR_CVT)
		lower_convert(fn, insn);
	else if (insn->op == IR_SFU)
		lower_sfu(fn, insn);
	else if (insn->op == IR_SEL && insn->type == IR_PRED)
		lower_predicate_select(fn, insn);
	else if (insn->op == IR_SEL || insn->op == IR_MOV)
		insn->type = ir_class_type(ir_type_class(insn->type));
	else if (insn->op == IR_BARRIER && insn->srcs < 3)
		ir_rewrite(fn, insn, IR_BARRIER, src[0], insn->srcs > 1 ? src[1] : ir_imm(0),
			   ir_imm(1));
}

void ir_lower(struct ir_function *fn)
{
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			lower_insn(fn, insn);
	}
}
