// SPDX-License-Identifier: MIT
/*
 * Calls. A parameter travels as the 32-bit words of its bytes, or as 64-bit ones
 * if it is aligned to them, whichever space it is declared in. So caller and
 * callee agree as long as their declarations have the same sizes and alignments.
 */
#include "lower/lower.h"

_Static_assert(PTX_MAX_PARAMS_SIZE <= IR_MAX_RESULTS, "each value is at least a byte");

struct values {
	struct ir_operand *at;
	uint32_t count, capacity;
};

static void push(struct ptx_lowering *l, struct values *values, struct ir_operand value)
{
	ir_push(&l->m->locals, values, value);
}

static unsigned int count_words(const struct ptx_symbol *symbol)
{
	if (symbol->kind == PTX_REGISTER)
		return symbol->lanes * (symbol->type.bits == 64 ? 2 : 1);
	return ptx_align(symbol->size, 4) / 4;
}

static bool travels_in_pairs(const struct ptx_symbol *formal)
{
	if (formal->kind == PTX_REGISTER)
		return formal->type.bits == 64;
	return formal->align >= 8 && !(formal->size % 8);
}

static struct address frame_word(const struct ptx_symbol *symbol, unsigned int index)
{
	return (struct address){ .space = IR_LOCAL, .base = symbol->frame, .offset = 4 * index };
}

static bool is_param_variable(const struct ptx_operand *operand)
{
	return operand->kind == PTX_NAMED && operand->symbol->space == PTX_PARAM;
}

/* Bytes past the end of the variable are zero. */
static struct ir_operand read_word(struct ir_builder *b, const struct ptx_symbol *symbol,
				   unsigned int index)
{
	struct address address = frame_word(symbol, index);
	struct ir_operand word;

	if (index >= count_words(symbol))
		return ir_imm(0);
	if (symbol->values)
		return symbol->values[index];
	word = ir_reg_new(b->fn, IR_U32);
	emit_access(b, IR_LOAD, IR_U32, &address, &word, 1, NULL, 0);
	return word;
}

static void write_word(struct ir_builder *b, const struct ptx_symbol *symbol, unsigned int index,
		       struct ir_operand word)
{
	struct address address = frame_word(symbol, index);

	if (symbol->values)
		ir_emit(b, IR_MOV, IR_U32, symbol->values[index], word);
	else
		emit_access(b, IR_STORE, IR_U32, &address, NULL, 0, &word, 1);
}

/* The type of each register that stands for the parameter, and their number. */
static struct ptx_type element_type(struct ptx_lowering *l, const struct ptx_symbol *formal)
{
	if (formal->kind == PTX_REGISTER || formal->size == formal->type.bits / 8u)
		return formal->type;
	if (formal->size != 4 && !(formal->size == 8 && travels_in_pairs(formal)))
		lower_error(l, "parameter '%s' needs a .param variable", formal->name->text);
	return PTX_TYPE('b', 8 * formal->size);
}

static unsigned int count_elements(const struct ptx_symbol *formal)
{
	return formal->kind == PTX_REGISTER ? formal->lanes : 1;
}

static void check_variable(struct ptx_lowering *l, const struct ptx_symbol *formal,
			   const struct ptx_symbol *actual)
{
	if (actual->kernel_param)
		lower_error(l, "a kernel's parameter cannot be passed on without a copy");
	if (count_words(actual) != count_words(formal))
		lower_error(l, "'%s' does not have the size of parameter '%s'", actual->name->text,
			    formal->name->text);
}

static void send_variable(struct ptx_lowering *l, struct values *values,
			  const struct ptx_symbol *formal, const struct ptx_symbol *actual)
{
	check_variable(l, formal, actual);
	for (unsigned int i = 0; i < count_words(formal); i++) {
		struct ir_operand value = read_word(l->b, actual, i);

		if (travels_in_pairs(formal))
			value = pack(l->b, value, read_word(l->b, actual, ++i));
		push(l, values, value);
	}
}

