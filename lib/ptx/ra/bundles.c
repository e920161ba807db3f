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

/* Whether its words lie side by side already, as an address's do after its first use. */
static bool is_bundled(ra_bundles *bundles, const struct ir_operand *group, uint32_t size)
{
	uint32_t first, lane;
	uint32_t root = ra_bundle_of(bundles, group->reg, &first);

	for (uint32_t i = 1; i < group->group; i++) {
		if (ra_bundle_of(bundles, group[i].reg, &lane) != root || lane != first + i)
			return false;
	}
	return !(first % size);
}

static bool bundle_group(ra_bundles *bundles, struct ir_function *fn,
			 const struct ir_operand *group)
{
	uint32_t size = group->group == 3 ? 4 : group->group;
	uint32_t frame = bundles->count;

	if (is_bundled(bundles, group, size))
		return true;
	ir_push(ir_scratch(fn), bundles, {
		.lanes = ir_new(ir_scratch(fn), struct ra_set, size), .parent = frame, .size = size,
	});
	for (uint32_t i = 0; i < group->group; i++) {
		if (!unite(bundles, frame, i, group[i].reg))
			return false;
	}
	return true;
}

static bool is_too_tight(const struct ir_function *fn, const struct ir_operand *group,
			 enum ra_slack slack)
{
	uint32_t pinned = 0;

	for (uint32_t i = 0; i < group->group; i++)
		pinned += fn->regs.at[group[i].reg].pinned;
	if (pinned == group->group)
		return false;
	if (pinned)
		return slack >= RA_LOOSE_SPILLS;
	return slack >= (group->group > 2 ? RA_LOOSE_QUADS : RA_LOOSE_PAIRS);
}

/* Gives the group registers of its own. If all are new, they can always be bundled. */
static void isolate_group(struct ir_function *fn, struct ir_insn *insn, struct ir_operand *group,
			  bool result, bool all)
{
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

static bool bundle_operands(ra_bundles *bundles, struct ir_function *fn, struct ir_insn *insn,
			    bool results, enum ra_slack slack)
{
	struct ir_operand *list = results ? insn->def : insn->src;
	uint32_t count = results ? insn->defs : insn->srcs;
	bool all = true;

	for (uint32_t i = 0; i < count; i++) {
		if (list[i].kind != IR_REG || list[i].group < 2)
			continue;
		if (is_too_tight(fn, &list[i], slack))
			isolate_group(fn, insn, &list[i], results, false);
		else if (!bundle_group(bundles, fn, &list[i]))
			isolate_group(fn, insn, &list[i], results, true);
		else
			continue;
		all = false;
	}
	return all;
}

/* The register that an instruction would like its result to be in, or NULL. */
static const struct ir_operand *partner_of(const struct ra_liveness *live,
					   const struct ir_insn *insn)
{
	if (insn->op == IR_MOV && ra_is_of_class(live, insn->src) && !insn->src->mod)
		return insn->src;
	return (insn->flags & IR_UPDATES) && ra_is_of_class(live, insn->def) ? &insn->src[1] : NULL;
}

/* The blocks in the deepest loops first, and otherwise in order. */
static ir_blocks blocks_by_depth(struct ir_function *fn)
{
	uint32_t loops = fn->flow->loop_count;
	ir_blocks sorted = {};
	ir_edges edges = {};
	uint32_t *order;

	if (!loops)
		return fn->blocks;
	for (uint32_t i = 0; i < fn->blocks.count; i++)
		ir_push(ir_scratch(fn), &edges, { loops - ir_depth_at(fn->flow, i), i });
	order = ir_graph_new(ir_scratch(fn), loops + 1, &edges, false).to;
	for (uint32_t i = 0; i < edges.count; i++)
		ir_push(ir_scratch(fn), &sorted, fn->blocks.at[order[i]]);
	return sorted;
}

static bool is_in_group(ra_bundles *bundles, uint32_t reg)
{
	uint32_t lane;

	return bundles->at[ra_bundle_of(bundles, reg, &lane)].size > 1;
}

static void bundle_moves(ra_bundles *bundles, const ir_edges *moves, enum ra_slack slack)
{
	for (uint32_t i = 0; i < moves->count && slack != RA_NO_BUNDLED_MOVES; i++) {
		struct ir_edge move = moves->at[i];

		if (slack == RA_TIGHT ||
		    (!is_in_group(bundles, move.from) && !is_in_group(bundles, move.to)))
			unite(bundles, move.to, 0, move.from);
	}
}

bool ra_bundle(ra_bundles *bundles, const struct ra_liveness *live, enum ra_slack slack)
{
	struct ir_function *fn = live->fn;
	ir_blocks order = blocks_by_depth(fn);
	ir_edges moves = {};
	bool all = true;

	bundles->at = ir_new(ir_scratch(fn), struct ra_bundle, live->regs);
	bundles->count = live->regs;
	bundles->capacity = live->regs;
	for (uint32_t reg = 0; reg < live->regs; reg++)
		bundles->at[reg] = (struct ra_bundle){ &live->sets[reg], .parent = reg, .size = 1 };

	ir_for_each_block_of(block, &order) {
		ir_for_each_insn(insn, block) {
			const struct ir_operand *partner = partner_of(live, insn);

			if (partner)
				ir_push(ir_scratch(fn), &moves, { partner->reg, insn->def->reg });
			if (live->class != IR_CLASS_32)
				continue;
			all &= bundle_operands(bundles, fn, insn, false, slack);
			all &= bundle_operands(bundles, fn, insn, true, slack);
		}
	}
	if (all)
		bundle_moves(bundles, &moves, slack);
	return all;
}
