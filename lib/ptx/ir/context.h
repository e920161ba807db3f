/* SPDX-License-Identifier: MIT */
/*
 * What one compilation owns: its memory and its log. An error or a failed
 * allocation unwinds to ir_protect(), so no other code checks for either, and
 * nothing may hold a resource that the context does not own.
 */
#ifndef RELUME_IR_CONTEXT_H
#define RELUME_IR_CONTEXT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#define IR_PRINTF(string, first) __attribute__((format(printf, string, first)))

enum ir_status {
	IR_OK,
	IR_INVALID,		/* the input is wrong or past a limit */
	IR_UNSUPPORTED,		/* it needs a later GPU */
	IR_NO_MEMORY,
	IR_INTERNAL,		/* the compiler broke one of its own rules */
};

struct ir_context;

/* Memory that is released all at once. */
struct ir_arena {
	struct ir_context *ctx;
	struct ir_chunk *oldest, *newest;
	char *next;
	size_t room;			/* from there to its chunk's end */
	size_t size;			/* of all the chunks that it has taken */
};

/* A growing string; data is NULL while it is empty. */
struct ir_text {
	char *data;
	size_t length, capacity;
};

struct ir_context {
	struct ir_arena arena;		/* lives until ir_context_release() */
	struct ir_arena scratch;	/* emptied after each pass */
	struct ir_text log;
	struct ir_slab *slabs;
	LIST_HEAD(, ir_chunk) chunks;	/* those in no slab */
	struct ir_chunk *spare[64];	/* those of no arena, by the logarithm of their size */
	size_t bytes, peak_bytes;
	enum ir_status status;
	jmp_buf *unwind;
};

void ir_context_init(struct ir_context *ctx);
void ir_context_release(struct ir_context *ctx);

/* Runs work(arg). Everything below may be called only from within it. */
enum ir_status ir_protect(struct ir_context *ctx, void (*work)(void *arg), void *arg);

/* Appends a line to the log and unwinds. */
_Noreturn void ir_fail(struct ir_context *ctx, enum ir_status status, const char *format, ...)
	IR_PRINTF(3, 4);

/* Unwinds with IR_NO_MEMORY, and logs nothing. */
_Noreturn void ir_out_of_memory(struct ir_context *ctx);

static inline void ir_count_memory(struct ir_context *ctx, size_t bytes)
{
	ctx->bytes += bytes;
	if (ctx->bytes > ctx->peak_bytes)
		ctx->peak_bytes = ctx->bytes;
}

/* Zeroed memory, never NULL. */
void *ir_alloc(struct ir_arena *arena, size_t count, size_t size);
/* The same, but not zeroed. */
void *ir_alloc_raw(struct ir_arena *arena, size_t count, size_t size);
/* Its memory goes back to the context, for any arena to use. */
void ir_arena_reset(struct ir_arena *arena);
/* The same for its chunks before the one that holds `kept`, which must be smaller than 1 KiB. */
void ir_arena_release_before(struct ir_arena *arena, const void *kept);
/* For ir_context_release(): frees the memory of every arena. */
void ir_free_arenas(struct ir_context *ctx);
char *ir_strndup(struct ir_arena *arena, const char *string, size_t length);

#define ir_new(arena, type, count) ((type *)ir_alloc(arena, count, sizeof(type)))

/* A growing array; all zeroes is an empty one. */
#define IR_VECTOR(type) struct { type *at; uint32_t count, capacity; }

void *ir_grow(struct ir_arena *arena, void *items, uint32_t *capacity, size_t size);

/* Empties a vector, and gives it room for so many items. */
#define ir_reserve(arena, vector, room) do {						\
	__auto_type r_ = (vector);							\
	r_->count = 0;									\
	r_->capacity = (room);								\
	r_->at = ir_alloc_raw(arena, r_->capacity, sizeof(*r_->at));			\
} while (0)

#define ir_push(arena, vector, ...) do {						\
	__auto_type v_ = (vector);							\
	__typeof__(*v_->at) item_ = __VA_ARGS__;					\
	if (v_->count == v_->capacity)							\
		v_->at = ir_grow(arena, v_->at, &v_->capacity, sizeof(*v_->at));	\
	v_->at[v_->count++] = item_;							\
} while (0)

void ir_printf(struct ir_context *ctx, struct ir_text *text, const char *format, ...)
	IR_PRINTF(3, 4);
void ir_vprintf(struct ir_context *ctx, struct ir_text *text, const char *format, va_list args)
	IR_PRINTF(3, 0);

#endif
