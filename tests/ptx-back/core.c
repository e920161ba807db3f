// SPDX-License-Identifier: MIT
/* The validator, dominators, arenas, and what a compiler in someone else's process owes it. */
#include <kselftest_harness.h>
#include <pthread.h>

#include "ir/pass.h"
#include "ir/slab.h"
#include "ptx/ptx.h"
#include "random.h"

/* Enough for a build with sanitizers. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 1200

#define NODES 12

/* The linker sends the compiler's calls here. */
void *__real_malloc(size_t size);
static long allocations_left = -1;

void *__wrap_malloc(size_t size)
{
	if (allocations_left >= 0 && !allocations_left--)
		return NULL;
	return __real_malloc(size);
}

struct sample {
	struct ir_context ctx;
	struct ir_function *fn;
	struct ir_insn *first, *second;
	void (*spoil)(struct sample *s);
};

static void build_and_spoil(void *arg)
{
	struct sample *s = arg;
	struct ir_module *module = ir_module_new(&s->ctx, &ir_target_nvc0, &(struct ir_options){});
	struct ir_operand value;
	struct ir_builder b;

	s->fn = ir_function_new(module, ir_symbol_new(module, "sample"), true);
	ir_builder_init(&b, s->fn);
	b.line = 7;
	value = ir_value(&b, IR_POPC, IR_U32, ir_bank(0, 0));
	s->first = b.last;
	ir_value(&b, IR_ADD, IR_U32, value, ir_imm(1));
	s->second = b.last;
	ir_emit_n(&b, IR_EXIT, IR_U32, NULL, 0, NULL, 0);

	ir_shape_flow(s->fn);
	ir_build_ssa(s->fn);
	ir_validate(s->fn, "ssa");
	s->spoil(s);
	ir_validate(s->fn, "spoiler");
}

static void reorder(struct sample *s)
{
	ir_move_before(s->second, s->first);
}

static void drop_writer(struct sample *s)
{
	ir_remove(s->first);
}

static void write_twice(struct sample *s)
{
	s->second->def[0] = s->first->def[0];
}

static void change_width(struct sample *s)
{
	s->second->type = IR_U64;
}

static void drop_end(struct sample *s)
{
	ir_remove(s->second->next);
}

static void outdate_analysis(struct sample *s)
{
	s->fn->blocks.at[0]->leaving = true;
}

