// SPDX-License-Identifier: MIT
/* Arenas. They pass their chunks on to each other, since fresh pages are slow to get. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ir/slab.h"

#define SMALLEST_CHUNK		((size_t)4 << 10)
#define LARGEST_SMALL_CHUNK	((size_t)1 << 20)
#define USUAL_IN_SLAB		(4 * IR_SLAB_UNIT)
#define ALIGNMENT		8

/* AddressSanitizer sees an overrun or a stale pointer only if each allocation is malloc()'s. */
#ifdef __SANITIZE_ADDRESS__
#define SEPARATE true
#else
#define SEPARATE false
#endif

enum origin {
	SMALL,				/* a power of two from malloc(), kept for use again */
	IN_SLAB,
	ALONE,
};

struct ir_chunk {
	LIST_ENTRY(ir_chunk) in_context;
	struct ir_chunk *next;		/* in its arena, or among the spare ones */
	enum origin origin;
	size_t size;
	char data[];
};

/* Most compilations need no slab. Once there is one, it serves all that is worth a unit. */
static enum origin origin_for(const struct ir_context *ctx, size_t size)
{
	if (SEPARATE || size > IR_SLAB_SIZE)
		return ALONE;
	return size <= (ctx->slabs ? IR_SLAB_UNIT / 2 : LARGEST_SMALL_CHUNK) ? SMALL : IN_SLAB;
}

/* Rounds up. */
static unsigned int order_of(size_t size)
{
	return 64 - __builtin_clzll(size - 1);
}

static struct ir_chunk *new_chunk(struct ir_context *ctx, size_t size, enum origin origin)
{
	struct ir_chunk *chunk = origin == IN_SLAB ? ir_slab_take(ctx, size) : malloc(size);

	if (!chunk)
		ir_out_of_memory(ctx);
	chunk->size = size;
	chunk->origin = origin;
	if (origin != IN_SLAB) {
		LIST_INSERT_HEAD(&ctx->chunks, chunk, in_context);
		ir_count_memory(ctx, size);
	}
	return chunk;
}

static void free_chunk(struct ir_context *ctx, struct ir_chunk *chunk)
{
	if (chunk->origin == IN_SLAB) {
		ir_slab_give_back(ctx, chunk, chunk->size);
		return;
	}
	LIST_REMOVE(chunk, in_context);
	ctx->bytes -= chunk->size;
	free(chunk);
}

static struct ir_chunk *take_chunk(struct ir_context *ctx, size_t size)
{
	struct ir_chunk *chunk = ctx->spare[order_of(size)];
	enum origin origin = origin_for(ctx, size);

	if (chunk) {
		ctx->spare[order_of(size)] = chunk->next;
		return chunk;
	}
	if (origin == SMALL)
		size = (size_t)1 << order_of(size);
	else if (origin == IN_SLAB)
		size = roundup(size, IR_SLAB_UNIT);
	return new_chunk(ctx, size, origin);
}

/* An arena doubles, up to a point. It goes on in whichever chunk has more room left. */
static void *take_from_new_chunk(struct ir_arena *arena, size_t bytes)
{
	size_t needed = sizeof(struct ir_chunk) + bytes;
	size_t most = arena->ctx->slabs ? USUAL_IN_SLAB : 2 * LARGEST_SMALL_CHUNK;
	size_t usual = MIN(MAX(arena->size, SMALLEST_CHUNK), most);
	struct ir_chunk *chunk = take_chunk(arena->ctx, SEPARATE ? needed : MAX(needed, usual));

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
	if (chunk->origin == SMALL) {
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
