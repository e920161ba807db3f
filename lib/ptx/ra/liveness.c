// SPDX-License-Identifier: MIT
/*
 * Finds each register's live ranges by walking back from its reads. The walks
 * cost blocks times live registers, so they have a budget; past it, a register
 * that crosses many blocks gets one range over all that could lie between.
 */
#include "ra/ra.h"

#define STEPS_PER_POSITION 8
#define STEPS_FOR_FREE 200000
#define STEPS_PER_REGISTER 4
#define USUAL_OPERANDS 3

/* Each flag holds the latest register that it is true of, plus 1. */
struct block_state {
	uint32_t start, end;
	uint32_t touched, written, live_in, live_out;
	uint32_t first_access;
};

struct walker {
	struct ra_liveness *live;
	struct ir_arena work_arena;	/* for what the results do not need */
	struct ir_arena access_arena;
	struct block_state *blocks;
	ir_edges accesses;
	ir_indices touched, work;
	ir_edges ranges;		/* of the current register */
	uint64_t steps_left;
	uint32_t reg, stamp;
};

static void note(struct walker *w, const struct ir_operand *operand, uint32_t position)
{
	if (ra_is_of_class(w->live, operand) && (!w->live->wanted || w->live->wanted[operand->reg]))
		ir_push(&w->access_arena, &w->accesses, { operand->reg, position });
}

/* Returns the position after it. */
static uint32_t note_insn(struct walker *w, struct ir_insn *insn, uint32_t position)
{
	if (!ir_is_ssa(w->live->fn))
		ra_note_ties(w->live, insn);
	ir_for_each_src(src, insn)
		note(w, src, position);
	if (insn->op == IR_CALL) {
		ir_push(ir_scratch(w->live->fn), &w->live->calls, position + 1);
		position += 2;
	}
	ir_for_each_def(def, insn)
		note(w, def, position + 1);
	return position + 2;
}

static void note_block(struct walker *w, struct ir_block *block)
{
	struct block_state *state = &w->blocks[block->index];

	state->start = w->live->positions;
	state->end = state->start + 2;
	ir_for_each_insn(insn, block) {
		if (insn->op == IR_PHI)
			note(w, insn->def, state->start + 1);
		else
			state->end = note_insn(w, insn, state->end);
	}
	for (unsigned int edge = 0; edge < 2 && block->succ[edge]; edge++) {
		ir_for_each_phi(phi, block->succ[edge])
			note(w, &phi->src[block->slot[edge]], state->end - 2);
	}
	w->live->positions = state->end;
}

static uint32_t block_of(const struct walker *w, uint32_t position)
{
	return w->live->block_at[position / 2];
}

static void touch(struct walker *w, uint32_t index, uint32_t first_access)
{
	w->blocks[index].touched = w->stamp;
	w->blocks[index].first_access = first_access;
	ir_push(&w->work_arena, &w->touched, index);
}

static void set_live_in(struct walker *w, uint32_t index)
{
	w->blocks[index].live_in = w->stamp;
	ir_push(&w->work_arena, &w->work, index);
}

/* Returns false if the budget ran out. */
static bool walk_back(struct walker *w)
{
	const struct ir_graph *preds = &w->live->fn->flow->preds;
	const struct ir_graph *accesses = &w->live->accesses;
	uint32_t end = accesses->start[w->reg + 1];

	w->touched.count = 0;
	w->work.count = 0;
	w->steps_left += STEPS_PER_REGISTER;
	for (uint32_t i = accesses->start[w->reg]; i < end; i++) {
		uint32_t index = block_of(w, accesses->to[i]);
		bool writes = accesses->to[i] & 1;

		if (w->blocks[index].touched != w->stamp) {
			touch(w, index, i);
			if (!writes)
				set_live_in(w, index);
		}
		if (writes)
			w->blocks[index].written = w->stamp;
	}

	while (w->work.count) {
		uint32_t block = w->work.at[--w->work.count];

		if (w->steps_left < ir_degree(preds, block))
			return false;
		w->steps_left -= ir_degree(preds, block);
		ir_for_each_successor(from, preds, block) {
			uint32_t index = *from;
			struct block_state *pred = &w->blocks[index];

			if (pred->touched != w->stamp)
				touch(w, index, end);
			pred->live_out = w->stamp;
			if (pred->written != w->stamp && pred->live_in != w->stamp)
				set_live_in(w, index);
		}
	}
	return true;
}

static struct ir_edge *add_range(struct walker *w, uint32_t from)
{
	ir_push(&w->work_arena, &w->ranges, { from, from + 1 });
	return &w->ranges.at[w->ranges.count - 1];
}

static bool flows_from_previous(const struct walker *w, uint32_t index)
{
	return index && index < w->live->fn->blocks.count && w->blocks[index].live_in == w->stamp &&
	       w->blocks[index - 1].live_out == w->stamp;
}

/* Adds the ranges of a block, and of those after it that they run on into. */
static void add_run(struct walker *w, uint32_t index)
{
	const struct ir_graph *accesses = &w->live->accesses;
	uint32_t end = accesses->start[w->reg + 1];
	struct ir_edge *range = NULL;

	if (w->blocks[index].live_in == w->stamp)
		range = add_range(w, w->blocks[index].start);
	do {
		const struct block_state *state = &w->blocks[index];

		for (uint32_t i = state->first_access; i < end && accesses->to[i] < state->end;
		     i++) {
			uint32_t position = accesses->to[i];

			if (!range || ((position & 1) && range->to < position))
				range = add_range(w, position);
			range->to = position + 1;
		}
		if (state->live_out == w->stamp)
			range->to = state->end;
	} while (flows_from_previous(w, ++index));
}

