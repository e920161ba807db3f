// SPDX-License-Identifier: MIT
/*
 * Builds SSA form: phis at iterated dominance frontiers, then renaming.
 *
 * Stored frontiers can take quadratic space, so they are found on demand. With
 * the edges sorted by their source's place in the dominator tree, those that
 * leave a block's subtree lie in one run, and a tree of minima lists just the
 * first edge to each target in it. A listed edge is hidden until the next variable.
 */
#include "ir/pass.h"

/* Variables that are assigned deep in a nest need a phi each at every level of it. */
#define MAX_PHI_SOURCES (1u << 22)

struct frontiers {
	uint32_t *start;		/* by dom_first: the block's first edge */
	struct ir_block **target;
	/* An edge is in the frontier of its source's dominators that lie past this place. */
	uint32_t *after;
	uint32_t count;
	ir_edges hidden;		/* leaves of the tree, with their values */
};

struct variable {
	struct ir_block *first_def, *latest_def;
	uint32_t last_read;		/* the last block that reads it before any write, plus 1 */
	bool escapes;			/* first_def does not dominate every access */
	struct ir_operand value;
};

struct undo {
	struct ir_operand value;
	uint32_t variable, scope_end;
};

typedef IR_VECTOR(struct undo) undo_log;

struct ssa {
	struct ir_function *fn;
	struct ir_arena *arena;
	ir_blocks order;
	struct ir_reg *old_regs;
	struct variable *variables;
	struct frontiers frontiers;
	ir_blocks work;
	undo_log undo;
	uint32_t phi_sources;
	uint32_t *queued, *has_phi;	/* by block: the latest such variable, plus 1 */
};

static void index_frontiers(struct ssa *s)
{
	uint32_t blocks = s->fn->blocks.count;
	uint32_t *previous = ir_new(s->arena, uint32_t, blocks);
	struct frontiers *f = &s->frontiers;
	uint32_t next = 0;

	ir_for_each_block(block, s->fn) {
		f->count += block->preds.count;
		previous[block->index] = block->idom ? block->idom->dom_first : 0;
	}
	f->start = ir_new(s->arena, uint32_t, blocks + 1);
	f->target = ir_new(s->arena, struct ir_block *, f->count);
	f->after = ir_new(s->arena, uint32_t, 2 * f->count);

	for (uint32_t place = 0; place < blocks; place++) {
		struct ir_block *block = s->order.at[place];

		for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
			uint32_t to = block->succ[edge]->index;

			f->target[next] = block->succ[edge];
			f->after[f->count + next++] = previous[to];
			previous[to] = place;
		}
		f->start[place + 1] = next;
	}
	for (uint32_t node = f->count; node-- > 1;)
		f->after[node] = ir_min(f->after[2 * node], f->after[2 * node + 1]);
}

static void enqueue(struct ssa *s, struct ir_block *block, uint32_t variable)
{
	if (s->queued[block->index] == variable + 1)
		return;
	s->queued[block->index] = variable + 1;
	ir_push(s->arena, &s->work, block);
}

static bool may_be_live(const struct variable *variable, const struct ir_block *block)
{
	if (variable->last_read <= block->reach_first)
		return false;
	return variable->escapes ||
	       (block != variable->first_def && ir_dominates(variable->first_def, block));
}

/* Until renaming, a phi's index is its variable. */
static void add_phi(struct ssa *s, struct ir_block *block, uint32_t variable)
{
	struct ir_builder b = ir_before(s->fn, block->first);

	if (s->has_phi[block->index] == variable + 1 ||
	    !may_be_live(&s->variables[variable], block))
		return;
	s->has_phi[block->index] = variable + 1;
	s->phi_sources += block->preds.count;
	if (s->phi_sources > MAX_PHI_SOURCES)
		ir_fail(s->arena->ctx, IR_INVALID,
			"error: in %s, registers cross merging branches more than %u times",
			s->fn->symbol->name, MAX_PHI_SOURCES);
	ir_emit_n(&b, IR_PHI, ir_class_type(s->old_regs[variable].class),
		  IR_LIST(ir_reg(variable)), NULL, block->preds.count)->index = variable;
	enqueue(s, block, variable);
}

static void set_leaf(struct frontiers *f, uint32_t node, uint32_t value)
{
	for (; node && f->after[node] != value; node /= 2) {
		f->after[node] = value;
		value = ir_min(value, f->after[node ^ 1]);
	}
}

static void visit_edges(struct ssa *s, uint32_t root, uint32_t place, uint32_t variable)
{
	struct frontiers *f = &s->frontiers;
	uint32_t stack[64] = { root };
	uint32_t depth = 1;

	while (depth) {
		uint32_t node = stack[--depth];

		if (f->after[node] >= place)
			continue;
		if (node >= f->count) {
			add_phi(s, f->target[node - f->count], variable);
			ir_push(s->arena, &f->hidden, { node, f->after[node] });
			set_leaf(f, node, IR_NO_INDEX);
		} else {
			stack[depth++] = 2 * node;
			stack[depth++] = 2 * node + 1;
		}
	}
}

