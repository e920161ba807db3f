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
	uint32_t *start;		/* by place in the tree: its block's first edge */
	uint32_t *target;
	/* An edge is in the frontier of its source's dominators that lie past this place. */
	uint32_t *after;
	uint32_t count;
	ir_edges hidden;		/* leaves of the tree, with their values */
};

struct variable {
	uint32_t first_def, latest_def;	/* blocks, plus 1 */
	uint32_t last_read;		/* the last block that reads it before any write, plus 1 */
	bool escapes;			/* first_def does not dominate every access */
};

/* A variable's register, plus 1, up to a place in the dominator tree. */
struct binding {
	uint32_t reg, scope_end;
};

struct undo {
	struct binding old;
	uint32_t variable, scope_end;
};

typedef IR_VECTOR(struct undo) undo_log;

struct ssa {
	struct ir_function *fn;
	struct ir_arena *arena;
	const struct ir_tree *tree;
	struct ir_old_regs old;
	struct variable *variables;
	struct binding *bindings;
	struct frontiers frontiers;
	ir_indices work;
	undo_log undo;
	ir_edges phis;			/* from a block to a variable */
	uint32_t results, phi_sources;
	uint32_t *queued, *has_phi;	/* by block: the latest such variable, plus 1 */
};

static void index_frontiers(struct ssa *s)
{
	const struct ir_graph *succs = &s->fn->flow->succs;
	uint32_t blocks = s->fn->blocks.count;
	uint32_t *previous = ir_new(s->arena, uint32_t, blocks);
	uint32_t *block_at = ir_new(s->arena, uint32_t, blocks);
	struct frontiers *f = &s->frontiers;
	uint32_t next = 0;

	for (uint32_t i = 0; i < blocks; i++) {
		previous[i] = s->tree->first[s->tree->parent[i]];
		block_at[s->tree->first[i]] = i;
	}
	f->count = succs->start[blocks];
	f->start = ir_new(s->arena, uint32_t, blocks + 1);
	f->target = ir_new(s->arena, uint32_t, f->count);
	f->after = ir_new(s->arena, uint32_t, 2 * f->count);

	for (uint32_t place = 0; place < blocks; place++) {
		ir_for_each_successor(to, succs, block_at[place]) {
			f->target[next] = *to;
			f->after[f->count + next++] = previous[*to];
			previous[*to] = place;
		}
		f->start[place + 1] = next;
	}
	for (uint32_t node = f->count; node-- > 1;)
		f->after[node] = ir_min(f->after[2 * node], f->after[2 * node + 1]);
}

static void enqueue(struct ssa *s, uint32_t block, uint32_t variable)
{
	if (s->queued[block] == variable + 1)
		return;
	s->queued[block] = variable + 1;
	ir_push(s->arena, &s->work, block);
}

static bool is_below_first_def(const struct ssa *s, const struct variable *variable, uint32_t block)
{
	return variable->first_def && variable->first_def != block + 1 &&
	       ir_tree_contains(s->tree, variable->first_def - 1, block);
}

static bool may_be_live(const struct ssa *s, const struct variable *variable, uint32_t block)
{
	if (variable->last_read <= s->fn->flow->reach[block].first)
		return false;
	return variable->escapes || is_below_first_def(s, variable, block);
}

static void plan_phi(struct ssa *s, uint32_t block, uint32_t variable)
{
	if (s->has_phi[block] == variable + 1 || !may_be_live(s, &s->variables[variable], block))
		return;
	s->has_phi[block] = variable + 1;
	s->phi_sources += ir_degree(&s->fn->flow->preds, block);
	if (s->phi_sources > MAX_PHI_SOURCES)
		ir_fail(s->arena->ctx, IR_INVALID,
			"error: in %s, registers cross merging branches more than %u times",
			s->fn->symbol->name, MAX_PHI_SOURCES);
	ir_push(s->arena, &s->phis, { block, variable });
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
			plan_phi(s, f->target[node - f->count], variable);
			ir_push(s->arena, &f->hidden, { node, f->after[node] });
			set_leaf(f, node, IR_NO_INDEX);
		} else {
			stack[depth++] = 2 * node;
			stack[depth++] = 2 * node + 1;
		}
	}
}

static void visit_frontier(struct ssa *s, uint32_t block, uint32_t variable)
{
	const struct frontiers *f = &s->frontiers;
	uint32_t place = s->tree->first[block];
	uint32_t low = f->count + f->start[place];
	uint32_t high = f->count + f->start[s->tree->last[block] + 1];

	for (; low < high; low /= 2, high /= 2) {
		if (low & 1)
			visit_edges(s, low++, place, variable);
		if (high & 1)
			visit_edges(s, --high, place, variable);
	}
}

static void survey_insn(struct ssa *s, const struct ir_insn *insn, uint32_t block,
			ir_edges *rewrites)
{
	ir_for_each_src(src, insn) {
		struct variable *variable = &s->variables[src->kind == IR_REG ? src->reg : 0];

		if (src->kind == IR_REG && variable->latest_def != block + 1) {
			variable->last_read = block + 1;
			variable->escapes |= !is_below_first_def(s, variable, block);
		}
	}
	s->results += insn->defs;
	ir_for_each_def(def, insn) {
		struct variable *variable = &s->variables[def->kind == IR_REG ? def->reg : 0];

		if (def->kind != IR_REG || variable->latest_def == block + 1)
			continue;
		if (variable->first_def) {
			variable->escapes |= !is_below_first_def(s, variable, block);
			ir_push(s->arena, rewrites, { def->reg, block });
		} else {
			variable->first_def = block + 1;
		}
		variable->latest_def = block + 1;
	}
}