static void add_span(struct walker *w)
{
	const struct ir_graph *accesses = &w->live->accesses;
	const struct ir_span *reach = w->live->fn->flow->reach;
	uint32_t first = block_of(w, accesses->to[accesses->start[w->reg]]);
	uint32_t last = block_of(w, accesses->to[accesses->start[w->reg + 1] - 1]);

	add_range(w, w->blocks[reach[first].first].start)->to = w->blocks[reach[last].last].end;
}

static void find_ranges(struct walker *w, uint32_t reg)
{
	w->reg = reg;
	w->stamp = reg + 1;
	w->ranges.count = 0;
	if (!ir_degree(&w->live->accesses, reg))
		return;
	if (!walk_back(w)) {
		add_span(w);
		return;
	}
	for (uint32_t i = 0; i < w->touched.count; i++) {
		if (!flows_from_previous(w, w->touched.at[i]))
			add_run(w, w->touched.at[i]);
	}
}

static void start_walker(struct walker *w, struct ra_liveness *live)
{
	struct ir_function *fn = live->fn;
	struct ir_arena empty = { .ctx = fn->module->ctx };

	*w = (struct walker){ .live = live, .work_arena = empty, .access_arena = empty };
	live->details = empty;
	live->regs = fn->regs.count;
	w->blocks = ir_new(&w->work_arena, struct block_state, fn->blocks.count);
	ir_reserve(&w->access_arena, &w->accesses, USUAL_OPERANDS * fn->kept);
	ir_for_each_block(block, fn)
		note_block(w, block);
	live->accesses = ir_graph_new(&live->details, live->regs, &w->accesses, false);
	ir_arena_reset(&w->access_arena);

	live->block_at = ir_new(&live->details, uint32_t, live->positions / 2);
	for (uint32_t index = 0; index < fn->blocks.count; index++) {
		for (uint32_t i = w->blocks[index].start / 2; i < w->blocks[index].end / 2; i++)
			live->block_at[i] = index;
	}
	w->steps_left = STEPS_FOR_FREE + (uint64_t)STEPS_PER_POSITION * live->positions;
}

static void keep_ranges(const struct walker *w, struct ra_set *set)
{
	for (; set->count < w->ranges.count; set->count++) {
		struct ra_range *range = ir_new(ir_scratch(w->live->fn), struct ra_range, 1);
		struct ir_edge found = w->ranges.at[set->count];

		*range = (struct ra_range){ .from = found.from, .to = found.to, .next = set->first };
		set->first = range;
	}
}

void ra_find_liveness(struct ra_liveness *live)
{
	struct walker w;

	/* What lasts longest comes first, so that the rest leaves one gap behind. */
	live->sets = ir_new(ir_scratch(live->fn), struct ra_set, live->fn->regs.count);
	start_walker(&w, live);
	for (uint32_t reg = 0; reg < live->regs; reg++) {
		find_ranges(&w, reg);
		keep_ranges(&w, &live->sets[reg]);
	}
	ir_arena_reset(&w.work_arena);
}

/* Turns the change at each position into the total, and adds what calls overwrite. */
static void add_up(const struct ra_liveness *live, uint32_t *pressure, uint64_t scratch)
{
	for (uint32_t position = 0; position < live->positions; position++)
		pressure[position + 1] += pressure[position];
	for (uint32_t i = 0; i < live->calls.count; i++)
		pressure[live->calls.at[i]] += __builtin_popcountll(scratch);
}

uint32_t *ra_pressure(struct ra_liveness *live, const struct ra_file *file)
{
	uint32_t *pressure = ir_new(&live->details, uint32_t, live->positions + 1);

	for (uint32_t reg = 0; reg < live->regs; reg++) {
		ra_for_each_range(range, &live->sets[reg]) {
			pressure[range->from]++;
			pressure[range->to]--;
		}
	}
	add_up(live, pressure, file->scratch & file->usable);
	return pressure;
}

/* It keeps no sets, which would take more memory than all the rest. */
uint32_t *ir_block_pressure(struct ir_function *fn)
{
	uint32_t *peaks = ir_new(ir_scratch(fn), uint32_t, fn->blocks.count);
	struct ra_liveness live = { .fn = fn, .class = IR_CLASS_32 };
	uint32_t *pressure;
	struct walker w;

	start_walker(&w, &live);
	pressure = ir_new(&live.details, uint32_t, live.positions + 1);
	for (uint32_t reg = 0; reg < live.regs; reg++) {
		find_ranges(&w, reg);
		for (uint32_t i = 0; i < w.ranges.count; i++) {
			pressure[w.ranges.at[i].from]++;
			pressure[w.ranges.at[i].to]--;
		}
	}
	add_up(&live, pressure, ir_machine(fn)->scratch);
	for (uint32_t position = 0; position < live.positions; position++) {
		uint32_t *peak = &peaks[live.block_at[position / 2]];

		*peak = ir_max(*peak, pressure[position]);
	}
	ir_arena_reset(&w.work_arena);
	ir_arena_reset(&live.details);
	return peaks;
}
