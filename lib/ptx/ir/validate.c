// SPDX-License-Identifier: MIT
/* Checks the rules of the form that a function is in, and names the pass that broke one. */
#include "ir/pass.h"

struct validator {
	struct ir_function *fn;
	const char *pass;
	const struct ir_insn *insn;
	const struct ir_insn **def;	/* in SSA form, by register */
};

static void require(struct validator *v, bool holds, const char *rule)
{
	struct ir_context *ctx = v->fn->module->ctx;

	if (holds)
		return;
	ir_printf(ctx, &ctx->log, "internal error: in %s after the pass \"%s\": %s\n",
		  v->fn->symbol->name, v->pass, rule);
	if (v->insn) {
		ir_printf(ctx, &ctx->log, "line %u: ", v->insn->line);
		ir_print_insn(v->fn, &ctx->log, v->insn);
	}
	ir_fail(ctx, IR_INTERNAL, "please report this, with the PTX that caused it");
}

static unsigned int successors_of(const struct ir_insn *insn)
{
	if (insn->op == IR_BRANCH)
		return 2;
	return insn->op == IR_JUMP || insn->op == IR_SYNC;
}

static void check_edges(struct validator *v, const struct ir_block *block)
{
	v->insn = block->last;
	require(v, block->last && ir_is_terminator(block->last), "a block has no end");
	require(v, block->index || !block->preds.count, "the entry has a predecessor");

	for (unsigned int edge = 0; edge < 2; edge++) {
		const struct ir_block *succ = block->succ[edge];

		require(v, !succ == (edge >= successors_of(block->last)),
			"the edges do not match the block's end");
		require(v, !succ || (block->slot[edge] < succ->preds.count &&
				     succ->preds.at[block->slot[edge]] == block),
			"an edge is missing from its target's list");
	}
	for (uint32_t i = 0; i < block->preds.count; i++) {
		const struct ir_block *pred = block->preds.at[i];

		require(v, pred->succ[ir_edge_of(block, i)] == block, "a predecessor has no edge");
	}
}

static void check_analysis(struct validator *v, const struct ir_block *block)
{
	const struct ir_flow *flow = v->fn->flow;
	bool current = ir_degree(&flow->succs, block->index) == successors_of(block->last) &&
		       flow->leaving[block->index] == block->leaving;

	ir_for_each_successor(index, &flow->succs, block->index) {
		const struct ir_block *succ = v->fn->blocks.at[*index];

		current &= succ == block->succ[0] || succ == block->succ[1];
	}
	require(v, current, "the flow has changed since it was analysed");
}

static void check_register(struct validator *v, const struct ir_operand *operand, enum ir_type type)
{
	const struct ir_function *fn = v->fn;
	enum ir_class class = ir_type_class(type);

	if (class == IR_CLASS_64 && fn->form >= IR_FORM_WORDS)
		class = IR_CLASS_32;
	if (operand->kind != IR_REG) {
		require(v, class != IR_CLASS_PRED || operand->kind <= IR_IMM,
			"a predicate is neither a register nor an immediate");
		return;
	}
	require(v, fn->regs.at[operand->reg].class == class, "a register is of the wrong class");

	if (fn->form >= IR_FORM_ALLOCATED && class != IR_CLASS_PRED) {
		require(v, operand->reg + ir_words(operand) <= fn->register_limit,
			"a register is past the limit");
		require(v, !(operand->reg % (operand->group == 3 ? 4 : ir_words(operand))),
			"a group is not aligned");
	}
}

static void check_operands(struct validator *v, const struct ir_insn *insn, bool results)
{
	const struct ir_operand *list = results ? insn->def : insn->src;
	uint32_t count = results ? insn->defs : insn->srcs;
	bool any_width = v->fn->form == IR_FORM_VARIABLES &&
			 (insn->op == IR_CALL || insn->op == IR_PARAMS || insn->op == IR_RETURN);

	for (uint32_t i = 0, index = 0; i < count; index++) {
		enum ir_type type = results ? ir_def_type(insn, index) : ir_src_type(insn, index);
		uint32_t end = i + (v->fn->form == IR_FORM_WORDS ? ir_words(&list[i]) : 1);

		require(v, end <= count, "a group is cut short");
		for (; i < end; i++) {
			require(v, !results || list[i].kind <= IR_REG || list[i].kind == IR_INDEX,
				"a result is a constant");
			if (any_width && ir_class_of(v->fn, list[i]) == IR_CLASS_64)
				continue;
			check_register(v, &list[i], type);
		}
	}
}

static void check_dominance(struct validator *v, const struct ir_insn *insn)
{
	for (uint32_t i = 0; i < insn->srcs; i++) {
		const struct ir_insn *use = insn;
		const struct ir_insn *def;

		if (insn->src[i].kind != IR_REG)
			continue;
		def = v->def[insn->src[i].reg];
		require(v, def, "a register is read but never written");
		if (insn->op == IR_PHI)
			use = insn->block->preds.at[i]->last;
		require(v, def->block == use->block ? def->index < use->index :
						      ir_dominates(v->fn, def->block, use->block),
			"a write does not dominate a read");
	}
}

static void check_insn(struct validator *v, const struct ir_block *block,
		       const struct ir_insn *insn)
{
	v->insn = insn;
	require(v, insn->block == block && (insn->next ? insn->next->prev : block->last) == insn,
		"the list of instructions is broken");
	require(v, !insn->next || !ir_is_terminator(insn) || v->fn->form == IR_FORM_LINEAR,
		"a block goes on after its end");
	require(v, !insn->guard || v->fn->form >= IR_FORM_ALLOCATED, "a guard comes too early");
	if (insn->op == IR_PHI) {
		require(v, ir_is_ssa(v->fn), "a phi is outside SSA form");
		require(v, !insn->prev || insn->prev->op == IR_PHI, "a phi is not at the start");
		require(v, insn->srcs == block->preds.count, "a phi does not match its edges");
	}
	check_operands(v, insn, true);
	check_operands(v, insn, false);
	if (ir_is_ssa(v->fn))
		check_dominance(v, insn);
}

static void check_single_writes(struct validator *v, const struct ir_insn *insn)
{
	v->insn = insn;
	ir_for_each_def(def, insn) {
		if (def->kind != IR_REG)
			continue;
		require(v, !v->def[def->reg], "a register is written twice");
		require(v, v->fn->regs.at[def->reg].def == insn,
			"a register names the wrong writer");
		v->def[def->reg] = insn;
	}
}

void ir_validate(struct ir_function *fn, const char *pass)
{
	struct validator v = { .fn = fn, .pass = pass };

	if (ir_is_ssa(fn)) {
		ir_number(fn);
		v.def = ir_new(ir_scratch(fn), const struct ir_insn *, fn->regs.count);
		ir_for_each_block(block, fn) {
			ir_for_each_insn(insn, block)
				check_single_writes(&v, insn);
		}
	}
	ir_for_each_block(block, fn) {
		/* A builder may leave blocks unfinished that nothing reaches. */
		if (fn->form != IR_FORM_LINEAR && (block->preds.count || !block->index))
			check_edges(&v, block);
		if (ir_is_ssa(fn))
			check_analysis(&v, block);
		ir_for_each_insn(insn, block)
			check_insn(&v, block, insn);
	}
}
