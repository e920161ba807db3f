// SPDX-License-Identifier: MIT
/* Walks the functions and their statements. */
#include <string.h>

#include "lower/lower.h"

void lower_error(struct ptx_lowering *l, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	ptx_verror(l->m, l->b->line, l->insn, format, args);
}

void lower_expect_operands(struct ptx_lowering *l, unsigned int count)
{
	if (l->insn->operand_count != count)
		lower_error(l, "expected %u operand%s, not %u", count, count == 1 ? "" : "s",
			    l->insn->operand_count);
}

struct ir_operand lower_variable(struct ptx_lowering *l, enum ir_type type)
{
	struct ir_operand variable = ir_reg_new(l->b->fn, type);

	l->first_temporary = variable.reg + 1;
	return variable;
}

struct ir_function *lower_routine(struct ptx_lowering *l, const char *name, struct ir_builder *b)
{
	struct ptx_module *m = l->m;
	struct ir_function *fn;

	b->fn = NULL;
	for (uint32_t i = 0; i < m->routines.count; i++)
		if (!strcmp(m->routines.at[i]->symbol->name, name))
			return m->routines.at[i];
	name = ir_strndup(&m->ctx->arena, name, strlen(name));
	fn = ir_function_new(m->ir, ir_symbol_new(m->ir, name), false);
	ir_push(&m->ctx->arena, &m->routines, fn);
	ir_builder_init(b, fn);
	return fn;
}

static void new_values(struct ptx_lowering *l, struct ptx_symbol *symbol, unsigned int count,
		       enum ir_type type)
{
	symbol->values = ir_new(&l->m->locals, struct ir_operand, count);
	for (unsigned int i = 0; i < count; i++)
		symbol->values[i] = lower_variable(l, type);
}

/* A .param variable lives in registers, unless its address is wanted. */
static void give_storage(struct ptx_lowering *l, struct ptx_symbol *symbol)
{
	bool is_param = symbol->space == PTX_PARAM && !symbol->kernel_param;

	if (symbol->kind == PTX_REGISTER) {
		new_values(l, symbol, symbol->lanes, type_to_ir(symbol->type));
		if (symbol->common)
			ir_push(&l->m->ctx->arena, &l->module_registers, symbol);
	} else if (symbol->kind == PTX_LABEL && symbol->address_taken) {
		symbol->block = ir_block_new(l->b->fn);
	} else if (is_param && !symbol->address_taken) {
		new_values(l, symbol, ptx_align(symbol->size, 4) / 4, IR_U32);
	} else if (is_param) {
		symbol->frame = ir_frame_alloc(l->b->fn, ptx_align(symbol->size, 4),
					       ptx_max(symbol->align, 4));
	} else if (symbol->space == PTX_LOCAL && symbol->owner) {
		if (symbol->size > l->m->family->local_size)
			ptx_error(l->m, symbol->line,
				  "'%s' ends past the %u bytes of .local memory",
				  symbol->name->text, l->m->family->local_size);
		symbol->frame = ir_frame_alloc(l->b->fn, symbol->size, symbol->align);
	}
	ptx_check_memory(l->m, l->b->line);
}

static void prepare_symbols(struct ptx_lowering *l)
{
	struct ptx_function *function = l->function;

	for (uint32_t i = 0; i < function->placements.count; i++)
		function->placements.at[i].symbol->offset = function->placements.at[i].offset;
	for (uint32_t i = 0; i < function->uses.count; i++) {
		struct ptx_symbol *symbol = function->uses.at[i];

		if (ptx_is_dynamic(symbol))
			symbol->offset = function->kernel ? function->used[PTX_SHARED_BYTES] :
							    l->m->dynamic_offset;
		give_storage(l, symbol);
	}
	l->carry = lower_variable(l, IR_U32);
}

static void lower_place(struct ptx_lowering *l, struct ptx_symbol *symbol)
{
	if (symbol->block)
		ir_place(l->b, symbol->block);
	/* Storing a part of a word reads the rest, which must not seem live from far above. */
	for (uint64_t i = 0; symbol->values && 4 * i < symbol->size; i++)
		ir_emit(l->b, IR_MOV, IR_U32, symbol->values[i], ir_none());
}

static struct ir_operand read_guard(struct ptx_lowering *l)
{
	struct ptx_operand guard = {
		.kind = PTX_NAMED, .symbol = l->insn->symbol, .inverted = l->insn->inverted,
	};

	return read_operand(l, &guard, PTX_PRED, FIT_EXACT);
}

static void branch_to_listed(struct ptx_lowering *l)
{
	const struct ptx_symbol *list = l->operands[1].symbol;
	unsigned int bits = register_bits(&l->operands[0]) == 64 ? 64 : 32;
	struct ir_operand target = source(l, 0, PTX_TYPE('u', bits));

	if (l->operands[1].kind != PTX_NAMED || !list->contents)
		lower_error(l, "expected a list of labels");
	if (bits == 64)
		target = low_word(l->b, target);
	for (uint32_t i = 0; i < list->contents->pointers.count; i++) {
		const struct ptx_symbol *label = list->contents->pointers.at[i]->symbol;

		if (label->kind != PTX_LABEL || label->owner != l->function)
			lower_error(l, "'%s' is not a label of this function", label->name->text);
		ir_branch(l->b, ir_compare(l->b, IR_EQ, IR_U32, target, ir_imm(label->offset)),
			  label->block);
		ptx_check_memory(l->m, l->b->line);
	}
	ir_emit_n(l->b, IR_TRAP, IR_U32, NULL, 0, NULL, 0);
}