TEST(the_validator_names_the_pass_and_the_rule)
{
	const struct {
		void (*spoil)(struct sample *s);
		const char *rule, *place;
	} cases[] = {
		{ reorder, "a write does not dominate a read", "line 7: add" },
		{ drop_writer, "a register is read but never written", "line 7: add" },
		{ write_twice, "a register is written twice", "line 7: add" },
		{ change_width, "a register is of the wrong class", "line 7: add" },
		{ drop_end, "a block has no end", "line 7: add" },
		{ outdate_analysis, "the flow has changed since it was analysed", "line 7: exit" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sample s = { .spoil = cases[i].spoil };

		ir_context_init(&s.ctx);
		ASSERT_EQ(IR_INTERNAL, ir_protect(&s.ctx, build_and_spoil, &s));
		EXPECT_NE(NULL, strstr(s.ctx.log.data, "in sample after the pass \"spoiler\""));
		EXPECT_NE(NULL, strstr(s.ctx.log.data, cases[i].rule));
		EXPECT_NE(NULL, strstr(s.ctx.log.data, cases[i].place));
		ir_context_release(&s.ctx);
	}
}

/* By definition: whether every path from node 0 to `node` passes `through`. */
static bool cuts_off(const ir_edges *edges, uint32_t through, uint32_t node)
{
	uint32_t reached = through != 0;

	for (uint32_t i = 0; i < NODES * edges->count; i++) {
		struct ir_edge edge = edges->at[i % edges->count];

		if ((reached >> edge.from & 1) && edge.to != through)
			reached |= 1u << edge.to;
	}
	return !(reached >> node & 1);
}

static void compare_dominators(void *arg)
{
	struct ir_context *ctx = arg;
	unsigned int seed = 1;

	for (unsigned int round = 0; round < 500; round++) {
		struct ir_graph succs, preds;
		struct ir_tree tree;
		ir_edges edges = {};

		for (uint32_t node = 1; node < NODES; node++)
			ir_push(&ctx->arena, &edges,
				{ node - 1 - rand_r(&seed) % ir_min(node, 2), node });
		for (unsigned int extra = round % 12; extra--;)
			ir_push(&ctx->arena, &edges,
				{ rand_r(&seed) % NODES, rand_r(&seed) % NODES });
		succs = ir_graph_new(&ctx->arena, NODES, &edges, false);
		preds = ir_graph_new(&ctx->arena, NODES, &edges, true);
		tree = ir_dominator_tree(&ctx->arena, NODES, 0, &succs, &preds);

		for (uint32_t i = 0; i < NODES * NODES; i++) {
			if (ir_tree_contains(&tree, i / NODES, i % NODES) !=
			    cuts_off(&edges, i / NODES, i % NODES))
				ir_fail(ctx, IR_INTERNAL, "graph %u", round);
		}
	}
}

TEST(dominators_match_their_definition)
{
	struct ir_context ctx;

	ir_context_init(&ctx);
	EXPECT_EQ(IR_OK, ir_protect(&ctx, compare_dominators, &ctx)) TH_LOG("%s", ctx.log.data);
	ir_context_release(&ctx);
}

struct piece {
	struct ir_arena arena;
	unsigned char *bytes;
	size_t size;
};

static void expect_filled(const struct piece *piece, unsigned char value)
{
	if (piece->size && (piece->bytes[0] != value ||
			    memcmp(piece->bytes, piece->bytes + 1, piece->size - 1) != 0))
		ir_fail(piece->arena.ctx, IR_INTERNAL, "%zu bytes are not %u", piece->size, value);
}

/* Sizes from a byte to 8 MiB, one that needs a second slab, and one that fits none. */
static void churn_arenas(void *arg)
{
	struct piece pieces[8] = {};
	unsigned int seed = 1;

	for (unsigned int round = 0; round < 400; round++) {
		unsigned int i = rand_r(&seed) % ARRAY_SIZE(pieces);
		struct piece *piece = &pieces[i];
		size_t most = (size_t)2 << rand_r(&seed) % 23;

		piece->arena.ctx = arg;
		expect_filled(piece, i + 1);
		if (round % 2)
			ir_arena_reset(&piece->arena);
		piece->size = 1 + rand_r(&seed) % most;
		if (round == 100 || round == 200)
			piece->size = round == 100 ? IR_SLAB_SIZE - IR_SLAB_UNIT : IR_SLAB_SIZE;
		piece->bytes = ir_alloc(&piece->arena, piece->size, 1);
		expect_filled(piece, 0);
		memset(piece->bytes, i + 1, piece->size);
	}
}

TEST(arenas_keep_their_memory_apart)
{
	struct ir_context ctx;

	ir_context_init(&ctx);
	EXPECT_EQ(IR_OK, ir_protect(&ctx, churn_arenas, &ctx)) TH_LOG("%s", ctx.log.data);
	ir_context_release(&ctx);
	EXPECT_EQ(0, ctx.bytes);
}

static void take_growing_sizes(void *arg)
{
	struct ir_context *ctx = arg;

	for (size_t mib = 2; mib <= 16; mib++) {
		ir_alloc(&ctx->scratch, mib, 1 << 20);
		ir_arena_reset(&ctx->scratch);
	}
}

TEST(freed_memory_serves_other_sizes)
{
	struct ir_context ctx;

	ir_context_init(&ctx);
	EXPECT_EQ(IR_OK, ir_protect(&ctx, take_growing_sizes, &ctx));
	EXPECT_LT(ctx.peak_bytes, 17 << 20);
	ir_context_release(&ctx);
}

struct record {
	struct record *next;
	struct piece piece;
};

/* Moves 24 MiB, some of it in large pieces, from one arena to another. */
static void stream_records(void *arg)
{
	struct ir_context *ctx = arg;
	struct ir_arena arena = { .ctx = ctx };
	struct record *first = NULL, **tail = &first;

	for (unsigned int i = 0; i < 4096; i++) {
		struct record *record = ir_new(&arena, struct record, 1);
		size_t size = i % 512 == 7 ? 1 << 20 : 4 << 10;

		record->piece = (struct piece){ arena, ir_alloc(&arena, size, 1), size };
		memset(record->piece.bytes, 1, size);
		*tail = record;
		tail = &record->next;
	}
	for (const struct record *record = first; record; record = record->next) {
		ir_arena_release_before(&arena, record);
		ir_alloc(&ctx->scratch, record->piece.size, 1);
		expect_filled(&record->piece, 1);
	}
}

TEST(memory_that_was_read_serves_what_is_written)
{
	struct ir_context ctx;

	ir_context_init(&ctx);
	EXPECT_EQ(IR_OK, ir_protect(&ctx, stream_records, &ctx)) TH_LOG("%s", ctx.log.data);
	EXPECT_LT(ctx.peak_bytes, 32 << 20);
	ir_context_release(&ctx);
}

struct job {
	pthread_t thread;
	const char *text;
	struct ptx_result result;
	enum ptx_status status;
};

static void *compile(void *arg)
{
	struct job *job = arg;

	job->status =
		ptx_compile(job->text, strlen(job->text), &(struct ptx_options){}, &job->result);
	return NULL;
}

static const char *some_program(void)
{
	static struct program program;

	generate_program(&program, 303, 20);
	return program_text(&program);
}

TEST(any_allocation_may_fail)
{
	struct job job = { .text = some_program() };
	long failures = 0;

	for (;; failures++) {
		allocations_left = failures;
		compile(&job);
		ptx_result_release(&job.result);
		if (allocations_left >= 0)
			break;
		ASSERT_EQ(PTX_NO_MEMORY, job.status);
	}
	allocations_left = -1;
	EXPECT_EQ(PTX_OK, job.status);
	EXPECT_GT(failures, 0);
}

TEST(threads_get_the_same_code)
{
	const char *text = some_program();
	struct job jobs[8];

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		jobs[i].text = text;
		ASSERT_EQ(0, pthread_create(&jobs[i].thread, NULL, compile, &jobs[i]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		ASSERT_EQ(0, pthread_join(jobs[i].thread, NULL));
		ASSERT_EQ(PTX_OK, jobs[i].status);
		ASSERT_EQ(jobs[0].result.cubin_size, jobs[i].result.cubin_size);
		EXPECT_EQ(0, memcmp(jobs[0].result.cubin, jobs[i].result.cubin,
				    jobs[0].result.cubin_size));
	}
}

TEST(quadratically_many_phis_are_refused)
{
	const unsigned int count = 2000;
	struct job job = {};
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	fprintf(out, ".version 3.0\n.target sm_20\n.entry deep() { .reg .pred p; .reg .b32 r<%u>;",
		count);
	for (unsigned int i = 0; i < count; i++)
		fprintf(out, "L%u: bar.sync 0;", i);
	for (unsigned int i = 0; i < count; i++)
		fprintf(out, "add.u32 r%1$u, r%1$u, 1;", i);
	for (unsigned int i = count; i--;)
		fprintf(out, "setp.eq.u32 p, r%1$u, 0; @p bra L%1$u;", i);
	fputs("}", out);
	fclose(out);

	job.text = text;
	compile(&job);
	ASSERT_EQ(PTX_INVALID, job.status);
	EXPECT_NE(NULL, strstr(job.result.error_log, "in deep, registers cross merging branches"));
}

TEST_HARNESS_MAIN
