// SPDX-License-Identifier: MIT
/* Arenas. They pass their chunks on to each other, since fresh pages are slow to get. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ir/slab.h"

#define SMALLEST_CHUNK		((size_t)4 << 10)
#define LARGEST_SMALL_CHUNK	((size_t)1 << 20)
#define LARGEST_USUAL_CHUNK	((size_t)2 << 20)
#define ALIGNMENT		8

/* AddressSanitizer sees an overrun or a stale pointer only if each allocation is malloc()'s. */
#ifdef __SANITIZE_ADDRESS__
#define SEPARATE true
#else
#define SEPARATE false
#endif

struct ir_chunk {
	LIST_ENTRY(ir_chunk) in_context;
	struct ir_chunk *next;		/* in its arena, or among the spare ones */
	size_t size;
	char data[];
};

/* Small chunks come in powers of two, and are kept for use again. */
static bool is_small(size_t size)
{
	return !SEPARATE && size <= LARGEST_SMALL_CHUNK;
}

static bool is_in_slab(size_t size)
{
	return !SEPARATE && !is_small(size) && size <= IR_SLAB_SIZE;
}

/* Rounds up. */
static unsigned int order_of(size_t size)
{
	return 64 - __builtin_clzll(size - 1);
}

static struct ir_chunk *new_chunk(struct ir_context *ctx, size_t size)
{
	struct ir_chunk *chunk = is_in_slab(size) ? ir_slab_take(ctx, size) : malloc(size);

	if (!chunk)
		ir_out_of_memory(ctx);
	chunk->size = size;
	if (!is_in_slab(size)) {
		LIST_INSERT_HEAD(&ctx->chunks, chunk, in_context);
		ir_count_memory(ctx, size);
	}
	return chunk;
}

static void free_chunk(struct ir_context *ctx, struct ir_chunk *chunk)
{
	if (is_in_slab(chunk->size)) {
		ir_slab_give_back(ctx, chunk, chunk->size);
		return;
	}
	LIST_REMOVE(chunk, in_context);
	ctx->bytes -= chunk->size;
	free(chunk);
}

static struct ir_chunk *take_chunk(struct ir_context *ctx, size_t size)
{
	struct ir_chunk *chunk;

	if (!is_small(size))
		return new_chunk(ctx, SEPARATE ? size : roundup(size, IR_SLAB_UNIT));

	chunk = ctx->spare[order_of(size)];
	if (!chunk)
		return new_chunk(ctx, (size_t)1 << order_of(size));
	ctx->spare[order_of(size)] = chunk->next;
	return chunk;
}

/* An arena doubles, up to a point. It goes on in whichever chunk has more room left. */
static void *take_from_new_chunk(struct ir_arena *arena, size_t bytes)
{
	size_t needed = sizeof(struct ir_chunk) + bytes;
	size_t usual = MIN(MAX(arena->size, SMALLEST_CHUNK), LARGEST_USUAL_CHUNK);
	struct ir_chunk *chunk =
		take_chunk(arena->ctx, is_small(needed) ? MAX(needed, usual) : needed);

	chunk->next = NULL;
	*(arena->oldest ? &arena->newest->next : &arena->oldest) = chunk;
	arena->newest = chunk;
	arena->size += chunk->size;
	if (chunk->size - needed > arena->room) {
		arena->next = chunk->data + bytes;
		arena->room = chunk->size - needed;
	}
	return chunk->data;
}

void *ir_alloc_raw(struct ir_arena *arena, size_t count, size_t size)
{
	size_t bytes;
	char *memory;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
		ir_out_of_memory(arena->ctx);
	if (!SEPARATE)
		bytes = roundup(bytes, ALIGNMENT);

	if (!arena->next || bytes > arena->room)
		return take_from_new_chunk(arena, bytes);
	memory = arena->next;
	arena->next += bytes;
	arena->room -= bytes;
	return memory;
}

void *ir_alloc(struct ir_arena *arena, size_t count, size_t size)
{
	void *memory = ir_alloc_raw(arena, count, size);

	return memset(memory, 0, count * size);
}

static void release_oldest(struct ir_arena *arena)
{
	struct ir_chunk *chunk = arena->oldest;
	struct ir_chunk **spare = &arena->ctx->spare[order_of(chunk->size)];

	arena->oldest = chunk->next;
	if (is_small(chunk->size)) {
		chunk->next = *spare;
		*spare = chunk;
	} else {
		free_chunk(arena->ctx, chunk);
	}
}

void ir_arena_reset(struct ir_arena *arena)
{
	while (arena->oldest)
		release_oldest(arena);
	*arena = (struct ir_arena){ .ctx = arena->ctx };
}

/* The arena went on in the chunk of something so small, so the older ones hold nothing later. */
void ir_arena_release_before(struct ir_arena *arena, const void *kept)
{
	while ((uintptr_t)kept - (uintptr_t)arena->oldest >= arena->oldest->size)
		release_oldest(arena);
}

void ir_free_arenas(struct ir_context *ctx)
{
	for (struct ir_chunk *chunk = LIST_FIRST(&ctx->chunks), *next; chunk; chunk = next) {
		next = LIST_NEXT(chunk, in_context);
		free_chunk(ctx, chunk);
	}
	ir_free_slabs(ctx);
}

char *ir_strndup(struct ir_arena *arena, const char *string, size_t length)
{
	return memcpy(ir_alloc(arena, length + 1, 1), string, length);
}

void *ir_grow(struct ir_arena *arena, void *items, uint32_t *capacity, size_t size)
{
	uint32_t old = *capacity;
	uint32_t wanted = old ? 2 * old : 2;
	void *grown;

	if (wanted < old)
		ir_out_of_memory(arena->ctx);
	grown = ir_alloc_raw(arena, wanted, size);
	if (old)
		memcpy(grown, items, old * size);
	*capacity = wanted;
	return grown;
}