static bool is_direct_branch(const struct ptx_statement *insn)
{
	return insn->opcode->lower == lower_branch && insn->operand_count != 2;
}

void lower_branch(struct ptx_lowering *l)
{
	const struct ptx_operand *target = &l->operands[0];

	take(l, "uni");
	if (!is_direct_branch(l->insn)) {
		branch_to_listed(l);
		return;
	}
	lower_expect_operands(l, 1);
	if (target->kind != PTX_NAMED || target->symbol->kind != PTX_LABEL || target->value ||
	    target->selector || target->inverted || target->negated)
		lower_error(l, "expected a label");
	if (l->insn->symbol)
		ir_branch(l->b, read_guard(l), target->symbol->block);
	else
		ir_jump(l->b, target->symbol->block);
}

static void lower_instruction(struct ptx_lowering *l, const struct ptx_statement *insn)
{
	struct ir_block *join = NULL;

	l->insn = insn;
	l->operands = insn->operands;
	l->taken = 0;
	l->demoted = false;
	if (insn->symbol && !is_direct_branch(insn))
		join = ir_if(l->b, read_guard(l));
	if (l->m->options->check_accesses)
		lower_with_checks(l);
	else
		insn->opcode->lower(l);
	check_all_taken(l);
	if (join)
		ir_place(l->b, join);
	l->insn = NULL;
}

static void lower_function(struct ptx_module *m, struct ptx_function *function)
{
	struct ir_builder b;
	struct ptx_lowering l = { .m = m, .function = function, .b = &b };

	ir_builder_init(&b, function->ir);
	b.line = function->symbol->line;
	prepare_symbols(&l);
	if (!function->kernel)
		lower_parameters(&l);
	if (m->options->check_accesses)
		check_enter_function(&l);
	for (struct ptx_statement *statement = function->body; statement;
	     statement = statement->next) {
		ir_arena_release_before(&m->statements, statement);
		b.line = statement->line;
		if (statement->opcode)
			lower_instruction(&l, statement);
		else
			lower_place(&l, statement->symbol);
		ptx_check_memory(m, b.line);
	}
	emit_return(&l);
}

static void give_address(struct ptx_module *m, struct ptx_symbol *symbol)
{
	symbol->address = ir_symbol_new(m->ir, symbol->name->text);
	symbol->address->owner = symbol;
}

static uint32_t thread_bound(const struct ptx_function *kernel)
{
	const uint32_t *size = kernel->required_threads[0] ? kernel->required_threads :
							     kernel->max_threads;
	uint64_t threads = (uint64_t)size[0] * size[1] * size[2];

	return threads < PTX_MAX_BLOCK ? threads : PTX_MAX_BLOCK;
}

static void declare_function(struct ptx_module *m, struct ptx_function *function)
{
	const struct ptx_options *options = m->options;
	struct ir_function *fn;

	give_address(m, function->symbol);
	if (!function->defined)
		return;
	fn = ir_function_new(m->ir, function->symbol->address, function->kernel);
	fn->exported = function->symbol->visible && (options->export_functions || !m->has_kernels);
	fn->max_registers = function->max_registers;
	fn->max_threads = thread_bound(function);
	fn->min_blocks = fn->max_threads ? function->min_blocks : 0;
	if (!fn->max_threads && function->kernel && options->max_threads <= PTX_MAX_BLOCK)
		fn->max_threads = options->max_threads;
	function->ir = fn;
}

static void declare_variable(struct ptx_module *m, struct ptx_symbol *symbol)
{
	give_address(m, symbol);
	for (uint32_t i = 0; symbol->contents && i < symbol->contents->pointers.count; i++) {
		const struct ptx_symbol *target = symbol->contents->pointers.at[i]->symbol;

		if (target->kind != PTX_FUNCTION)
			continue;
		ir_require(m->ir, symbol->line, 20, "a function pointer");
		if (target->function->defined)
			target->function->ir->exported = true;
	}
}

/* The cubin needs those in initialisers after the labels are gone. */
static void keep_labels(struct ptx_module *m, struct ptx_contents *contents)
{
	for (uint32_t i = 0; contents && i < contents->pointers.count; i++) {
		struct ptx_symbol **target = &contents->pointers.at[i]->symbol;

		if ((*target)->kind == PTX_LABEL)
			*target = memcpy(ir_new(&m->ctx->arena, struct ptx_symbol, 1), *target,
					 sizeof(**target));
	}
}

void ptx_lower(struct ptx_module *m)
{
	for (uint32_t i = 0; i < m->functions.count; i++)
		declare_function(m, m->functions.at[i]);
	for (uint32_t i = 0; i < m->variables.count; i++)
		declare_variable(m, m->variables.at[i]);
	for (uint32_t i = 0; i < m->definitions.count; i++)
		lower_function(m, m->definitions.at[i]);
	for (uint32_t i = 0; i < m->variables.count; i++)
		keep_labels(m, m->variables.at[i]->contents);
}
