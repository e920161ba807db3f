// SPDX-License-Identifier: MIT
/*
 * Picks registers: the widest bundles first, each width in order of position.
 * A tree says which registers are taken anywhere in a range. Two ranges overlap if one
 * holds the other's start, so its leaves are just the positions at which one starts.
 */
#include "ra/ra.h"

struct node {
	uint64_t throughout, somewhere;
};

struct assigner {
	const struct ra_liveness *live;
	const struct ra_file *file;
	struct node *tree;
	uint32_t *leaf;			/* by position: the first that is not before it */
	uint32_t previous;
};

static void take(struct assigner *a, uint32_t from, uint32_t to, uint64_t registers)
{
	uint32_t low = a->leaf[from];
	uint32_t high = a->leaf[to];

	for (uint32_t left = low, right = high - 1; right; left /= 2, right /= 2) {
		a->tree[left].somewhere |= registers;
		a->tree[right].somewhere |= registers;
	}
	for (; low < high; low /= 2, high /= 2) {
		if (low & 1)
			a->tree[low++].throughout |= registers;
		if (high & 1)
			a->tree[--high].throughout |= registers;
	}
}

static uint64_t taken(const struct assigner *a, uint32_t from, uint32_t to)
{
	uint32_t low = a->leaf[from];
	uint32_t high = a->leaf[to];
	uint64_t registers = 0;

	/* Two ranges overlap if one holds an end of the other. */
	for (uint32_t left = low, right = high - 1; right; left /= 2, right /= 2)
		registers |= a->tree[left].throughout | a->tree[right].throughout;
	for (; low < high; low /= 2, high /= 2) {
		if (low & 1)
			registers |= a->tree[low++].somewhere;
		if (high & 1)
			registers |= a->tree[--high].somewhere;
	}
	return registers;
}

static uint64_t free_places(const struct assigner *a, const struct ra_bundle *bundle)
{
	uint64_t places = UINT64_MAX / ((1u << bundle->size) - 1);

	for (uint32_t lane = 0; lane < bundle->size; lane++) {
		ra_for_each_range(range, &bundle->lanes[lane])
			places &= (a->file->usable & ~taken(a, range->from, range->to)) >> lane;
	}
	return places;
}

static uint64_t preferred(const struct assigner *a, const struct ra_bundle *bundle, uint64_t places)
{
	uint64_t wishes[] = {
		bundle->hint ? 1ull << (bundle->hint - 1) : 0,
		/* Taking predicates in turn keeps a branch's own intact in its arms. */
		a->live->class == IR_CLASS_PRED ? UINT64_MAX << (a->previous + 1) : 0,
		/* A function has to save the others. */
		a->live->fn->kernel ? 0 : a->file->scratch,
	};

	for (uint32_t i = 0; i < IR_COUNT(wishes); i++) {
		if (places & wishes[i])
			return places & wishes[i];
	}
	return places;
}

static bool assign_bundle(struct assigner *a, struct ra_bundle *bundle)
{
	uint64_t places = free_places(a, bundle);

	if (!places)
		return false;
	bundle->assigned = __builtin_ctzll(preferred(a, bundle, places));
	a->previous = bundle->assigned;
	for (uint32_t lane = 0; lane < bundle->size; lane++) {
		ra_for_each_range(range, &bundle->lanes[lane])
			take(a, range->from, range->to, 1ull << (bundle->assigned + lane));
	}
	return true;
}

static void hint_words(ra_bundles *bundles, const struct ra_liveness *live,
		       const struct ir_operand *words, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		uint32_t wanted = ir_machine(live->fn)->first_argument + i;
		uint32_t lane, root;

		if (!ra_is_of_class(live, &words[i]))
			continue;
		root = ra_bundle_of(bundles, words[i].reg, &lane);
		bundles->at[root].hint = wanted - lane + 1;
	}
}

static void add_hints(ra_bundles *bundles, const struct ra_liveness *live)
{
	ir_for_each_block(block, live->fn) {
		ir_for_each_insn(insn, block) {
			if (insn->op == IR_CALL)
				hint_words(bundles, live, insn->src + 1, insn->srcs - 1);
			if (insn->op == IR_CALL || insn->op == IR_PARAMS)
				hint_words(bundles, live, insn->def, insn->defs);
			if (insn->op == IR_RETURN)
				hint_words(bundles, live, insn->src, insn->srcs);
		}
		/* Only the entry has parameters. */
		if (live->fn->kernel && !live->calls.count)
			break;
	}
}

/* Also marks where each of its ranges starts, for make_tree(). */
static uint32_t start_of(struct assigner *a, const struct ra_bundle *bundle)
{
	uint32_t start = IR_NO_INDEX;

	for (uint32_t lane = 0; lane < bundle->size; lane++) {
		ra_for_each_range(range, &bundle->lanes[lane]) {
			start = ir_min(start, range->from);
			a->leaf[range->from] = 1;
		}
	}
	return start;
}

static void make_tree(struct assigner *a)
{
	const struct ra_liveness *live = a->live;
	uint32_t leaves = 0, next;

	for (uint32_t i = 0; i < live->calls.count; i++)
		a->leaf[live->calls.at[i]] = 1;
	for (uint32_t position = 0; position < live->positions; position++)
		leaves += a->leaf[position];
	next = 2 * leaves;
	for (uint32_t position = live->positions + 1; position--;) {
		next -= a->leaf[position];
		a->leaf[position] = next;
	}

	a->tree = ir_new(ir_scratch(live->fn), struct node, 2 * leaves);
	for (uint32_t i = 0; i < live->calls.count; i++)
		take(a, live->calls.at[i], live->calls.at[i] + 1, a->file->scratch);
}

/* The roots that are live anywhere, by where they start. */
static ir_indices order_bundles(struct assigner *a, const ra_bundles *bundles)
{
	struct ir_arena work = { .ctx = a->live->fn->module->ctx };
	const uint32_t *sorted;
	ir_indices order;
	ir_edges starts;

	ir_reserve(&work, &starts, bundles->count);
	for (uint32_t i = 0; i < bundles->count; i++) {
		uint32_t start =
			bundles->at[i].parent == i ? start_of(a, &bundles->at[i]) : IR_NO_INDEX;

		if (start != IR_NO_INDEX)
			ir_push(&work, &starts, { start, i });
	}
	sorted = ir_graph_new(&work, a->live->positions, &starts, false).to;
	ir_reserve(ir_scratch(a->live->fn), &order, starts.count);
	for (; order.count < starts.count; order.count++)
		order.at[order.count] = sorted[order.count];
	ir_arena_reset(&work);
	return order;
}

bool ra_assign(ra_bundles *bundles, const struct ra_liveness *live, const struct ra_file *file)
{
	struct assigner a = {
		.live = live,
		.file = file,
		.leaf = ir_new(ir_scratch(live->fn), uint32_t, live->positions + 1),
	};
	ir_indices order = order_bundles(&a, bundles);

	make_tree(&a);
	add_hints(bundles, live);

	for (uint32_t size = 4; size; size /= 2) {
		for (uint32_t i = 0; i < order.count; i++) {
			struct ra_bundle *bundle = &bundles->at[order.at[i]];

			if (bundle->size == size && !assign_bundle(&a, bundle))
				return false;
		}
	}

	for (uint32_t reg = 0; reg < live->regs; reg++) {
		uint32_t lane;
		uint32_t root = ra_bundle_of(bundles, reg, &lane);

		if (live->fn->regs.at[reg].class == live->class)
			live->fn->regs.at[reg].assigned = bundles->at[root].assigned + lane;
	}
	return true;
}
