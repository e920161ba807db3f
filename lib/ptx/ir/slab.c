// SPDX-License-Identifier: MIT
/*
 * Fresh pages are slow to get, so large chunks of any size are cut from the same mappings, at the
 * lowest place that has room. Huge pages spare most of the faults and TLB misses.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "ir/slab.h"

#define UNITS (IR_SLAB_SIZE / IR_SLAB_UNIT)

struct ir_slab {
	struct ir_slab *next;
	char *base;
	size_t reached;			/* bytes; the pages beyond are untouched */
	bool taken[UNITS];
};

static struct ir_slab *new_slab(struct ir_context *ctx)
{
	struct ir_slab *slab = calloc(1, sizeof(*slab));

	if (!slab)
		ir_out_of_memory(ctx);
	slab->base = mmap(NULL, IR_SLAB_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);
	if (slab->base == MAP_FAILED) {
		free(slab);
		ir_out_of_memory(ctx);
	}
	madvise(slab->base, IR_SLAB_SIZE, MADV_HUGEPAGE);
	return slab;
}

static void *take_from(struct ir_context *ctx, struct ir_slab *slab, size_t units)
{
	size_t run = 0, end = 0;

	while (run < units && end < UNITS)
		run = slab->taken[end++] ? 0 : run + 1;
	if (run < units)
		return NULL;

	memset(slab->taken + end - units, true, units);
	if (end * IR_SLAB_UNIT > slab->reached) {
		ir_count_memory(ctx, end * IR_SLAB_UNIT - slab->reached);
		slab->reached = end * IR_SLAB_UNIT;
	}
	return slab->base + (end - units) * IR_SLAB_UNIT;
}

void *ir_slab_take(struct ir_context *ctx, size_t size)
{
	for (struct ir_slab **slab = &ctx->slabs;; slab = &(*slab)->next) {
		void *memory;

		if (!*slab)
			*slab = new_slab(ctx);
		memory = take_from(ctx, *slab, size / IR_SLAB_UNIT);
		if (memory)
			return memory;
	}
}

void ir_slab_give_back(struct ir_context *ctx, void *memory, size_t size)
{
	for (struct ir_slab *slab = ctx->slabs; slab; slab = slab->next) {
		size_t offset = (uintptr_t)memory - (uintptr_t)slab->base;

		if (offset < IR_SLAB_SIZE)
			memset(slab->taken + offset / IR_SLAB_UNIT, false, size / IR_SLAB_UNIT);
	}
}

void ir_free_slabs(struct ir_context *ctx)
{
	while (ctx->slabs) {
		struct ir_slab *slab = ctx->slabs;

		ctx->slabs = slab->next;
		ctx->bytes -= slab->reached;
		munmap(slab->base, IR_SLAB_SIZE);
		free(slab);
	}
}
