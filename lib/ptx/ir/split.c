// SPDX-License-Identifier: MIT
/*
 * Replaces each 64-bit register by two words. Integer arithmetic becomes 32-bit
 * arithmetic, so that folding and dead code removal narrow it where a half is
 * known or unused. What the hardware does in 64 bits gets groups of two.
 */
#include "ir/pass.h"

struct pair {
	struct ir_operand low, high;
};

struct splitter {
	struct ir_function *fn;
	struct ir_builder b;
	uint32_t *low_word;		/* of each 64-bit register; the high one follows */
	ir_operands words;		/* from list_words() */
};

static struct pair halves(const struct splitter *s, struct ir_operand operand)
{
	struct pair pair = { ir_plain(operand), ir_plain(operand) };

	switch (operand.kind) {
	case IR_REG:
		pair.low.reg = s->low_word[operand.reg];
		pair.high.reg = pair.low.reg + 1;
		break;
	case IR_IMM:
		pair.low.imm &= UINT32_MAX;
		pair.high.imm >>= 32;
		break;
	case IR_BANK:
		pair.high.imm += 4;
		break;
	case IR_FRAME:
		pair.high = ir_imm(0);
		break;
	case IR_ADDRESS:
		pair.high.kind = IR_ADDRESS_HIGH;
		if (operand.symbol->function)
			pair.high = ir_imm(0);
		break;
	default:
		break;
	}
	return pair;
}

/* Emits op, and returns its sum as low and its carry as high. */
static struct pair with_carry(struct ir_builder *b, enum ir_op op, enum ir_type type,
			      const struct ir_operand *src, uint32_t srcs)
{
	struct pair result = { ir_reg_new(b->fn, IR_U32), ir_reg_new(b->fn, IR_U32) };

	ir_emit_n(b, op, type, IR_LIST(result.low, result.high), src, srcs);
	return result;
}

static struct pair complement(struct pair x)
{
	return (struct pair){ ir_not(x.low), ir_not(x.high) };
}

static struct pair add(struct ir_builder *b, struct pair x, struct pair y, bool plus_one)
{
	struct pair low = with_carry(b, IR_ADDC, IR_U32, IR_LIST(x.low, y.low, ir_imm(plus_one)));

	return (struct pair){ low.low, ir_value(b, IR_ADDC, IR_U32, x.high, y.high, low.high) };
}

static struct pair split_add(struct splitter *s, const struct ir_insn *insn)
{
	struct pair x = halves(s, insn->src[0]);
	struct pair y = halves(s, insn->src[1]);

	if (insn->src[0].mod)
		return add(&s->b, complement(x), y, true);
	return add(&s->b, x, insn->src[1].mod ? complement(y) : y, insn->src[1].mod);
}

static struct pair widening_multiply(struct splitter *s, const struct ir_insn *insn,
				     enum ir_type type, struct ir_operand x, struct ir_operand y)
{
	struct ir_builder *b = &s->b;
	struct pair addend, low;

	if (insn->op == IR_MUL) {
		low.low = ir_value(b, IR_MUL, type, x, y);
		return (struct pair){ low.low, ir_flagged(b, IR_MUL, type, IR_HI, x, y) };
	}
	addend = halves(s, insn->src[2]);
	low = with_carry(b, IR_MADC, type, IR_LIST(x, y, addend.low, ir_imm(0)));
	return (struct pair){
		low.low, ir_flagged(b, IR_MADC, type, IR_HI, x, y, addend.high, low.high),
	};
}

static struct pair split_multiply(struct splitter *s, const struct ir_insn *insn)
{
	struct pair x, y, product;

	if (insn->flags & IR_WIDE)
		return widening_multiply(s, insn, insn->type, insn->src[0], insn->src[1]);

	x = halves(s, insn->src[0]);
	y = halves(s, insn->src[1]);
	product = widening_multiply(s, insn, IR_U32, x.low, y.low);
	product.high = ir_value(&s->b, IR_MAD, IR_U32, x.low, y.high, product.high);
	product.high = ir_value(&s->b, IR_MAD, IR_U32, x.high, y.low, product.high);
	return product;
}

/*
 * Bits move from the word `from` towards the word `into`. An amount that comes
 * out negative is a large unsigned one, and shifts everything out.
 */
static struct pair split_shift(struct splitter *s, const struct ir_insn *insn)
{
	struct ir_builder *b = &s->b;
	struct pair x = halves(s, insn->src[0]);
	bool left = insn->op == IR_SHL;
	enum ir_type type = !left && ir_is_signed(insn->type) ? IR_S32 : IR_U32;
	struct ir_operand from = left ? x.low : x.high;
	struct ir_operand into = left ? x.high : x.low;
	struct ir_operand amount = insn->src[1];
	struct ir_operand rest = ir_value(b, IR_SUB, IR_U32, ir_imm(32), amount);
	struct ir_operand excess = ir_value(b, IR_SUB, IR_U32, amount, ir_imm(32));
	struct ir_operand kept = ir_value(b, insn->op, IR_U32, into, amount);
	struct ir_operand crossed = ir_value(b, left ? IR_SHR : IR_SHL, IR_U32, from, rest);
	struct ir_operand far = ir_value(b, insn->op, type, from, excess);

