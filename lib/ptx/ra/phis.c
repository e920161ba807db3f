// SPDX-License-Identifier: MIT
/* Leaves SSA form. A phi and a source share a register unless both are live at once. */
#include "ra/ra.h"

/* Gives each edge into a phi a block where moves can go. */
void ir_isolate_edges(struct ir_function *fn)
{
	ir_for_each_block(block, fn) {
		if (block->preds.count == 1) {
			ir_for_each_phi(phi, block)
				phi->op = IR_MOV;
		}
		for (uint32_t i = 0; i < block->preds.count && block->first->op == IR_PHI; i++) {
			if (block->preds.at[i]->succ[1])
				ir_split_edge(fn, block->preds.at[i], ir_edge_of(block, i));
		}
	}
	ir_analyse_flow(fn);
}

static void coalesce_edge(struct ra_liveness *live, uint32_t *shared, struct ir_block *pred)
{
	ir_for_each_phi(phi, pred->succ[0]) {
		const struct ir_operand *src = &phi->src[pred->slot[0]];
		uint32_t a, b;

		if (!ra_is_of_class(live, src))
			continue;
		a = ir_find_root(shared, phi->def[0].reg);
		b = ir_find_root(shared, src->reg);
		if (a != b && !ra_sets_overlap(&live->sets[a], &live->sets[b])) {
			ra_set_merge(&live->sets[a], &live->sets[b]);
			shared[b] = a;
		}
	}
}

/* The edges in the deepest loops choose first. */
static void coalesce(struct ir_function *fn, uint32_t *shared, enum ir_class class)
{
	struct ra_liveness live;
	struct ir_graph by_depth;
	ir_edges edges = {};
	bool any = false;

	ir_for_each_block(block, fn) {
		ir_for_each_phi(phi, block)
			any |= ir_type_class(phi->type) == class;
		if (block->succ[0] && block->succ[0]->first->op == IR_PHI)
			ir_push(ir_scratch(fn), &edges, { ir_loop_depth(block), block->index });
	}
	if (!any)
		return;

	ra_find_liveness(&live, fn, class);
	by_depth = ir_graph_new(ir_scratch(fn), fn->loops.count + 1, &edges, false);
	for (uint32_t i = edges.count; i--;)
		coalesce_edge(&live, shared, fn->blocks.at[by_depth.to[i]]);
}

/* A move from nothing costs nothing, and ends the register's life on that path. */
static void emit_moves(struct ir_copier *copier, struct ir_block *block)
{
	for (uint32_t i = 0; i < block->preds.count && block->first->op == IR_PHI; i++) {
		struct ir_builder b = ir_before(copier->fn, block->preds.at[i]->last);

		ir_for_each_phi(phi, block)
			ir_copier_add(copier, phi->def[0].reg, phi->src[i]);
		ir_copier_emit(copier, &b);
	}
	ir_for_each_phi(phi, block)
		ir_remove(phi);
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

void ra_remove_phis(struct ir_function *fn)
{
	uint32_t *shared = ir_identity(ir_scratch(fn), fn->regs.count);
	uint32_t *renamed = ir_new(ir_scratch(fn), uint32_t, fn->regs.count);
	const struct ir_reg *old = fn->regs.at;
	struct ir_copier copier;

	coalesce(fn, shared, IR_CLASS_32);
	coalesce(fn, shared, IR_CLASS_PRED);

	ir_restart_regs(fn);
	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			ir_for_each_src(src, insn)
				rename_operand(fn, src, shared, old, renamed);
			ir_for_each_def(def, insn)
				rename_operand(fn, def, shared, old, renamed);
		}
	}

	ir_copier_init(&copier, fn);
	ir_for_each_block(block, fn)
		emit_moves(&copier, block);
}
