// SPDX-License-Identifier: MIT
/* The passes over one function, in order. */
#include <string.h>

#include "ir/pass.h"

enum need { REQUIRED, OPTIONAL };

struct pass {
	const char *name;
	void (*run)(struct ir_function *fn);
	enum need need;
};

bool ir_pass_is_on(const struct ir_module *module, const char *name)
{
	const struct ir_options *options = &module->options;

	return options->optimise && (!options->skip || strcmp(options->skip, name) != 0);
}

static void run_pass(struct ir_function *fn, const struct pass *pass)
{
	const struct ir_options *options = &fn->module->options;
	struct ir_context *ctx = fn->module->ctx;

	if (!pass->run || (pass->need == OPTIONAL && !ir_pass_is_on(fn->module, pass->name)))
		return;

	pass->run(fn);
	if (options->dump &&
	    (!strcmp(options->dump, pass->name) || !strcmp(options->dump, "all"))) {
		ir_printf(ctx, &ctx->log, "%s after %s:\n", fn->symbol->name, pass->name);
		ir_print_function(fn, &ctx->log);
	}
	if (options->validate)
		ir_validate(fn, pass->name);
	ir_arena_reset(&ctx->scratch);
}

static void share_hoisted(struct ir_function *fn)
{
	if (fn->loops.count)
		ir_share_expressions(fn);
}

void ir_run_pipeline(struct ir_function *fn)
{
	const struct ir_machine *machine = ir_machine(fn);
	const struct pass passes[] = {
		{ "prepare", machine->prepare, REQUIRED },
		{ "lower", ir_lower, REQUIRED },
		{ "shape", ir_shape_flow, REQUIRED },
		{ "ssa", ir_build_ssa, REQUIRED },
		{ "fold", ir_fold, OPTIONAL },
		{ "dead", ir_remove_dead_code, OPTIONAL },
		{ "pack", ir_pack, OPTIONAL },
		{ "branches", ir_merge_branches, OPTIONAL },
		{ "divergence", ir_find_divergence, REQUIRED },
		{ "funnel", ir_force_joins, REQUIRED },
		{ "fold", ir_fold, OPTIONAL },
		{ "modifiers", ir_fold_modifiers, OPTIONAL },
		{ "share", ir_share_expressions, OPTIONAL },
		{ "dead", ir_remove_dead_code, OPTIONAL },
		{ "address", ir_fold_addresses, OPTIONAL },
		{ "fold", ir_fold, OPTIONAL },
		{ "dead", ir_remove_dead_code, OPTIONAL },
		{ "combine", ir_combine, OPTIONAL },
		{ "dead", ir_remove_dead_code, REQUIRED },
		{ "split", ir_split_wide, REQUIRED },
		{ "fold", ir_fold, OPTIONAL },
		{ "dead", ir_remove_dead_code, OPTIONAL },
		{ "pack", ir_pack, OPTIONAL },
		{ "resolve", machine->resolve, REQUIRED },
		{ "fold", machine->resolve ? ir_fold : NULL, OPTIONAL },
		{ "dead", machine->resolve ? ir_remove_dead_code : NULL, OPTIONAL },
		{ "address", ir_fold_addresses, OPTIONAL },
		{ "fold", ir_fold, OPTIONAL },
		{ "share", ir_share_expressions, OPTIONAL },
		{ "dead", ir_remove_dead_code, OPTIONAL },
		{ "combine", ir_combine, OPTIONAL },
		{ "dead", ir_remove_dead_code, REQUIRED },
		{ "expand", machine->expand, REQUIRED },
		{ "fold", machine->expand ? ir_fold : NULL, OPTIONAL },
		{ "vectorise", machine->has_vector_loads ? ir_vectorise_loads : NULL, OPTIONAL },
		{ "legalise", machine->legalise, REQUIRED },
		{ "share", ir_share_expressions, OPTIONAL },
		{ "hoist", ir_hoist_invariants, OPTIONAL },
		{ "share", share_hoisted, OPTIONAL },
		{ "schedule", ir_schedule_loads, OPTIONAL },
		{ "divergence", ir_find_divergence, REQUIRED },
		{ "updates", ir_find_updates, OPTIONAL },
		{ "carry", machine->assign_carries, REQUIRED },
		{ "sink", machine->sink_loads, OPTIONAL },
		{ "isolate", ir_isolate_edges, REQUIRED },
		{ "pack", ir_pack, OPTIONAL },
		{ "allocate", ir_allocate_registers, REQUIRED },
		{ "frame", machine->build_frame, REQUIRED },
		{ "tidy", ir_tidy_flow, REQUIRED },
		{ "predicate", ir_predicate, OPTIONAL },
		{ "reconverge", ir_reconverge, REQUIRED },
		{ "linearise", ir_linearise, REQUIRED },
		{ "finish", machine->finish, REQUIRED },
		{ "encode", machine->encode, REQUIRED },
	};

	for (uint32_t i = 0; i < IR_COUNT(passes); i++)
		run_pass(fn, &passes[i]);
	ir_arena_reset(ir_heap(fn));
}
