// SPDX-License-Identifier: MIT
/* The compiler from end to end, and its logs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "front/front.h"

struct compilation {
	struct ptx_module module;
	const char *text;
	size_t size;
	void *cubin;
	size_t cubin_size;
	struct ir_text info, listing;
};

void ptx_verror(struct ptx_module *m, uint32_t line, const struct ptx_statement *insn,
		const char *format, va_list args)
{
	struct ir_context *ctx = m->ctx;
	struct ir_text *log = &ctx->log;

	ir_log_line(ctx, m->options->name, line);
	if (insn) {
		ir_printf(ctx, log, "%s", insn->opcode->name);
		for (unsigned int i = 0; i < insn->modifier_count; i++)
			ir_printf(ctx, log, "%s", insn->modifiers[i]->text);
		ir_printf(ctx, log, ": ");
	}
	ir_vprintf(ctx, log, format, args);
	ir_fail(ctx, IR_INVALID, "%s", "");
}

void ptx_error(struct ptx_module *m, uint32_t line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	ptx_verror(m, line, NULL, format, args);
}

void ptx_check_memory(struct ptx_module *m, uint32_t line)
{
	if (m->ctx->bytes > PTX_MAX_MEMORY)
		ptx_error(m, line, "the module needs more than %u MiB to compile",
			  PTX_MAX_MEMORY >> 20);
}

static void report_function(struct compilation *c, const struct ir_function *fn)
{
	struct ir_context *ctx = c->module.ctx;
	const struct ir_code *code = &fn->code;
	const struct ptx_symbol *symbol = fn->symbol->owner;

	ir_printf(ctx, &c->info, "%s %s: %u registers, %u bytes of code, %u%s of stack",
		  fn->kernel ? "kernel" : "function", fn->symbol->name, code->registers, code->size,
		  code->stack_size + code->local_size, code->open_stack ? " or more" : "");
	ir_printf(ctx, &c->info, ", %u of spill stores, %u of spill loads", code->spill_stores,
		  code->spill_loads);
	if (fn->kernel)
		ir_printf(ctx, &c->info, ", %u of shared memory, %u of parameters",
			  symbol->function->used[PTX_SHARED_BYTES], symbol->function->param_size);
	ir_printf(ctx, &c->info, "\n");
	if (code->listing.data)
		ir_printf(ctx, &c->listing, "%s%s", c->listing.length ? "\n" : "",
			  code->listing.data);
}

static void report(struct compilation *c)
{
	const struct ptx_module *m = &c->module;
	uint32_t constants = 0;

	for (int i = 0; i < PTX_CONST_BANKS; i++)
		constants += m->bank_sizes[i];
	ir_printf(m->ctx, &c->info, "module: %" PRIu64 " bytes of global memory, %u of constants\n",
		  m->initialised_size + m->zeroed_size, constants);
	for (uint32_t i = 0; i < m->ir->functions.count; i++)
		if (m->ir->functions.at[i]->code.words)
			report_function(c, m->ir->functions.at[i]);
}

static void compile(void *arg)
{
	struct compilation *c = arg;
	struct ptx_module *m = &c->module;
	const struct ptx_options *options = m->options;
	struct ir_options ir_options = {
		.sm = options->sm,
		.name = options->name,
		.optimise = !options->no_optimise,
		.validate = options->validate,
		.listing = options->listing,
		.max_registers = options->max_registers,
		.skip = options->skip_pass,
		.dump = options->dump_pass,
	};

	m->family = ptx_find_family(options->sm);
	if (!m->family)
		ir_fail(m->ctx, IR_UNSUPPORTED,
			"error: sm_%u is not a target; sm_10 to sm_13, sm_20 and sm_21 are",
			options->sm);
	if (c->size > PTX_MAX_SIZE)
		ir_fail(m->ctx, IR_INVALID, "error: the PTX is larger than %u MiB",
			PTX_MAX_SIZE >> 20);

	ptx_parse(m, c->text, c->size);
	ptx_layout(m);
	m->ir = ir_module_new(m->ctx, m->family->target, &ir_options);
	m->ir->local_size = m->local_size;
	ptx_lower(m);
	ir_arena_reset(&m->statements);
	ir_arena_reset(&m->locals);
	ir_compile(m->ir);
	c->cubin = ptx_write_cubin(m, &c->cubin_size);
	report(c);
}

/* Copies out of the arena. Each copy ends in a NUL. */
static void *keep(const void *data, size_t size, enum ptx_status *status)
{
	char *copy;

	if (!size)
		return NULL;
	copy = malloc(size + 1);
	if (!copy) {
		*status = PTX_NO_MEMORY;
		return NULL;
	}
	copy[size] = '\0';
	return memcpy(copy, data, size);
}

enum ptx_status ptx_compile(const char *text, size_t size, const struct ptx_options *options,
			    struct ptx_result *result)
{
	static const enum ptx_status statuses[] = {
		[IR_OK] = PTX_OK, [IR_INVALID] = PTX_INVALID, [IR_NO_MEMORY] = PTX_NO_MEMORY,
		[IR_UNSUPPORTED] = PTX_WRONG_TARGET, [IR_INTERNAL] = PTX_INTERNAL,
	};
	struct ptx_options settled = *options;
	struct ir_context ctx;
	struct compilation c = {
		.module = {
			.ctx = &ctx, .options = &settled, .statements.ctx = &ctx, .locals.ctx = &ctx,
		},
		.text = text,
		.size = strnlen(text, size <= PTX_MAX_SIZE ? size : PTX_MAX_SIZE + 1),
	};
	enum ptx_status status;

	if (!settled.sm)
		settled.sm = 20;
	ir_context_init(&ctx);
	status = statuses[ir_protect(&ctx, compile, &c)];
	if (c.module.failure)
		status = c.module.failure;

	*result = (struct ptx_result){ .peak_bytes = ctx.peak_bytes };
	result->error_log = keep(ctx.log.data, ctx.log.length, &status);
	if (status == PTX_OK) {
		result->cubin = keep(c.cubin, c.cubin_size, &status);
		result->cubin_size = result->cubin ? c.cubin_size : 0;
		result->info_log = keep(c.info.data, c.info.length, &status);
		result->listing = keep(c.listing.data, c.listing.length, &status);
		result->sites = keep(c.module.sites.data, c.module.sites.length, &status);
		result->site_count = c.module.site_count;
	}
	ir_context_release(&ctx);
	return status;
}

void ptx_result_release(struct ptx_result *result)
{
	free(result->cubin);
	free(result->error_log);
	free(result->info_log);
	free(result->listing);
	free(result->sites);
	*result = (struct ptx_result){ 0 };
}
