// SPDX-License-Identifier: MIT
/* Leaves SSA form. A phi and a source share a register unless both are live at once. */
#include "ra/ra.h"

/* A phi's result, and its source along one edge. */
struct wish {
	uint32_t result, source;
};

typedef IR_VECTOR(struct wish) wish_list;

struct survey {
	struct ir_arena unsorted;
	wish_list wishes;
	ir_edges ranks;			/* from a rank to a wish */
	bool *involved;			/* by register */
	bool has_class[IR_CLASS_PRED + 1];
};

/* Deeper loops choose first, and in each the edges on which moves would need a jump too. */
static void survey_edge(struct ir_function *fn, struct survey *s, struct ir_block *pred,
			unsigned int edge)
{
	struct ir_block *join = pred->succ[edge];
	uint32_t depth = ir_min(ir_loop_depth(pred), ir_loop_depth(join));
	uint32_t rank = 2 * (fn->flow->loop_count - depth) + !pred->succ[1];

	ir_for_each_phi(phi, join) {
		const struct ir_operand *src = &phi->src[pred->slot[edge]];

		if (src->kind != IR_REG)
			continue;
		s->has_class[ir_type_class(phi->type)] = true;
		s->involved[phi->def[0].reg] = true;
		s->involved[src->reg] = true;
		ir_push(&s->unsorted, &s->ranks, { rank, s->wishes.count });
		ir_push(&s->unsorted, &s->wishes, { phi->def[0].reg, src->reg });
	}
}

static void survey_block(struct ir_function *fn, struct survey *s, struct ir_block *block)
{
	if (block->preds.count == 1) {
		ir_for_each_phi(phi, block)
			phi->op = IR_MOV;
	}
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		if (block->succ[edge]->preds.count > 1)
			survey_edge(fn, s, block, edge);
	}
}

static struct survey survey(struct ir_function *fn)
{
	struct survey s = {
		.unsorted.ctx = fn->module->ctx,
		.involved = ir_new(ir_scratch(fn), bool, fn->regs.count),
	};
	const uint32_t *order;
	struct wish *sorted;

	for (uint32_t i = fn->blocks.count; i--;)
		survey_block(fn, &s, ir_step_back(fn, i));

	order = ir_graph_new(&s.unsorted, 2 * fn->flow->loop_count + 2, &s.ranks, false).to;
	sorted = ir_new(ir_scratch(fn), struct wish, s.wishes.count);
	for (uint32_t i = 0; i < s.wishes.count; i++)
		sorted[i] = s.wishes.at[order[i]];
	s.wishes.at = sorted;
	ir_arena_reset(&s.unsorted);
	return s;
}

static void grant(struct ra_liveness *live, uint32_t *shared, struct wish wish)
{
	uint32_t a = ir_find_root(shared, wish.result);
	uint32_t b = ir_find_root(shared, wish.source);

	if (a != b && !ra_sets_overlap(&live->sets[a], &live->sets[b])) {
		ra_set_merge(&live->sets[a], &live->sets[b]);
		shared[b] = a;
	}
}

static void coalesce(struct ir_function *fn, const struct survey *s, uint32_t *shared,
		     enum ir_class class)
{
	struct ra_liveness live = { .fn = fn, .class = class, .wanted = s->involved };

	if (!s->has_class[class])
		return;
	ra_find_liveness(&live);
	ir_arena_reset(&live.details);
	for (uint32_t i = 0; i < s->wishes.count; i++) {
		struct wish wish = s->wishes.at[i];

		if (fn->regs.at[wish.result].class == class)
			grant(&live, shared, wish);
	}
}

/* A move from nothing costs nothing, and ends the register's life on that path. */
static void emit_moves(struct ir_copier *copier, struct ir_block *block, uint32_t slot)
{
	struct ir_block *pred = block->preds.at[slot];
	struct ir_builder b;

	ir_for_each_phi(phi, block)
		ir_copier_add(copier, phi->def[0].reg, phi->src[slot]);
	if (!copier->targets.count)
		return;
	if (pred->succ[1])
		pred = ir_split_edge(copier->fn, pred, ir_edge_of(block, slot));
	b = ir_before(copier->fn, pred->last);
	ir_copier_emit(copier, &b);
}

/* Also numbers the registers that are still in use from 0, to keep later tables small. */
static void rename_operand(struct ir_function *fn, struct ir_operand *operand, uint32_t *shared,
			   const struct ir_reg *old, uint32_t *renamed)
{
	uint32_t root;

	if (operand->kind != IR_REG)
		return;
	root = ir_find_root(shared, operand->reg);
	if (!renamed[root])
		renamed[root] = ir_reg_of_class(fn, old[root].class).reg + 1;
	operand->reg = renamed[root] - 1;
}

static bool is_settled(const struct ir_insn *phi)
{
	ir_for_each_src(src, phi) {
		if (!ir_same_operand(*src, phi->def[0]))
			return false;
	}
	return true;
}

/* Drops the phis that need no move, and returns the blocks that have others. */
static ir_blocks rename_all(struct ir_function *fn, uint32_t *shared)
{
	uint32_t *renamed = ir_new(ir_scratch(fn), uint32_t, fn->regs.count);
	struct ir_old_regs old = ir_restart_regs(fn, 0);
	ir_blocks joins = {};

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			ir_for_each_src(src, insn)
				rename_operand(fn, src, shared, old.at, renamed);
			ir_for_each_def(def, insn)
				rename_operand(fn, def, shared, old.at, renamed);
			if (insn->op == IR_PHI && is_settled(insn))
				ir_remove(insn);
		}
		if (block->first->op == IR_PHI)
			ir_push(ir_scratch(fn), &joins, block);
	}
	ir_arena_reset(&old.heap);
	return joins;
}

void ra_remove_phis(struct ir_function *fn)
{
	uint32_t *shared = ir_identity(ir_scratch(fn), fn->regs.count);
	uint32_t blocks = fn->blocks.count;
	struct survey s = survey(fn);
	struct ir_copier copier;
	ir_blocks joins;

	coalesce(fn, &s, shared, IR_CLASS_32);
	coalesce(fn, &s, shared, IR_CLASS_PRED);
	joins = rename_all(fn, shared);
	fn->form = IR_FORM_VARIABLES;

	ir_copier_init(&copier, fn);
	ir_for_each_block_of(block, &joins) {
		for (uint32_t slot = 0; slot < block->preds.count; slot++)
			emit_moves(&copier, block, slot);
		ir_for_each_phi(phi, block)
			ir_remove(phi);
	}
	if (fn->blocks.count != blocks)
		ir_analyse_flow(fn);
}
