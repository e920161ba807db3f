/* SPDX-License-Identifier: MIT */
/*
 * Register allocation. Instruction i reads at position 2i and writes at 2i + 1.
 * A block's label takes a number too, and a call takes two: it reads at the
 * first, overwrites the scratch registers between them, and writes at the second.
 */
#ifndef RELUME_RA_H
#define RELUME_RA_H

#include "ir/pass.h"

/* The positions from `from` up to, but not including, `to`. */
struct ra_range {
	uint32_t from, to;
	struct ra_range *next;
	struct ra_range *child[2];
};

/* Ranges that do not overlap, in no order. They are also a search tree once root is set. */
struct ra_set {
	struct ra_range *first, *root;
	uint32_t count;
};

#define ra_for_each_range(range, set) \
	for (struct ra_range *range = (set)->first; range; range = range->next)

/* Moves the ranges of `from` into `into`, which they must not overlap. */
void ra_set_merge(struct ra_set *into, struct ra_set *from);
bool ra_sets_overlap(struct ra_set *a, struct ra_set *b);

/* A group's words, or a move's result and source. */
struct ra_tie {
	struct ir_insn *insn;
	uint32_t regs[4];
	uint32_t depth;			/* in loops */
	uint8_t count, first;		/* of a group, among the results or the sources */
	bool result;
};

typedef IR_VECTOR(struct ra_tie) ra_ties;

struct ra_liveness {
	struct ir_function *fn;
	enum ir_class class;
	uint32_t regs, positions;
	const bool *wanted;		/* by register; NULL for all */
	struct ra_set *sets;		/* by register; empty for other classes */
	ir_indices calls;		/* where scratch registers are overwritten */

	/* This holds the rest, which ra_assign() does not need. The caller resets it. */
	struct ir_arena details;
	struct ir_graph accesses;	/* from a register to its positions, in order */
	uint32_t *block_at;		/* its index, by position / 2 */
	ra_ties groups, moves;		/* once there are no phis */
};

/* The caller sets fn, class and wanted, and zeroes the rest. */
void ra_find_liveness(struct ra_liveness *live);

static inline bool ra_is_of_class(const struct ra_liveness *live, const struct ir_operand *operand)
{
	return operand->kind == IR_REG && live->fn->regs.at[operand->reg].class == live->class;
}

/* The registers of one class that the function may use. */
struct ra_file {
	uint64_t usable, scratch;
};

/* Replaces phis by moves, or by none if the registers can be one. */
void ra_remove_phis(struct ir_function *fn);

/* How many registers are needed at each position; one of the details. */
uint32_t *ra_pressure(struct ra_liveness *live, const struct ra_file *file);
/* Spills until at most `limit` registers are needed, if it can. Says whether it spilled. */
bool ra_spill(const struct ra_liveness *live, const uint32_t *pressure, uint32_t limit);

/* Registers that must lie side by side, or that a move would like to be one. */
struct ra_bundle {
	struct ra_set *lanes;
	uint32_t parent;
	uint8_t offset;			/* within the parent */
	uint8_t size;			/* 1, 2 or 4 lanes, aligned as much */
	uint8_t hint;			/* the register wanted for lane 0, plus 1 */
	uint8_t assigned;
};

/* The first bundles are those of the registers. */
typedef IR_VECTOR(struct ra_bundle) ra_bundles;

/* Which groups get their words by moves, which frees long lives from their places in them. */
enum ra_slack {
	RA_TIGHT,
	RA_LOOSE_SPILLS,		/* those that are partly spilled */
	RA_LOOSE_QUADS,
	RA_LOOSE_PAIRS,
	RA_NO_BUNDLED_MOVES,
};

/* For ra_find_liveness(), whose walk then serves ra_bundle() too. */
void ra_note_ties(struct ra_liveness *live, struct ir_insn *insn);
/* Returns false if it had to add moves, which makes the liveness stale. */
bool ra_bundle(ra_bundles *bundles, const struct ra_liveness *live, enum ra_slack slack);
/* Finds the root bundle of a register, and its lane there. */
uint32_t ra_bundle_of(ra_bundles *bundles, uint32_t reg, uint32_t *lane);

/* Sets each register's `assigned`, or returns false if they do not fit. */
bool ra_assign(ra_bundles *bundles, const struct ra_liveness *live, const struct ra_file *file);

#endif
