// SPDX-License-Identifier: MIT
/*
 * Where too many registers are live, gives up those that are accessed least for
 * the length of their lives. A constant is made again at each read, a predicate
 * is kept in a word, and a word in the frame.
 */
#include "ra/ra.h"

struct entry {
	float key;
	uint32_t item;
};

/* The least key is at the top. */
typedef IR_VECTOR(struct entry) heap;

struct victim {
	bool spilled, queued;
	float weight;
	uint32_t live_until;		/* during the sweep: the end of its current range */
	uint32_t from, to;
	struct ir_insn *recipe;		/* computes it from nothing */
	struct ir_operand home;
};

struct spiller {
	const struct ra_liveness *live;
	struct ir_function *fn;
	struct ir_arena *arena;
	struct victim *regs;
	struct ir_insn **insn_at;	/* by position / 2; NULL for a label */
	int32_t *relief;		/* by position: the change from the one before */
};

static void heap_push(struct ir_arena *arena, heap *h, struct entry entry)
{
	uint32_t at = h->count;

	ir_push(arena, h, entry);
	for (; at && h->at[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
		h->at[at] = h->at[(at - 1) / 2];
	h->at[at] = entry;
}

static struct entry heap_pop(heap *h)
{
	struct entry top = h->at[0];
	struct entry moved = h->at[--h->count];
	uint32_t at = 0;

	for (uint32_t child = 1; child < h->count; at = child, child = 2 * at + 1) {
		if (child + 1 < h->count && h->at[child + 1].key < h->at[child].key)
			child++;
		if (h->at[child].key >= moved.key)
			break;
		h->at[at] = h->at[child];
	}
	h->at[at] = moved;
	return top;
}

static bool needs_no_register(const struct ir_insn *insn)
{
	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG)
			return false;
	}
	return ir_is_pure(insn) && insn->defs == 1 &&
	       !(insn->flags & (IR_CARRY_IN | IR_CARRY_OUT));
}

static void weigh(struct spiller *s, uint32_t reg)
{
	const struct ra_liveness *live = s->live;
	struct victim *victim = &s->regs[reg];
	uint32_t length = 0;
	uint32_t writes = 0;
	float cost = 0;

	ir_for_each_successor(access, &live->accesses, reg) {
		uint32_t position = *access;
		uint32_t depth = ir_depth_at(s->fn->flow, live->block_at[position / 2]);

		cost += (float)(1u << 3 * ir_min(depth, 8));
		if ((position & 1) && !writes++)
			victim->recipe = s->insn_at[position / 2];
	}
	if (writes != 1 || !needs_no_register(victim->recipe))
		victim->recipe = NULL;

	victim->from = IR_NO_INDEX;
	ra_for_each_range(range, &live->sets[reg]) {
		length += range->to - range->from;
		victim->from = ir_min(victim->from, range->from);
		victim->to = ir_max(victim->to, range->to);
	}
	victim->weight = cost / (float)length / (victim->recipe ? 8.0f : 1.0f);
}

static bool is_accessed_at(const struct spiller *s, uint32_t reg, uint32_t position)
{
	const struct ir_insn *insn = s->insn_at[position / 2];
	bool writes = position & 1;

	if (!insn || position / 2 != insn->index + (writes && insn->op == IR_CALL))
		return false;
	for (uint32_t i = 0; i < (writes ? insn->defs : insn->srcs); i++) {
		const struct ir_operand *operand = writes ? &insn->def[i] : &insn->src[i];

		if (operand->kind == IR_REG && operand->reg == reg)
			return true;
	}
	return false;
}

/* From here on it takes a register only where it is accessed. */
static void give_up(struct spiller *s, uint32_t reg, uint32_t position)
{
	uint32_t latest = position;

	s->regs[reg].spilled = true;
	ra_for_each_range(range, &s->live->sets[reg]) {
		if (range->to > position) {
			s->relief[ir_max(range->from, position + 1)]++;
			s->relief[range->to]--;
		}
	}
	ir_for_each_successor(access, &s->live->accesses, reg) {
		if (*access > latest) {
			latest = *access;
			s->relief[latest]--;
			s->relief[latest + 1]++;
		}
	}
}

