// SPDX-License-Identifier: MIT
/* Arenas. They pass their chunks on to each other, since fresh pages are slow to get. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "ir/context.h"

#define SMALLEST_CHUNK	((size_t)4 << 10)
#define HUGE_PAGE	((size_t)2 << 20)
#define ALIGNMENT	8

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

static bool is_mapped(size_t size)
{
	return !SEPARATE && size >= HUGE_PAGE;
}

/* Huge pages spare a large function most of its page faults and TLB misses. */
static void *map_huge(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	madvise(memory, size, MADV_HUGEPAGE);
	return memory;
}

static struct ir_chunk *new_chunk(struct ir_context *ctx, size_t size)
{
	struct ir_chunk *chunk = is_mapped(size) ? map_huge(size) : malloc(size);

	if (!chunk)
		ir_out_of_memory(ctx);
	chunk->size = size;
	LIST_INSERT_HEAD(&ctx->chunks, chunk, in_context);
	ctx->bytes += size;
	ctx->peak_bytes = MAX(ctx->peak_bytes, ctx->bytes);
	return chunk;
}

static void free_chunk(struct ir_context *ctx, struct ir_chunk *chunk)
{
	LIST_REMOVE(chunk, in_context);
	ctx->bytes -= chunk->size;
	if (is_mapped(chunk->size))
		munmap(chunk, chunk->size);
	else
		free(chunk);
}

/* Rounds up. */
static unsigned int order_of(size_t size)
{
	return 64 - __builtin_clzll(size - 1);
}

static struct ir_chunk *take_chunk(struct ir_context *ctx, unsigned int order)
{
	struct ir_chunk *chunk = ctx->spare[order];

	if (!chunk)
		return new_chunk(ctx, (size_t)1 << order);
	ctx->spare[order] = chunk->next;
	return chunk;
}

/* Later allocations come from the new chunk. An arena doubles, by a huge page at most. */
static void add_chunk(struct ir_arena *arena, size_t bytes)
{
	size_t needed = sizeof(struct ir_chunk) + bytes;
	size_t usual = MIN(MAX(arena->size, SMALLEST_CHUNK), HUGE_PAGE);
	struct ir_chunk *chunk = SEPARATE ? new_chunk(arena->ctx, needed) :
					    take_chunk(arena->ctx, order_of(MAX(needed, usual)));

	chunk->next = arena->chunks;
	arena->chunks = chunk;
	arena->size += chunk->size;
	arena->next = chunk->data;
	arena->end = (char *)chunk + chunk->size;
}

static void *take_memory(struct ir_arena *arena, size_t count, size_t size)
{
	size_t bytes;
	char *memory;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
		ir_out_of_memory(arena->ctx);
	if (!SEPARATE)
		bytes = roundup(bytes, ALIGNMENT);

	if (!arena->next || bytes > (size_t)(arena->end - arena->next))
		add_chunk(arena, bytes);
	memory = arena->next;
	arena->next = SEPARATE ? NULL : memory + bytes;
	return memory;
}

void *ir_alloc(struct ir_arena *arena, size_t count, size_t size)
{
	void *memory = take_memory(arena, count, size);

	return memset(memory, 0, count * size);
}

void ir_arena_reset(struct ir_arena *arena)
{
	struct ir_context *ctx = arena->ctx;

	for (struct ir_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
		struct ir_chunk **spare = &ctx->spare[order_of(chunk->size)];

		next = chunk->next;
		if (SEPARATE) {
			free_chunk(ctx, chunk);
		} else {
			chunk->next = *spare;
			*spare = chunk;
		}
	}
	*arena = (struct ir_arena){ .ctx = ctx };
}

void ir_free_arenas(struct ir_context *ctx)
{
	for (struct ir_chunk *chunk = LIST_FIRST(&ctx->chunks), *next; chunk; chunk = next) {
		next = LIST_NEXT(chunk, in_context);
		free_chunk(ctx, chunk);
	}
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
	grown = take_memory(arena, wanted, size);
	if (old)
		memcpy(grown, items, old * size);
	*capacity = wanted;
	return grown;
}