static void visit_frontier(struct ssa *s, const struct ir_block *block, uint32_t variable)
{
	const struct frontiers *f = &s->frontiers;
	uint32_t low = f->count + f->start[block->dom_first];
	uint32_t high = f->count + f->start[block->dom_last + 1];

	for (; low < high; low /= 2, high /= 2) {
		if (low & 1)
			visit_edges(s, low++, block->dom_first, variable);
		if (high & 1)
			visit_edges(s, --high, block->dom_first, variable);
	}
}

static void note_access(struct variable *variable, const struct ir_block *block)
{
	if (!variable->first_def || block == variable->first_def ||
	    !ir_dominates(variable->first_def, block))
		variable->escapes = true;
}

static void survey_insn(struct ssa *s, struct ir_insn *insn, ir_edges *writes)
{
	struct ir_block *block = insn->block;

	ir_for_each_src(src, insn) {
		struct variable *variable = &s->variables[src->kind == IR_REG ? src->reg : 0];

		if (src->kind == IR_REG && variable->latest_def != block) {
			variable->last_read = block->index + 1;
			note_access(variable, block);
		}
	}
	ir_for_each_def(def, insn) {
		struct variable *variable = &s->variables[def->kind == IR_REG ? def->reg : 0];

		if (def->kind != IR_REG || variable->latest_def == block)
			continue;
		if (variable->first_def)
			note_access(variable, block);
		else
			variable->first_def = block;
		variable->latest_def = block;
		ir_push(s->arena, writes, { def->reg, block->index });
	}
}

static void place_phis(struct ssa *s)
{
	struct ir_function *fn = s->fn;
	struct ir_graph writers;
	ir_edges writes = {};

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			survey_insn(s, insn, &writes);
	}
	writers = ir_graph_new(s->arena, fn->regs.count, &writes, false);

	for (uint32_t i = 0; i < fn->regs.count; i++) {
		const struct variable *variable = &s->variables[i];

		if (!variable->last_read ||
		    (!variable->escapes && variable->first_def == variable->latest_def))
			continue;
		ir_for_each_successor(writer, &writers, i)
			enqueue(s, fn->blocks.at[*writer], i);
		while (s->work.count)
			visit_frontier(s, s->work.at[--s->work.count], i);
		while (s->frontiers.hidden.count) {
			struct ir_edge leaf = s->frontiers.hidden.at[--s->frontiers.hidden.count];

			set_leaf(&s->frontiers, leaf.from, leaf.to);
		}
	}
}

static void rename_insn(struct ssa *s, struct ir_insn *insn)
{
	for (uint32_t i = 0; i < insn->srcs && insn->op != IR_PHI; i++) {
		struct ir_operand *src = &insn->src[i];
		uint8_t mod = src->mod;

		if (src->kind == IR_IMM)
			src->imm &= ir_type_mask(ir_src_type(insn, i));
		if (src->kind == IR_REG)
			*src = s->variables[src->reg].value;
		src->mod = mod;
	}
	ir_for_each_def(def, insn) {
		struct variable *variable;

		if (def->kind != IR_REG)
			continue;
		variable = &s->variables[def->reg];
		ir_push(s->arena, &s->undo, { variable->value, def->reg, insn->block->dom_last });
		variable->value = ir_reg_of_class(s->fn, s->old_regs[def->reg].class);
		*def = variable->value;
		s->fn->regs.at[def->reg].def = insn;
	}
}

static void rename_block(struct ssa *s, struct ir_block *block)
{
	while (s->undo.count && s->undo.at[s->undo.count - 1].scope_end < block->dom_first) {
		struct undo *undo = &s->undo.at[--s->undo.count];

		s->variables[undo->variable].value = undo->value;
	}
	ir_for_each_insn(insn, block)
		rename_insn(s, insn);
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		ir_for_each_phi(phi, block->succ[edge])
			phi->src[block->slot[edge]] = s->variables[phi->index].value;
	}
}

void ir_build_ssa(struct ir_function *fn)
{
	struct ir_arena *arena = ir_scratch(fn);
	struct ssa s = {
		.fn = fn,
		.arena = arena,
		.order = ir_dominance_order(fn),
		.old_regs = fn->regs.at,
		.variables = ir_new(arena, struct variable, fn->regs.count + 1),
		.queued = ir_new(arena, uint32_t, fn->blocks.count),
		.has_phi = ir_new(arena, uint32_t, fn->blocks.count),
	};

	index_frontiers(&s);
	place_phis(&s);

	ir_restart_regs(fn);
	ir_for_each_block_of(block, &s.order)
		rename_block(&s, block);
	fn->form = IR_FORM_SSA;
}