static void plan_phis(struct ssa *s)
{
	struct ir_function *fn = s->fn;
	struct ir_graph writers;
	ir_edges rewrites = {};

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			survey_insn(s, insn, block->index, &rewrites);
	}
	writers = ir_graph_new(s->arena, fn->regs.count, &rewrites, false);

	for (uint32_t i = 0; i < fn->regs.count; i++) {
		const struct variable *variable = &s->variables[i];

		if (!variable->last_read ||
		    (!variable->escapes && variable->first_def == variable->latest_def))
			continue;
		if (variable->first_def)
			enqueue(s, variable->first_def - 1, i);
		ir_for_each_successor(writer, &writers, i)
			enqueue(s, *writer, i);
		while (s->work.count)
			visit_frontier(s, s->work.at[--s->work.count], i);
		while (s->frontiers.hidden.count) {
			struct ir_edge leaf = s->frontiers.hidden.at[--s->frontiers.hidden.count];

			set_leaf(&s->frontiers, leaf.from, leaf.to);
		}
	}
}

/* In the order of the blocks, for the sake of the cache. A phi's index is its variable. */
static void add_phis(struct ssa *s)
{
	struct ir_function *fn = s->fn;
	struct ir_graph planned = ir_graph_new(s->arena, fn->blocks.count, &s->phis, false);

	ir_for_each_block(block, fn) {
		ir_for_each_successor(variable, &planned, block->index) {
			struct ir_builder b = ir_before(fn, block->first);

			ir_emit_n(&b, IR_PHI, ir_class_type(fn->regs.at[*variable].class),
				  IR_LIST(ir_reg(*variable)), NULL, block->preds.count);
			b.last->index = *variable;
		}
	}
}

static struct ir_operand value_of(const struct ssa *s, uint32_t variable)
{
	uint32_t reg = s->bindings[variable].reg;

	return reg ? ir_reg(reg - 1) : ir_none();
}

/*
 * Of the values whose scopes end together, only the one before them all is wanted again. None is
 * if each block writes the variable before it reads it.
 */
static void bind(struct ssa *s, uint32_t variable, uint32_t reg, uint32_t scope_end)
{
	struct binding *binding = &s->bindings[variable];

	if (s->variables[variable].last_read && (!binding->reg || binding->scope_end != scope_end))
		ir_push(s->arena, &s->undo, { *binding, variable, scope_end });
	*binding = (struct binding){ reg + 1, scope_end };
}

static void rename_insn(struct ssa *s, struct ir_insn *insn, uint32_t scope_end)
{
	for (uint32_t i = 0; i < insn->srcs && insn->op != IR_PHI; i++) {
		struct ir_operand *src = &insn->src[i];
		uint8_t mod = src->mod;

		if (src->kind == IR_IMM)
			src->imm &= ir_type_mask(ir_src_type(insn, i));
		if (src->kind == IR_REG)
			*src = value_of(s, src->reg);
		src->mod = mod;
	}
	ir_for_each_def(def, insn) {
		uint32_t variable = def->reg;

		if (def->kind != IR_REG)
			continue;
		*def = ir_reg_of_class(s->fn, s->old.at[variable].class);
		s->fn->regs.at[def->reg].def = insn;
		bind(s, variable, def->reg, scope_end);
	}
}

static void rename_block(struct ssa *s, struct ir_block *block)
{
	while (s->undo.count &&
	       s->undo.at[s->undo.count - 1].scope_end < s->tree->first[block->index]) {
		struct undo *undo = &s->undo.at[--s->undo.count];

		s->bindings[undo->variable] = undo->old;
	}
	ir_for_each_insn(insn, block)
		rename_insn(s, insn, s->tree->last[block->index]);
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		ir_for_each_phi(phi, block->succ[edge])
			phi->src[block->slot[edge]] = value_of(s, phi->index);
	}
}

void ir_build_ssa(struct ir_function *fn)
{
	struct ir_arena *arena = ir_scratch(fn);
	struct ssa s = {
		.fn = fn,
		.arena = arena,
		.tree = &fn->flow->dominators,
		.variables = ir_new(arena, struct variable, fn->regs.count + 1),
		.bindings = ir_new(arena, struct binding, fn->regs.count),
		.queued = ir_new(arena, uint32_t, fn->blocks.count),
		.has_phi = ir_new(arena, uint32_t, fn->blocks.count),
	};
	ir_blocks order;

	ir_find_dominators(fn);
	index_frontiers(&s);
	plan_phis(&s);
	add_phis(&s);

	s.old = ir_restart_regs(fn, s.results + s.phis.count);
	order = ir_dominance_order(fn);
	ir_for_each_block_of(block, &order)
		rename_block(&s, block);
	ir_arena_reset(&s.old.heap);
	fn->form = IR_FORM_SSA;
}
