// SPDX-License-Identifier: MIT
/* Compiles a module's functions, and works out what each needs along with its callees. */
#include "ir/pass.h"

/* Its nodes are the functions, then one that every indirect call goes through. */
struct call_graph {
	struct ir_module *module;
	struct ir_graph callees;
	uint32_t pointers;
	uint32_t *order;		/* of the nodes that are needed, callees first */
	uint32_t count;
	bool *calls_out;
	struct ir_outline *outlines;	/* by function */
};

static void note_references(struct call_graph *g, struct ir_function *fn, struct ir_insn *insn,
			    ir_edges *calls, ir_edges *needs)
{
	struct ir_outline *outline = &g->outlines[fn->index];
	struct ir_arena *arena = ir_lasting(fn);

	outline->size++;
	ir_for_each_src(src, insn) {
		struct ir_function *named = src->kind == IR_ADDRESS ? src->symbol->function : NULL;
		bool called = insn->op == IR_CALL && src == insn->src;

		if (named) {
			uint32_t caller = called ? fn->index : g->pointers;

			ir_push(arena, needs, { fn->index, named->index });
			if (called)
				ir_push(arena, &outline->calls, insn);
			if (called || !named->kernel)
				ir_push(arena, calls, { caller, named->index });
		} else if (called && src->kind == IR_ADDRESS) {
			g->calls_out[fn->index] = true;
		} else if (called) {
			ir_push(arena, calls, { fn->index, g->pointers });
		}
	}
}

/* Appends the unseen nodes that `root` reaches, each after those that it leads to. */
static uint32_t post_order(const struct ir_graph *graph, uint32_t root, uint32_t *followed,
			   uint32_t *stack, uint32_t *order)
{
	uint32_t depth = !followed[root];
	uint32_t count = 0;

	stack[0] = root;
	while (depth) {
		uint32_t node = stack[depth - 1];
		uint32_t edge = graph->start[node] + followed[node]++;

		if (edge == graph->start[node + 1])
			order[count++] = stack[--depth];
		else if (!followed[graph->to[edge]])
			stack[depth++] = graph->to[edge];
	}
	return count;
}

static void order_needed(struct call_graph *g, const struct ir_graph *needs)
{
	struct ir_arena *arena = &g->module->ctx->arena;
	uint32_t nodes = g->pointers + 1;
	uint32_t *needed = ir_new(arena, uint32_t, nodes);
	uint32_t *seen = ir_new(arena, uint32_t, nodes);
	uint32_t *stack = ir_new(arena, uint32_t, nodes);
	uint32_t *all = ir_new(arena, uint32_t, nodes);
	uint32_t count = 0;

	post_order(needs, g->pointers, needed, stack, all);
	for (uint32_t node = 0; node < nodes; node++)
		count += post_order(&g->callees, node, seen, stack, all + count);

	g->order = all;
	for (uint32_t i = 0; i < nodes; i++) {
		if (needed[all[i]])
			g->order[g->count++] = all[i];
	}
}

static struct call_graph find_calls(struct ir_module *module)
{
	struct ir_arena *arena = &module->ctx->arena;
	struct call_graph g = { .module = module, .pointers = module->functions.count };
	struct ir_graph needed;
	ir_edges calls = {};
	ir_edges needs = {};

	g.calls_out = ir_new(arena, bool, g.pointers + 1);
	g.outlines = ir_new(arena, struct ir_outline, g.pointers);
	for (uint32_t i = 0; i < g.pointers; i++) {
		struct ir_function *fn = module->functions.at[i];

		if (fn->kernel || fn->exported)
			ir_push(arena, &needs, { g.pointers, i });
		if (!fn->kernel && fn->exported)
			ir_push(arena, &calls, { g.pointers, i });
		ir_for_each_block(block, fn) {
			ir_for_each_insn(insn, block)
				note_references(&g, fn, insn, &calls, &needs);
		}
	}
	g.callees = ir_graph_new(arena, g.pointers + 1, &calls, false);
	needed = ir_graph_new(arena, g.pointers + 1, &needs, false);
	order_needed(&g, &needed);
	return g;
}

static uint32_t own_limit(const struct ir_function *fn)
{
	const struct ir_target *target = fn->module->target;
	uint32_t limit = fn->max_registers ?: fn->module->options.max_registers;

	if (fn->max_threads)
		limit = ir_min(limit ?: UINT32_MAX, target->machine->register_budget(fn));
	else if (!limit)
		limit = target->machine->usual_registers;
	return ir_max(ir_min(limit, target->max_registers), target->min_registers);
}

