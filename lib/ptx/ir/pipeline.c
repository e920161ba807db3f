// SPDX-License-Identifier: MIT
/* The passes over one function, in order. */
#include <string.h>

#include "ir/pass.h"

enum trait {
	REQUIRED = 0,
	OPTIONAL = 1 << 0,
	AFTER_CHANGE = 1 << 1,		/* has no work unless the code changed since its last run */
	KEEPS_CODE = 1 << 2,		/* gives such a pass no work */
};

/* It has one of the two functions, or none if the target does without it. */
struct pass {
	const char *name;
	unsigned int traits;
	void (*run)(struct ir_function *fn);
	bool (*improve)(struct ir_function *fn);	/* says whether it changed the code */
};

bool ir_pass_is_on(const struct ir_module *module, const char *name)
{
	const struct ir_options *options = &module->options;

	return options->optimise && (!options->skip || strcmp(options->skip, name) != 0);
}

static bool is_on(const struct ir_function *fn, const struct pass *pass)
{
	return (pass->run || pass->improve) &&
	       (!(pass->traits & OPTIONAL) || ir_pass_is_on(fn->module, pass->name));
}

/* Whether the same pass is on between the latest one that changed the code, and this one. */
static bool is_settled(const struct ir_function *fn, const struct pass *changer,
		       const struct pass *pass)
{
	for (const struct pass *earlier = changer; earlier != pass; earlier++) {
		if (!strcmp(earlier->name, pass->name) && is_on(fn, earlier))
			return true;
	}
	return false;
}

static void after_pass(struct ir_function *fn, const struct pass *pass)
{
	const struct ir_options *options = &fn->module->options;
	struct ir_context *ctx = fn->module->ctx;

	if (options->dump &&
	    (!strcmp(options->dump, pass->name) || !strcmp(options->dump, "all"))) {
		ir_printf(ctx, &ctx->log, "%s after %s:\n", fn->symbol->name, pass->name);
		ir_print_function(fn, &ctx->log);
	}
	if (options->validate)
		ir_validate(fn, pass->name);
	ir_arena_reset(&ctx->scratch);
}

static void run_passes(struct ir_function *fn, const struct pass *passes, uint32_t count)
{
	const struct pass *changer = passes;

	for (const struct pass *pass = passes; pass != passes + count; pass++) {
		bool changed = !(pass->traits & KEEPS_CODE);

		if (!is_on(fn, pass) ||
		    ((pass->traits & AFTER_CHANGE) && is_settled(fn, changer, pass)))
			continue;
		if (pass->improve)
			changed = pass->improve(fn);
		else
			pass->run(fn);
		if (changed)
			changer = pass;
		after_pass(fn, pass);
	}
}

void ir_run_pipeline(struct ir_function *fn)
{
	const struct ir_machine *machine = ir_machine(fn);
	const struct pass passes[] = {
		{ "prepare", REQUIRED, .run = machine->prepare },
		{ "lower", REQUIRED, .run = ir_lower },
		{ "shape", REQUIRED, .run = ir_shape_flow },
		{ "ssa", REQUIRED, .run = ir_build_ssa },
		{ "fold", OPTIONAL, .improve = ir_fold },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "pack", OPTIONAL | KEEPS_CODE, .run = ir_pack },
		{ "branches", OPTIONAL, .improve = ir_merge_branches },
		{ "divergence", KEEPS_CODE, .run = ir_find_divergence },
		{ "funnel", REQUIRED, .improve = ir_force_joins },
		{ "fold", OPTIONAL, .improve = ir_fold },
		{ "modifiers", OPTIONAL, .improve = ir_fold_modifiers },
		{ "share", OPTIONAL, .improve = ir_share_expressions },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "address", OPTIONAL, .improve = ir_fold_addresses },
		{ "fold", OPTIONAL, .improve = ir_fold },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "combine", OPTIONAL, .improve = ir_combine },
		{ "dead", AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "split", REQUIRED, .run = ir_split_wide },
		{ "fold", OPTIONAL, .improve = ir_fold },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "pack", OPTIONAL | KEEPS_CODE, .run = ir_pack },
		{ "resolve", REQUIRED, .run = machine->resolve },
		{ "fold", OPTIONAL, .improve = machine->resolve ? ir_fold : NULL },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "address", OPTIONAL, .improve = ir_fold_addresses },
		{ "fold", OPTIONAL, .improve = ir_fold },
		{ "share", OPTIONAL, .improve = ir_share_expressions },
		{ "dead", OPTIONAL | AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "combine", OPTIONAL, .improve = ir_combine },
		{ "dead", AFTER_CHANGE, .run = ir_remove_dead_code },
		{ "expand", REQUIRED, .run = machine->expand },
		{ "fold", OPTIONAL, .improve = machine->expand ? ir_fold : NULL },
		{ "vectorise", OPTIONAL,
		  .run = machine->has_vector_loads ? ir_vectorise_loads : NULL },
		{ "legalise", REQUIRED, .run = machine->legalise },
		{ "share", OPTIONAL, .improve = ir_share_expressions },
		{ "hoist", OPTIONAL, .improve = ir_hoist_invariants },
		{ "share", OPTIONAL | AFTER_CHANGE, .improve = ir_share_expressions },
		{ "schedule", OPTIONAL, .run = ir_schedule_loads },
		{ "divergence", KEEPS_CODE, .run = ir_find_divergence },
		{ "updates", OPTIONAL, .run = ir_find_updates },
		{ "carry", REQUIRED, .run = machine->assign_carries },
		{ "sink", OPTIONAL, .run = machine->sink_loads },
		{ "allocate", REQUIRED, .run = ir_allocate_registers },
		{ "frame", REQUIRED, .run = machine->build_frame },
		{ "tidy", REQUIRED, .run = ir_tidy_flow },
		{ "predicate", OPTIONAL, .run = ir_predicate },
		{ "reconverge", REQUIRED, .run = ir_reconverge },
		{ "linearise", REQUIRED, .run = ir_linearise },
		{ "finish", REQUIRED, .run = machine->finish },
		{ "encode", REQUIRED, .run = machine->encode },
	};

	run_passes(fn, passes, IR_COUNT(passes));
	ir_arena_reset(ir_heap(fn));
	ir_arena_reset(&fn->reg_heap);
	ir_arena_reset(&fn->flow->arena);
}