static void send(struct ptx_lowering *l, struct values *values, const struct ptx_symbol *formal,
		 const struct ptx_operand *actual)
{
	struct ptx_operand elements[PTX_MAX_LANES];
	struct ptx_type type;

	if (is_param_variable(actual)) {
		send_variable(l, values, formal, actual->symbol);
		return;
	}
	type = element_type(l, formal);
	expect_vector(l, actual, count_elements(formal), elements);
	for (unsigned int i = 0; i < count_elements(formal); i++) {
		struct ir_operand value = read_operand(l, &elements[i], type, FIT_WIDER);

		if (type.kind == 'p')
			value = ir_value(l->b, IR_SEL, IR_U32, ir_imm(1), ir_imm(0), value);
		else if (type.bits == 64)
			value = ir_value(l->b, IR_MOV, IR_U64, value);
		push(l, values, value);
	}
}

/* New registers for all that the formals travel in. */
static struct values expect(struct ptx_lowering *l, const struct ptx_symbols *formals)
{
	struct values values = { 0 };

	for (uint32_t i = 0; i < formals->count; i++) {
		bool pairs = travels_in_pairs(formals->at[i]);

		for (unsigned int j = 0; j < count_words(formals->at[i]); j += 1 + pairs)
			push(l, &values, ir_reg_new(l->b->fn, pairs ? IR_U64 : IR_U32));
	}
	return values;
}

/* These two return the first value that they did not use. */
static const struct ir_operand *receive_variable(struct ptx_lowering *l,
						 const struct ir_operand *next,
						 const struct ptx_symbol *formal,
						 const struct ptx_symbol *actual)
{
	check_variable(l, formal, actual);
	for (unsigned int i = 0; i < count_words(formal); i++, next++) {
		if (travels_in_pairs(formal)) {
			write_word(l->b, actual, i++, low_word(l->b, *next));
			write_word(l->b, actual, i, high_word(l->b, *next));
		} else {
			write_word(l->b, actual, i, *next);
		}
	}
	return next;
}

static const struct ir_operand *receive(struct ptx_lowering *l, const struct ir_operand *next,
					const struct ptx_symbol *formal,
					const struct ptx_operand *actual)
{
	struct ptx_operand elements[PTX_MAX_LANES];
	struct ptx_type type;

	if (is_param_variable(actual))
		return receive_variable(l, next, formal, actual->symbol);
	type = element_type(l, formal);
	expect_vector(l, actual, count_elements(formal), elements);
	for (unsigned int i = 0; i < count_elements(formal); i++, next++)
		write_operand(l, &elements[i], type, FIT_WIDER,
			      type.kind == 'p' ? ir_compare(l->b, IR_NE, IR_U32, *next, ir_imm(0)) :
						 *next);
	return next;
}

static void exchange_lane(struct ir_builder *b, enum ir_op op, const struct ptx_symbol *symbol,
			  unsigned int lane)
{
	struct address address = {
		.space = IR_LOCAL, .base = ir_imm(symbol->offset + lane * PTX_REGISTER_SLOT),
	};
	enum ir_type type = symbol->type.bits == 64 ? IR_U64 : IR_U32;
	struct ir_operand own = symbol->values[lane], word = own;
	bool is_predicate = symbol->type.kind == 'p';

	if (is_predicate)
		word = ir_value(b, IR_SEL, IR_U32, ir_imm(1), ir_imm(0), own);
	emit_access(b, op, type, &address, &word, op == IR_LOAD, &word, op == IR_STORE);
	if (is_predicate && op == IR_LOAD)
		ir_emit(b, IR_SETP, IR_U32, own, word, ir_imm(0))->cond = IR_NE;
}

/* Stores the module's registers when control leaves the function, or loads them on its way in. */
static void exchange_registers(struct ptx_lowering *l, enum ir_op op)
{
	for (uint32_t i = 0; i < l->module_registers.count; i++)
		for (unsigned int lane = 0; lane < l->module_registers.at[i]->lanes; lane++)
			exchange_lane(l->b, op, l->module_registers.at[i], lane);
}

static struct ptx_operand named(struct ptx_symbol *symbol)
{
	return (struct ptx_operand){ .kind = PTX_NAMED, .symbol = symbol };
}

