/* SPDX-License-Identifier: MIT */
/*
 * Steps of a walk that also ask for what comes later. A large function is not in the cache, and
 * the CPU cannot see past a link that it has yet to load.
 */
#ifndef RELUME_IR_PREFETCH_H
#define RELUME_IR_PREFETCH_H

#include "ir/ir.h"

#define IR_CACHE_LINE	64
#define IR_BYTES_AHEAD	2048
#define IR_BLOCKS_AHEAD	16

/* About the size of an instruction with its operands, or of a block. The address may be invalid. */
static inline void ir_prefetch(uintptr_t address)
{
	__builtin_prefetch((const void *)address);
	__builtin_prefetch((const void *)(address + IR_CACHE_LINE));
	__builtin_prefetch((const void *)(address + 2 * IR_CACHE_LINE));
}

/* Instructions mostly lie in order in memory; see pack.c. */
static inline struct ir_insn *ir_next(const struct ir_insn *insn)
{
	ir_prefetch((uintptr_t)insn + IR_BYTES_AHEAD);
	return insn->next;
}

static inline struct ir_insn *ir_prev(const struct ir_insn *insn)
{
	ir_prefetch((uintptr_t)insn - IR_BYTES_AHEAD);
	return insn->prev;
}

/* The block at a place in a list, for a walk towards its end. */
static inline struct ir_block *ir_step(struct ir_block *const *at, struct ir_block *const *end)
{
	if (end - at > IR_BLOCKS_AHEAD)
		ir_prefetch((uintptr_t)at[IR_BLOCKS_AHEAD]);
	return *at;
}

static inline struct ir_block *ir_step_to_end(struct ir_block *const *at,
					      struct ir_block *const *end)
{
	if (end - at > IR_BLOCKS_AHEAD / 2)
		ir_prefetch((uintptr_t)at[IR_BLOCKS_AHEAD / 2]->last);
	return ir_step(at, end);
}

static inline struct ir_block *ir_step_back(const struct ir_function *fn, uint32_t index)
{
	if (index >= IR_BLOCKS_AHEAD)
		ir_prefetch((uintptr_t)fn->blocks.at[index - IR_BLOCKS_AHEAD]);
	return fn->blocks.at[index];
}

#endif
