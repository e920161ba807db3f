// SPDX-License-Identifier: MIT
/* Ties together the words of each group, and the two sides of moves, in aligned bundles. */
#include "ra/ra.h"

uint32_t ra_bundle_of(ra_bundles *bundles, uint32_t reg, uint32_t *lane)
{
	struct ra_bundle *at = bundles->at;

	*lane = 0;
	while (at[reg].parent != reg) {
		struct ra_bundle *parent = &at[at[reg].parent];

		at[reg].offset += parent->offset;
		at[reg].parent = parent->parent;
		*lane += at[reg].offset;
		reg = at[reg].parent;
	}
	return reg;
}

/* Puts lane `lane` of bundle `a` and the register `b` in the same place, if that can be. */
static bool unite(ra_bundles *bundles, uint32_t a, uint32_t lane, uint32_t b)
{
	uint32_t lanes[2];
	uint32_t roots[2] = { ra_bundle_of(bundles, a, lanes),
			      ra_bundle_of(bundles, b, lanes + 1) };
	bool outer = bundles->at[roots[1]].size >= bundles->at[roots[0]].size;
	struct ra_bundle *large = &bundles->at[roots[outer]];
	struct ra_bundle *small = &bundles->at[roots[!outer]];
	uint32_t offset;

	lanes[0] += lane;
	offset = lanes[outer] - lanes[!outer];
	if (large == small)
		return !offset;
	if (offset >= large->size || offset % small->size)
		return false;
	for (uint32_t i = 0; i < small->size; i++) {
		if (ra_sets_overlap(&large->lanes[offset + i], &small->lanes[i]))
			return false;
	}

	for (uint32_t i = 0; i < small->size; i++)
		ra_set_merge(&large->lanes[offset + i], &small->lanes[i]);
	small->parent = roots[outer];
	small->offset = offset;
	return true;
}

static uint32_t lanes_for(const struct ra_tie *group)
{
	return group->count == 3 ? 4 : group->count;
}

/* Whether its words lie side by side already, as an address's do after its first use. */
static bool is_bundled(ra_bundles *bundles, const struct ra_tie *group)
{
	uint32_t first, lane;
	uint32_t root = ra_bundle_of(bundles, group->regs[0], &first);

	for (uint32_t i = 1; i < group->count; i++) {
		if (ra_bundle_of(bundles, group->regs[i], &lane) != root || lane != first + i)
			return false;
	}
	return !(first % lanes_for(group));
}

static bool bundle_group(ra_bundles *bundles, struct ir_function *fn, const struct ra_tie *group)
{
	uint32_t size = lanes_for(group);
	uint32_t frame = bundles->count;

	if (is_bundled(bundles, group))
		return true;
	ir_push(ir_scratch(fn), bundles, {
		.lanes = ir_new(ir_scratch(fn), struct ra_set, size), .parent = frame, .size = size,
	});
	for (uint32_t i = 0; i < group->count; i++) {
		if (!unite(bundles, frame, i, group->regs[i]))
			return false;
	}
	return true;
}

static bool is_too_tight(const struct ir_function *fn, const struct ra_tie *group,
			 enum ra_slack slack)
{
	uint32_t pinned = 0;

	for (uint32_t i = 0; i < group->count; i++)
		pinned += fn->regs.at[group->regs[i]].pinned;
	if (pinned == group->count)
		return false;
	if (pinned)
		return slack >= RA_LOOSE_SPILLS;
	return slack >= (group->count > 2 ? RA_LOOSE_QUADS : RA_LOOSE_PAIRS);
}

/* Gives the group registers of its own. If all are new, they can always be bundled. */
static void isolate_group(struct ir_function *fn, const struct ra_tie *tie, bool all)
{
	struct ir_insn *insn = tie->insn;
	bool result = tie->result;
	struct ir_operand *group = result ? &insn->def[tie->first] : &insn->src[tie->first];
	struct ir_builder b = result ? ir_after(fn, insn) : ir_before(fn, insn);

	for (uint32_t i = 0; i < group->group; i++) {
		struct ir_operand shared = ir_plain(group[i]);
		struct ir_operand own;

		if (!all && fn->regs.at[shared.reg].pinned)
			continue;
		own = ir_reg_new(fn, IR_U32);
		fn->regs.at[own.reg].pinned = true;
		ir_copy(&b, result ? shared : own, result ? own : shared);
		group[i].reg = own.reg;
	}
}

/* The places in a list of ties: those in the deepest loops first, and otherwise in order. */
static uint32_t *order_ties(const struct ra_liveness *live, const ra_ties *ties)
{
	struct ir_arena *arena = ir_scratch(live->fn);
	const struct ir_flow *flow = live->fn->flow;
	ir_edges ranks;

	ir_reserve(arena, &ranks, ties->count);
	for (uint32_t i = 0; i < ties->count; i++)
		ir_push(arena, &ranks, { flow->loop_count - ties->at[i].depth, i });
	return ir_graph_new(arena, flow->loop_count + 1, &ranks, false).to;
}

static bool is_in_group(ra_bundles *bundles, uint32_t reg)
{
	uint32_t lane;

	return bundles->at[ra_bundle_of(bundles, reg, &lane)].size > 1;
}

static bool bundle_groups(ra_bundles *bundles, const struct ra_liveness *live, enum ra_slack slack)
{
	const uint32_t *order = order_ties(live, &live->groups);
	bool all = true;

	for (uint32_t i = 0; i < live->groups.count; i++) {
		const struct ra_tie *group = &live->groups.at[order[i]];
		bool too_tight = is_too_tight(live->fn, group, slack);

		if (too_tight || !bundle_group(bundles, live->fn, group)) {
			isolate_group(live->fn, group, !too_tight);
			all = false;
		}
	}
	return all;
}

static void bundle_moves(ra_bundles *bundles, const struct ra_liveness *live, enum ra_slack slack)
{
	const uint32_t *order = order_ties(live, &live->moves);

	for (uint32_t i = 0; i < live->moves.count; i++) {
		const uint32_t *regs = live->moves.at[order[i]].regs;

		if (slack == RA_TIGHT ||
		    (!is_in_group(bundles, regs[0]) && !is_in_group(bundles, regs[1])))
			unite(bundles, regs[0], 0, regs[1]);
	}
}

bool ra_bundle(ra_bundles *bundles, const struct ra_liveness *live, enum ra_slack slack)
{
	ir_reserve(ir_scratch(live->fn), bundles, live->regs + live->groups.count);
	bundles->count = live->regs;
	for (uint32_t reg = 0; reg < live->regs; reg++)
		bundles->at[reg] = (struct ra_bundle){ &live->sets[reg], .parent = reg, .size = 1 };

	if (!bundle_groups(bundles, live, slack))
		return false;
	if (slack != RA_NO_BUNDLED_MOVES)
		bundle_moves(bundles, live, slack);
	return true;
}