void lower_parameters(struct ptx_lowering *l)
{
	const struct ptx_symbols *params = &l->function->params;
	struct values values = expect(l, params);
	const struct ir_operand *next = values.at;
	struct ir_builder *b = l->b;

	exchange_registers(l, IR_LOAD);
	if (!values.count)
		return;
	/* It must come before the loads, and before any code that aligns the frame. */
	b->before = b->block->first;
	ir_emit_n(b, IR_PARAMS, IR_U32, values.at, values.count, NULL, 0);
	b->before = NULL;
	for (uint32_t i = 0; i < params->count; i++) {
		struct ptx_operand own = named(params->at[i]);

		next = receive(l, next, params->at[i], &own);
	}
}

void emit_return(struct ptx_lowering *l)
{
	const struct ptx_symbols *results = &l->function->results;
	struct values values = { 0 };

	for (uint32_t i = 0; i < results->count; i++) {
		struct ptx_operand own = named(results->at[i]);

		send(l, &values, results->at[i], &own);
	}
	if (!l->function->kernel)
		exchange_registers(l, IR_STORE);
	ir_emit_n(l->b, l->function->kernel ? IR_EXIT : IR_RETURN, IR_U32, NULL, 0, values.at,
		  values.count);
}

void lower_return(struct ptx_lowering *l)
{
	take(l, "uni");
	lower_expect_operands(l, 0);
	emit_return(l);
}

/* The next operand if it is of this kind; else an empty one. */
static struct ptx_operand next_operand(struct ptx_lowering *l, unsigned int *index,
				       enum ptx_operand_kind kind)
{
	if (*index < l->insn->operand_count && l->operands[*index].kind == kind)
		return l->operands[(*index)++];
	return (struct ptx_operand){ 0 };
}

/* An indirect call names a prototype, or a list or a table of the functions it may reach. */
static const struct ptx_function *signature_of(struct ptx_lowering *l,
					       const struct ptx_symbol *symbol)
{
	if (symbol && symbol->contents && symbol->contents->pointers.count)
		symbol = symbol->contents->pointers.at[0]->symbol;
	if (!symbol || !symbol->function)
		lower_error(l, "expected a function, or a register and a prototype");
	if (symbol->function->kernel)
		lower_error(l, "a kernel cannot be called");
	return symbol->function;
}

static struct ir_operand read_callee(struct ptx_lowering *l, const struct ptx_operand *callee)
{
	if (callee->symbol->kind == PTX_FUNCTION)
		return ir_address(callee->symbol->address);
	return read_operand(l, callee, PTX_U32, FIT_WIDER);
}

static void check_count(struct ptx_lowering *l, const char *what, uint32_t given, uint32_t wanted)
{
	if (given != wanted)
		lower_error(l, "expected %u %s%s, not %u", wanted, what, wanted == 1 ? "" : "s",
			    given);
}

void lower_call(struct ptx_lowering *l)
{
	unsigned int index = 0;
	struct ptx_operand results = next_operand(l, &index, PTX_LIST);
	struct ptx_operand callee = next_operand(l, &index, PTX_NAMED);
	struct ptx_operand args = next_operand(l, &index, PTX_LIST);
	const struct ptx_function *signature;
	struct values sent = { 0 }, received;
	const struct ir_operand *next;

	take(l, "uni");
	if (callee.symbol && callee.symbol->kind == PTX_REGISTER)
		signature = signature_of(l, next_operand(l, &index, PTX_NAMED).symbol);
	else
		signature = signature_of(l, callee.symbol);
	lower_expect_operands(l, index);
	check_count(l, "argument", args.count, signature->params.count);
	check_count(l, "result", results.count, signature->results.count);

	push(l, &sent, read_callee(l, &callee));
	for (uint32_t i = 0; i < args.count; i++)
		send(l, &sent, signature->params.at[i], &args.items[i]);
	received = expect(l, &signature->results);
	exchange_registers(l, IR_STORE);
	ir_emit_n(l->b, IR_CALL, IR_U32, received.at, received.count, sent.at, sent.count);
	exchange_registers(l, IR_LOAD);
	next = received.at;
	for (uint32_t i = 0; i < results.count; i++)
		next = receive(l, next, signature->results.at[i], &results.items[i]);
}