	into = ir_value(b, IR_ADD, IR_U32, kept, crossed);
	if (type == IR_S32)
		into = ir_value(b, IR_SEL, IR_U32, into, far,
				ir_compare(b, IR_LT, IR_U32, amount, ir_imm(32)));
	else
		into = ir_value(b, IR_OR, IR_U32, into, far);
	from = ir_value(b, insn->op, type, from, amount);
	return left ? (struct pair){ from, into } : (struct pair){ into, from };
}

/* LT or GE. */
static struct ir_operand compare_order(struct ir_builder *b, enum ir_cond cond, enum ir_type type,
				       struct pair x, struct pair y)
{
	struct pair low = with_carry(b, IR_ADDC, IR_U32, IR_LIST(x.low, ir_not(y.low), ir_imm(1)));
	struct ir_operand result = ir_value(b, IR_SETP_CARRY, ir_is_signed(type) ? IR_S32 : IR_U32,
					    x.high, y.high, low.high);

	b->last->cond = cond;
	return result;
}

static struct ir_operand split_compare(struct splitter *s, const struct ir_insn *insn)
{
	struct ir_builder *b = &s->b;
	struct pair x = halves(s, insn->src[0]);
	struct pair y = halves(s, insn->src[1]);
	enum ir_cond cond = insn->cond & IR_NUM;
	struct ir_operand low;

	switch (cond) {
	case IR_EQ:
	case IR_NE:
		low = ir_compare(b, cond, IR_U32, x.low, y.low);
		return ir_value(b, cond == IR_EQ ? IR_AND : IR_OR, IR_PRED,
				ir_compare(b, cond, IR_U32, x.high, y.high), low);
	case IR_LT:
	case IR_GE:
		return compare_order(b, cond, insn->type, x, y);
	case IR_GT:
	case IR_LE:
		return compare_order(b, ir_cond_swapped(cond), insn->type, y, x);
	default:
		return ir_imm(cond == IR_NUM);
	}
}

static struct pair select_pair(struct ir_builder *b, struct pair x, struct pair y,
			       struct ir_operand first)
{
	struct ir_operand low = ir_value(b, IR_SEL, IR_U32, x.low, y.low, first);

	return (struct pair){ low, ir_value(b, IR_SEL, IR_U32, x.high, y.high, first) };
}

static struct pair split_extreme(struct splitter *s, const struct ir_insn *insn)
{
	struct pair x = halves(s, insn->src[0]);
	struct pair y = halves(s, insn->src[1]);
	enum ir_cond cond = insn->op == IR_MIN ? IR_LT : IR_GE;

	return select_pair(&s->b, x, y, compare_order(&s->b, cond, insn->type, x, y));
}

static struct pair split_abs(struct splitter *s, const struct ir_insn *insn)
{
	struct pair x = halves(s, insn->src[0]);
	struct pair negated = add(&s->b, complement(x), halves(s, ir_imm(0)), true);

	return select_pair(&s->b, negated, x, ir_compare(&s->b, IR_LT, IR_S32, x.high, ir_imm(0)));
}

static struct pair split_logic(struct splitter *s, const struct ir_insn *insn)
{
	struct pair x = halves(s, insn->src[0]);
	struct pair y = halves(s, insn->src[1]);
	struct ir_operand low = ir_value(&s->b, insn->op, IR_U32, x.low, y.low);

	return (struct pair){ low, ir_value(&s->b, insn->op, IR_U32, x.high, y.high) };
}

static struct pair split_extension(struct splitter *s, const struct ir_insn *insn)
{
	struct pair result = { insn->src[0], ir_imm(0) };

	if (insn->from == IR_S32)
		result.high = ir_value(&s->b, IR_SHR, IR_S32, result.low, ir_imm(31));
	return result;
}

static struct pair split_value(struct splitter *s, const struct ir_insn *insn)
{
	switch (insn->op) {
	case IR_MOV:
		return halves(s, insn->src[0]);
	case IR_PACK:
		return (struct pair){ insn->src[0], insn->src[1] };
	case IR_SEL:
		return select_pair(&s->b, halves(s, insn->src[0]), halves(s, insn->src[1]),
				   insn->src[2]);
	case IR_ADD:
		return split_add(s, insn);
	case IR_MUL:
	case IR_MAD:
		return split_multiply(s, insn);
	case IR_SHL:
	case IR_SHR:
		return split_shift(s, insn);
	case IR_MIN:
	case IR_MAX:
		return split_extreme(s, insn);
	case IR_ABS:
		return split_abs(s, insn);
	case IR_CVT:
		return split_extension(s, insn);
	case IR_AND:
	case IR_OR:
	case IR_XOR:
		return split_logic(s, insn);
	default:
		ir_fail(s->fn->module->ctx, IR_INTERNAL, "line %u: internal error: no 64-bit %s",
			insn->line, ir_op_name(insn->op));
	}
}

