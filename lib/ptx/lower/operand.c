// SPDX-License-Identifier: MIT
/* Reading and writing operands, with PTX's rules on which types go together. */
#include <string.h>

#include "lower/lower.h"

enum ir_type type_to_ir(struct ptx_type type)
{
	bool wide = type.bits == 64;

	switch (type.kind) {
	case 'p':
		return IR_PRED;
	case 's':
		return wide ? IR_S64 : IR_S32;
	case 'f':
		if (type.bits > 16)
			return wide ? IR_F64 : IR_F32;
		return IR_U32;
	default:
		return wide ? IR_U64 : IR_U32;
	}
}

struct ir_operand extend(struct ir_builder *b, struct ptx_type type, struct ir_operand value)
{
	uint32_t sign = 1u << (type.bits - 1) % 32;

	if (type.bits >= 32 || type.kind == 'p')
		return value;
	if (value.kind == IR_IMM) {
		uint32_t bits = value.imm & ptx_mask(type.bits);

		return ir_imm(type.kind == 's' ? (bits ^ sign) - sign : bits);
	}
	if (type.kind == 's')
		return ir_value(b, IR_BFE, IR_S32, value, bit_field(0, type.bits));
	return ir_value(b, IR_AND, IR_U32, value, ir_imm(ptx_mask(type.bits)));
}

struct ir_operand widen(struct ir_builder *b, struct ptx_type type, struct ir_operand value)
{
	if (type.kind == 's')
		return ir_convert(b, IR_S64, IR_S32, IR_RN, 0, value);
	return ir_convert(b, IR_U64, IR_U32, IR_RN, 0, value);
}

static bool names_register(const struct ptx_operand *operand)
{
	return operand->kind == PTX_NAMED &&
	       (operand->symbol->kind == PTX_REGISTER || operand->symbol->kind == PTX_SPECIAL);
}

unsigned int register_bits(const struct ptx_operand *operand)
{
	return names_register(operand) ? operand->symbol->type.bits : 0;
}

/* A lane that split_vector() chose is in `count`, plus one. */
static unsigned int lane_of(struct ptx_lowering *l, const struct ptx_operand *operand)
{
	static const char names[] = "xyzwrgba";
	const struct ptx_symbol *symbol = operand->symbol;
	const struct ptx_name *selector = operand->selector;
	const char *found;

	if (operand->count)
		return operand->count - 1;
	if (!selector && symbol->lanes > 1)
		lower_error(l, "'%s' is a vector", symbol->name->text);
	if (!selector)
		return 0;
	found = selector->length == 2 ? strchr(names, selector->text[1]) : NULL;
	if (!found || symbol->lanes == 1 || (found - names) % PTX_MAX_LANES >= symbol->lanes)
		lower_error(l, "'%s' has no part %s", symbol->name->text, selector->text);
	return (found - names) % PTX_MAX_LANES;
}

static bool fits(struct ptx_type declared, struct ptx_type type, enum fit fit)
{
	bool both_float = declared.kind == 'f' && type.kind == 'f';

	if (declared.kind == 'p' || type.kind == 'p')
		return declared.kind == type.kind;
	if (declared.kind != 'b' && type.kind != 'b' &&
	    (declared.kind == 'f') != (type.kind == 'f'))
		return false;
	if (declared.bits == type.bits)
		return true;
	return fit != FIT_EXACT && declared.bits > type.bits && !both_float;
}

static void check_fit(struct ptx_lowering *l, const struct ptx_symbol *symbol, struct ptx_type type,
		      enum fit fit)
{
	if (fits(symbol->type, type, fit))
		return;
	if (type.kind == 'p')
		lower_error(l, "'%s' is not a predicate", symbol->name->text);
	if (symbol->type.kind == 'p')
		lower_error(l, "'%s' is a predicate", symbol->name->text);
	lower_error(l, "'%s' is .%c%u, which does not suit .%c%u", symbol->name->text,
		    symbol->type.kind, symbol->type.bits, type.kind, type.bits);
}

static bool is_demoted(const struct ptx_lowering *l, const struct ptx_symbol *symbol,
		       struct ptx_type type)
{
	return l->demoted && type.kind == 'f' && type.bits == 32 &&
	       fits(symbol->type, PTX_TYPE('f', 64), FIT_EXACT);
}

static struct ir_operand resize(struct ir_builder *b, struct ir_operand value, struct ptx_type from,
				unsigned int bits)
{
	if (from.bits == 64 && bits < 64)
		return low_word(b, value);
	return from.bits < 64 && bits == 64 ? widen(b, from, value) : value;
}

/* Their widths changed between versions of PTX, so any integer type may read them. */
static struct ir_operand read_special(struct ptx_lowering *l, const struct ptx_operand *operand,
				      struct ptx_type type)
{
	const struct ptx_symbol *symbol = operand->symbol;
	const struct ptx_special *special = symbol->special;
	unsigned int lane = lane_of(l, operand);