static void offer(struct spiller *s, heap *candidates, uint32_t reg)
{
	struct victim *victim = &s->regs[reg];

	if (!victim->spilled && !victim->queued)
		heap_push(s->arena, candidates, (struct entry){ victim->weight, reg });
	victim->queued = true;
}

static uint32_t relieve(struct spiller *s, heap *candidates, uint32_t position, uint32_t excess)
{
	IR_VECTOR(struct entry) busy = {};
	uint32_t count = 0;

	while (count < excess && candidates->count) {
		struct entry entry = heap_pop(candidates);
		struct victim *victim = &s->regs[entry.item];

		victim->queued = false;
		if (victim->live_until <= position)
			continue;
		if (is_accessed_at(s, entry.item, position)) {
			ir_push(s->arena, &busy, entry);
		} else {
			give_up(s, entry.item, position);
			count++;
		}
	}
	for (uint32_t i = 0; i < busy.count; i++)
		offer(s, candidates, busy.at[i].item);
	return count;
}

static bool choose_victims(struct spiller *s, const uint32_t *pressure, uint32_t limit)
{
	const struct ra_liveness *live = s->live;
	struct ir_graph starting;
	ir_edges ranges = {};
	ir_edges starts = {};
	heap candidates = {};
	uint32_t relief = 0;
	uint32_t count = 0;

	for (uint32_t reg = 0; reg < live->regs; reg++) {
		if (!live->sets[reg].count || s->fn->regs.at[reg].pinned)
			continue;
		weigh(s, reg);
		ra_for_each_range(range, &live->sets[reg]) {
			ir_push(s->arena, &starts, { range->from, ranges.count });
			ir_push(s->arena, &ranges, { reg, range->to });
		}
	}
	starting = ir_graph_new(s->arena, live->positions, &starts, false);

	for (uint32_t position = 0; position < live->positions; position++) {
		uint32_t needed;

		ir_for_each_successor(number, &starting, position) {
			struct ir_edge range = ranges.at[*number];

			s->regs[range.from].live_until = range.to;
			offer(s, &candidates, range.from);
		}
		relief += s->relief[position];
		needed = pressure[position] - relief;
		if (needed > limit)
			count += relieve(s, &candidates, position, needed - limit);
	}
	return count;
}

/* Words whose lives do not overlap share a slot. */
static void find_homes(struct spiller *s)
{
	ir_edges starts = {};
	heap occupied = {};
	uint32_t *order;

	for (uint32_t reg = 0; reg < s->live->regs; reg++) {
		if (s->regs[reg].spilled && !s->regs[reg].recipe)
			ir_push(s->arena, &starts, { s->regs[reg].from, reg });
	}
	order = ir_graph_new(s->arena, s->live->positions, &starts, false).to;

	for (uint32_t i = 0; i < starts.count; i++) {
		struct victim *victim = &s->regs[order[i]];

		if (s->live->class == IR_CLASS_PRED)
			victim->home = ir_reg_new(s->fn, IR_U32);
		else if (occupied.count && s->regs[occupied.at[0].item].to <= victim->from)
			victim->home = s->regs[heap_pop(&occupied).item].home;
		else
			victim->home = ir_frame_alloc(s->fn, 4, 4);
		heap_push(s->arena, &occupied, (struct entry){ (float)victim->to, order[i] });
	}
}

static struct victim *victim_of(const struct spiller *s, const struct ir_operand *operand)
{
	if (operand->kind != IR_REG || operand->reg >= s->live->regs)
		return NULL;
	return s->regs[operand->reg].spilled ? &s->regs[operand->reg] : NULL;
}

static struct ir_operand stand_in(struct spiller *s)
{
	struct ir_operand reg = ir_reg_of_class(s->fn, s->live->class);

	s->fn->regs.at[reg.reg].pinned = true;
	return reg;
}