/* A function keeps within the limit of each kernel that may call it. */
static void set_limits(const struct call_graph *g)
{
	struct ir_function **functions = g->module->functions.at;
	uint32_t *limit = ir_new(&g->module->ctx->arena, uint32_t, g->pointers + 1);
	bool changed = true;

	limit[g->pointers] = g->module->target->max_registers;
	for (uint32_t i = 0; i < g->pointers; i++)
		limit[i] = own_limit(functions[i]);

	while (changed) {
		changed = false;
		for (uint32_t i = g->count; i--;) {
			uint32_t node = g->order[i];

			ir_for_each_successor(next, &g->callees, node) {
				uint32_t *callee = &limit[*next];

				changed |= *callee > limit[node];
				*callee = ir_min(*callee, limit[node]);
			}
		}
	}
	for (uint32_t i = 0; i < g->pointers; i++)
		functions[i]->register_limit = limit[i];
}

static struct ir_code *code_of(const struct call_graph *g, uint32_t node, struct ir_code *pointers)
{
	return node == g->pointers ? pointers : &g->module->functions.at[node]->code;
}

/* A callee that is not done yet closes a cycle. */
static void add_stacks(const struct call_graph *g, struct ir_code *pointers)
{
	bool *done = ir_new(&g->module->ctx->arena, bool, g->pointers + 1);

	for (uint32_t i = 0; i < g->count; i++) {
		uint32_t node = g->order[i];
		struct ir_code *code = code_of(g, node, pointers);
		uint32_t depth = 0;

		ir_for_each_successor(next, &g->callees, node) {
			const struct ir_code *callee = code_of(g, *next, pointers);

			if (done[*next]) {
				code->stack_size = ir_max(code->stack_size, callee->stack_size);
				depth = ir_max(depth, callee->sync_depth + 1);
			} else {
				code->open_stack = true;
			}
		}
		if (__builtin_add_overflow(code->stack_size, code->frame_size, &code->stack_size))
			code->stack_size = UINT32_MAX;
		code->sync_depth += depth;
		if (g->calls_out[node]) {
			code->open_stack = true;
			code->registers = ir_max(code->registers, g->module->target->min_registers);
		}
		done[node] = true;
	}
}

static bool include_callee(struct ir_code *code, const struct ir_code *callee)
{
	bool grows = callee->registers > code->registers || callee->barriers > code->barriers ||
		     callee->open_stack > code->open_stack;

	code->registers = ir_max(code->registers, callee->registers);
	code->barriers = ir_max(code->barriers, callee->barriers);
	code->open_stack |= callee->open_stack;
	return grows;
}

static void add_callees(const struct call_graph *g)
{
	struct ir_code pointers = {};
	bool changed = true;

	add_stacks(g, &pointers);
	while (changed) {
		changed = false;
		for (uint32_t i = 0; i < g->count; i++) {
			uint32_t node = g->order[i];

			ir_for_each_successor(next, &g->callees, node)
				changed |= include_callee(code_of(g, node, &pointers),
							  code_of(g, *next, &pointers));
		}
	}
}

static uint32_t list_functions(const struct call_graph *g, struct ir_function **list)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < g->count; i++) {
		if (g->order[i] != g->pointers)
			list[count++] = g->module->functions.at[g->order[i]];
	}
	return count;
}

void ir_log_line(struct ir_context *ctx, const char *name, uint32_t line)
{
	if (name)
		ir_printf(ctx, &ctx->log, "%s:%u: error: ", name, line);
	else
		ir_printf(ctx, &ctx->log, "line %u: error: ", line);
}

void ir_refuse(const struct ir_module *module, uint32_t line, unsigned int sm, const char *feature)
{
	ir_log_line(module->ctx, module->options.name, line);
	ir_fail(module->ctx, IR_UNSUPPORTED,
		"%s needs compute capability %u.%u, but the target is sm_%u", feature, sm / 10,
		sm % 10, module->options.sm);
}

void ir_require(const struct ir_module *module, uint32_t line, unsigned int sm,
		const char *feature)
{
	if (module->options.sm < sm)
		ir_refuse(module, line, sm, feature);
}

void ir_compile(struct ir_module *module)
{
	struct ir_context *ctx = module->ctx;
	struct ir_function **list = ir_new(&ctx->arena, struct ir_function *,
					   module->functions.count);
	bool has_calls = module->target->machine->has_calls;
	struct call_graph g;
	uint32_t count;

	for (uint32_t i = 0; i < module->functions.count; i++) {
		if (module->options.validate)
			ir_validate(module->functions.at[i], "build");
		ir_drop_unreachable(module->functions.at[i]);
		ir_arena_reset(&ctx->scratch);
	}
	g = find_calls(module);
	count = list_functions(&g, list);
	if ((!has_calls || ir_pass_is_on(module, "inline")) &&
	    ir_inline(module, g.outlines, list, count)) {
		g = find_calls(module);
		count = list_functions(&g, list);
	}

	set_limits(&g);
	for (uint32_t i = 0; i < count; i++) {
		if (has_calls || list[i]->kernel)
			ir_run_pipeline(list[i]);
	}
	add_callees(&g);
}