	if (type.kind == 'f' || type.kind == 'p')
		check_fit(l, symbol, type, FIT_EXACT);
	if (lane == 3)
		return ir_imm(0);
	if (special->count)
		lane = symbol->name->number;
	return resize(l->b, special->read(l->b, special->which + lane), symbol->type, type.bits);
}

static struct ir_operand read_register(struct ptx_lowering *l, const struct ptx_operand *operand,
				       struct ptx_type type, enum fit fit)
{
	const struct ptx_symbol *symbol = operand->symbol;

	if (symbol->kind == PTX_SPECIAL)
		return read_special(l, operand, type);
	if (is_demoted(l, symbol, type))
		return narrow_double(l, symbol->values[lane_of(l, operand)]);
	check_fit(l, symbol, type, fit);
	return resize(l->b, symbol->values[lane_of(l, operand)], symbol->type, type.bits);
}

struct ir_operand read_operand(struct ptx_lowering *l, const struct ptx_operand *operand,
			       struct ptx_type type, enum fit fit)
{
	bool integer = type.kind != 'f' && type.kind != 'p';
	struct ir_operand value;
	uint64_t bits;

	if (ptx_is_constant(operand)) {
		if (!ptx_constant_bits(operand, ptx_stored_type(l->m, type), &bits))
			lower_error(l, "a floating-point constant does not suit this operand");
		return ir_imm(bits);
	}
	if (operand->kind == PTX_NAMED && !names_register(operand)) {
		if (!integer)
			lower_error(l, "'%s' is not a register", operand->symbol->name->text);
		return read_location(l, operand, type.bits);
	}
	if (operand->kind != PTX_NAMED)
		lower_error(l, "expected a register or a constant");
	if (operand->negated || (operand->inverted && type.kind != 'p') ||
	    (operand->value && !integer))
		lower_error(l, "an operator cannot be applied to '%s'",
			    operand->symbol->name->text);

	value = read_register(l, operand, type, fit);
	if (operand->value)
		return ir_value(l->b, IR_ADD, type_to_ir(type), value, ir_imm(operand->value));
	return operand->inverted ? ir_not(value) : value;
}

/* The result of the latest instruction that is this temporary, if it may go elsewhere. */
static struct ir_operand *result_for(const struct ptx_lowering *l, struct ir_operand value)
{
	struct ir_insn *last = l->b->last;
	uint32_t i;

	if (value.kind != IR_REG || value.mod || value.reg < l->first_temporary || !last ||
	    (last->defs != 1 && last->op != IR_PARAMS))
		return NULL;
	/* Parameters have consecutive registers, and go to their places in order. */
	i = last->defs - 1 - (last->def[last->defs - 1].reg - value.reg);
	if (i >= last->defs || last->def[i].kind != IR_REG || last->def[i].reg != value.reg)
		return NULL;
	return &last->def[i];
}

static void assign(struct ptx_lowering *l, struct ir_operand variable, enum ir_type type,
		   struct ir_operand value)
{
	struct ir_operand *result = result_for(l, value);

	/* Most results can go straight to their place, which halves the size of the IR. */
	if (result)
		*result = variable;
	else
		ir_emit(l->b, IR_MOV, type, variable, value);
}

void write_operand(struct ptx_lowering *l, const struct ptx_operand *operand, struct ptx_type type,
		   enum fit fit, struct ir_operand value)
{
	const struct ptx_symbol *symbol = operand->symbol;

	if (operand->kind == PTX_SINK)
		return;
	if (operand->kind != PTX_NAMED || symbol->kind != PTX_REGISTER || operand->value ||
	    operand->inverted || operand->negated)
		lower_error(l, "the destination must be a register");
	if (is_demoted(l, symbol, type)) {
		value = widen_single(l, value);
		type.bits = 64;
	}
	check_fit(l, symbol, type, fit);
	if (symbol->type.bits > type.bits && fit != FIT_EXTENDED)
		value = extend(l->b, type, value);
	value = resize(l->b, value, type, symbol->type.bits);
	assign(l, symbol->values[lane_of(l, operand)], type_to_ir(symbol->type), value);
}

unsigned int split_vector(struct ptx_lowering *l, const struct ptx_operand *operand,
			  struct ptx_operand lanes[PTX_MAX_LANES])
{
	if (operand->kind == PTX_VECTOR) {
		memcpy(lanes, operand->items, operand->count * sizeof(*lanes));
		return operand->count;
	}
	lanes[0] = *operand;
	if (!names_register(operand) || operand->selector)
		return 1;
	if (operand->symbol->lanes > 1 && operand->value)
		lower_error(l, "'%s' is a vector", operand->symbol->name->text);
	for (unsigned int i = 0; i < operand->symbol->lanes; i++) {
		lanes[i] = *operand;
		lanes[i].count = i + 1;
	}
	return operand->symbol->lanes;
}

void expect_vector(struct ptx_lowering *l, const struct ptx_operand *operand, unsigned int count,
		   struct ptx_operand lanes[PTX_MAX_LANES])
{
	unsigned int found = split_vector(l, operand, lanes);

	if (found != count)
		lower_error(l, "expected %u element%s, not %u", count, count == 1 ? "" : "s",
			    found);
}