static void restore(struct spiller *s, struct ir_builder *b, const struct victim *victim,
		    struct ir_operand into)
{
	if (victim->recipe) {
		ir_clone(b, victim->recipe)->def[0] = into;
	} else if (s->live->class == IR_CLASS_PRED) {
		ir_emit(b, IR_SETP, IR_U32, into, victim->home, ir_imm(0))->cond = IR_NE;
	} else {
		ir_emit(b, IR_LOAD, IR_U32, into, victim->home)->space = IR_LOCAL;
		s->fn->code.spill_loads += 4;
	}
}

static void save(struct spiller *s, struct ir_builder *b, const struct victim *victim,
		 struct ir_operand value)
{
	if (s->live->class == IR_CLASS_PRED) {
		ir_emit(b, IR_SEL, IR_U32, victim->home, ir_imm(0), ir_imm(1), ir_not(value));
	} else {
		ir_effect(b, IR_STORE, IR_U32, victim->home, value)->space = IR_LOCAL;
		s->fn->code.spill_stores += 4;
	}
}

/* A plain move can itself be the load or the store. */
static bool rewrite_move(struct spiller *s, struct ir_insn *insn)
{
	struct victim *to = victim_of(s, insn->def);
	struct victim *from = victim_of(s, insn->src);
	struct ir_builder b = ir_before(s->fn, insn);

	if (to && insn->src->kind == IR_NONE) {
		if (s->live->class == IR_CLASS_PRED)
			ir_copy(&b, to->home, ir_none());
	} else if (insn->src->kind != IR_REG || insn->src->mod || !to == !from) {
		return false;
	} else if (to) {
		save(s, &b, to, insn->src[0]);
	} else {
		restore(s, &b, from, insn->def[0]);
	}
	return true;
}

static void rewrite_sources(struct spiller *s, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(s->fn, insn);

	ir_for_each_src(src, insn) {
		struct victim *victim = victim_of(s, src);
		uint32_t old = src->reg;
		struct ir_operand reg;

		if (!victim)
			continue;
		reg = stand_in(s);
		restore(s, &b, victim, reg);
		for (struct ir_operand *same = src; same != insn->src + insn->srcs; same++) {
			if (same->kind == IR_REG && same->reg == old)
				same->reg = reg.reg;
		}
	}
}

static void rewrite_insn(struct spiller *s, struct ir_insn *insn)
{
	struct victim *first = insn->defs ? victim_of(s, insn->def) : NULL;
	struct ir_builder b = ir_after(s->fn, insn);

	if ((first && first->recipe) || (insn->op == IR_MOV && rewrite_move(s, insn))) {
		ir_remove(insn);
		return;
	}
	rewrite_sources(s, insn);
	ir_for_each_def(def, insn) {
		struct victim *victim = victim_of(s, def);

		if (victim) {
			def->reg = stand_in(s).reg;
			save(s, &b, victim, ir_plain(*def));
		}
	}
}

/* Sets each one's index to its position / 2. */
static struct ir_insn **list_insns(const struct ra_liveness *live)
{
	struct ir_insn **insn_at = ir_new(ir_scratch(live->fn), struct ir_insn *,
					  live->positions / 2);
	uint32_t next = 0;

	ir_for_each_block(block, live->fn) {
		next++;
		ir_for_each_insn(insn, block) {
			insn->index = next;
			insn_at[next++] = insn;
			if (insn->op == IR_CALL)
				insn_at[next++] = insn;
		}
	}
	return insn_at;
}

bool ra_spill(const struct ra_liveness *live, const uint32_t *pressure, uint32_t limit)
{
	struct ir_arena *arena = ir_scratch(live->fn);
	struct spiller s = {
		.live = live,
		.fn = live->fn,
		.arena = arena,
		.regs = ir_new(arena, struct victim, live->regs),
		.insn_at = list_insns(live),
		.relief = ir_new(arena, int32_t, live->positions + 1),
	};

	if (!choose_victims(&s, pressure, limit))
		return false;
	find_homes(&s);
	ir_for_each_block(block, s.fn) {
		ir_for_each_insn(insn, block)
			rewrite_insn(&s, insn);
	}
	return true;
}