static void split_phi(struct splitter *s, const struct ir_insn *phi)
{
	struct pair def = halves(s, phi->def[0]);
	struct ir_insn *low = ir_emit_n(&s->b, IR_PHI, IR_U32, &def.low, 1, NULL, phi->srcs);
	struct ir_insn *high = ir_emit_n(&s->b, IR_PHI, IR_U32, &def.high, 1, NULL, phi->srcs);

	for (uint32_t i = 0; i < phi->srcs; i++) {
		struct pair src = halves(s, phi->src[i]);

		low->src[i] = src.low;
		high->src[i] = src.high;
	}
}

static bool moves_data(const struct ir_insn *insn)
{
	return insn->op == IR_LOAD || insn->op == IR_STORE ||
	       insn->op == IR_SURF_LOAD || insn->op == IR_SURF_STORE;
}

/* Returns their number. */
static uint32_t list_words(struct splitter *s, const struct ir_insn *insn, bool results)
{
	const struct ir_operand *list = results ? insn->def : insn->src;
	uint32_t count = results ? insn->defs : insn->srcs;

	s->words.count = 0;
	for (uint32_t i = 0; i < count; i++) {
		struct pair pair;

		if (ir_type_bits(results ? ir_def_type(insn, i) : ir_src_type(insn, i)) != 64) {
			ir_push(ir_scratch(s->fn), &s->words, list[i]);
			continue;
		}
		pair = halves(s, list[i]);
		pair.low.mod = list[i].mod;
		/* Data stays loose, since the unused part of a load may yet be dropped. */
		if (!moves_data(insn) || (!results && !i))
			pair.low.group = 2;
		ir_push(ir_scratch(s->fn), &s->words, pair.low);
		ir_push(ir_scratch(s->fn), &s->words, pair.high);
	}
	return s->words.count;
}

static void form_groups(struct splitter *s, struct ir_insn *insn)
{
	if (list_words(s, insn, false) != insn->srcs)
		ir_rewrite_n(s->fn, insn, insn->op, s->words.at, s->words.count);
	if (list_words(s, insn, true) != insn->defs)
		insn = ir_set_results(s->fn, insn, s->words.at, s->words.count);
	if (moves_data(insn) && ir_type_bits(insn->type) == 64)
		insn->type = IR_U32;
}

/* Whether it computes a 64-bit value in a way that 32-bit instructions can. */
static bool is_expanded(const struct ir_insn *insn)
{
	if (!ir_is_pure(insn) || insn->op == IR_LOAD || ir_type_bits(ir_def_type(insn, 0)) != 64)
		return false;
	if (insn->op == IR_MOV || insn->op == IR_SEL || insn->op == IR_PACK)
		return true;
	return !ir_is_float(insn->type) && !(insn->op == IR_CVT && ir_is_float(insn->from));
}

static void split_insn(struct splitter *s, struct ir_insn *insn)
{
	struct ir_builder *b = &s->b;

	*b = ir_before(s->fn, insn);
	if (insn->op == IR_PHI && insn->type == IR_U64) {
		split_phi(s, insn);
	} else if (insn->op == IR_LOW || insn->op == IR_HIGH) {
		struct pair x = halves(s, insn->src[0]);

		ir_copy(b, insn->def[0], insn->op == IR_LOW ? x.low : x.high);
	} else if (insn->op == IR_SETP && (insn->type == IR_U64 || insn->type == IR_S64)) {
		ir_copy(b, insn->def[0], split_compare(s, insn));
	} else if (is_expanded(insn)) {
		struct pair def = halves(s, insn->def[0]);
		struct pair value = split_value(s, insn);

		ir_copy(b, def.low, value.low);
		ir_copy(b, def.high, value.high);
	} else {
		form_groups(s, insn);
		return;
	}
	ir_remove(insn);
}

void ir_split_wide(struct ir_function *fn)
{
	uint32_t count = fn->regs.count;
	struct splitter s = { .fn = fn, .low_word = ir_new(ir_scratch(fn), uint32_t, count) };

	for (uint32_t i = 0; i < count; i++) {
		if (fn->regs.at[i].class != IR_CLASS_64)
			continue;
		s.low_word[i] = ir_reg_new(fn, IR_U32).reg;
		ir_reg_new(fn, IR_U32);
	}
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			split_insn(&s, insn);
	}
	fn->form = IR_FORM_WORDS;
}
