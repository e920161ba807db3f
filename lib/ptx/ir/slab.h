/* SPDX-License-Identifier: MIT */
/* Where arenas get their large chunks. */
#ifndef RELUME_IR_SLAB_H
#define RELUME_IR_SLAB_H

#include "ir/context.h"

#define IR_SLAB_UNIT	((size_t)128 << 10)
#define IR_SLAB_SIZE	((size_t)128 << 20)

/* The size is a multiple of the unit, and at most a slab's. */
void *ir_slab_take(struct ir_context *ctx, size_t size);
void ir_slab_give_back(struct ir_context *ctx, void *memory, size_t size);
void ir_free_slabs(struct ir_context *ctx);

#endif
