// SPDX-License-Identifier: MIT
/* Each optimisation keeps the results, has its effect, and is what has that effect. */
#include <kselftest_harness.h>
#include <math.h>

#include "kernel.h"

struct pair {
	struct outcome with, without;
};

static struct pair run_pair(const char *pass, struct kernel kernel)
{
	struct pair pair = { .with = run_kernel(&kernel) };

	kernel.options.skip_pass = pass;
	pair.without = run_kernel(&kernel);
	return pair;
}

#define RUN(pass, ...) run_pair(pass, (struct kernel){ .body = __VA_ARGS__ })

#define EXPECT_BOTH(pair, ...) do {			\
	EXPECT_RESULTS((pair).with, __VA_ARGS__);	\
	EXPECT_RESULTS((pair).without, __VA_ARGS__);	\
} while (0)

#define EXPECT_LINES(outcome, count, pattern) do {		\
	unsigned int lines = count_lines(&(outcome), pattern);	\
								\
	EXPECT_EQ(count, lines)					\
		TH_LOG("%s", (outcome).listing);		\
} while (0)

#define EXPECT_FASTER(pair) do {					\
	int64_t saved = (pair).without.executed - (pair).with.executed;	\
									\
	EXPECT_GT(saved, 0)						\
		TH_LOG("%s", (pair).with.listing);			\
} while (0)

TEST(constants_fold_through_branches)
{
	struct pair r = RUN("fold", "mov.u32 a, 6; mul.lo.u32 b, a, 7; setp.eq.u32 p, b, 42;"
				    "@p bra yes; popc.b32 b, x; yes: add.u32 y, x, b;");

	EXPECT_BOTH(r, x + 42);
	EXPECT_LINES(r.with, 0, "bra|popc|setp");
	EXPECT_LINES(r.with, 1, "add.* 0x2a");
	EXPECT_FASTER(r);
}

TEST(floats_fold_unless_denormal)
{
	struct pair r = RUN("fold", "mov.f32 f, 1.5; mul.rn.f32 f, f, f; mov.b32 a, f;"
				    "mov.f32 g, 0f00000001; add.rn.f32 g, g, g; mov.b32 b, g;"
				    "add.u32 y, a, b;");

	EXPECT_BOTH(r, 0x40100000 + 2);
	EXPECT_LINES(r.with, 0, "mul.f32");
	EXPECT_LINES(r.with, 1, "add.f32");
}

TEST(copies_and_dead_code_go)
{
	struct pair r = RUN("fold", "mov.u32 a, x; mov.u32 b, a; mov.u32 c, 0; mov.u32 d, 0;"
				    "again: brev.b32 c, c; add.u32 d, d, 1; setp.lt.u32 p, d, n;"
				    "@p bra again; xor.b32 y, b, a;");

	EXPECT_BOTH(r, 0);
	EXPECT_LINES(r.with, 0, "brev|xor|ld\\.global");
}

TEST(volatile_loads_stay)
{
	struct pair r = RUN("share", "ld.volatile.global.u32 a, [in];"
				     "ld.volatile.global.u32 a, [in];"
				     "ld.volatile.global.u32 y, [in];");

	EXPECT_BOTH(r, input_word(0));
	EXPECT_LINES(r.with, 3, "volatile");
}

TEST(common_subexpressions_are_shared)
{
	struct pair r = RUN("share", "min.u32 a, x, t; min.u32 b, t, x; add.u32 y, a, b;");

	EXPECT_BOTH(r, 2 * (x < t ? x : t));
	EXPECT_FASTER(r);
}

TEST(loads_are_not_shared_across_stores)
{
	struct pair r = RUN("share", "st.global.u32 [out], 1; ld.global.u32 a, [out];"
				     "st.global.u32 [out], x; ld.global.u32 b, [out];"
				     "ld.global.u32 c, [out]; mad.lo.u32 y, b, c, a;");

	EXPECT_BOTH(r, x * x + 1);
	EXPECT_FASTER(r);
}

TEST(loads_are_not_shared_across_blocks)
{
	struct pair r = RUN("share", "ld.global.u32 y, [u]; setp.lt.u32 p, t, 9; @p bra over;"
				     "ld.global.u32 a, [u]; ld.global.u32 b, [u];"
				     "mad.lo.u32 y, a, b, y; over:");

	EXPECT_BOTH(r, t < 9 ? x : x * x + x);
	EXPECT_LINES(r.with, 2, "ld\\.global");
	EXPECT_LINES(r.without, 3, "ld\\.global");
}

/* More than the first table holds, so that it grows with stale entries in it. */
TEST(many_loads_are_shared_between_stores)
{
	uint32_t sum = 0;
	struct pair r;
	size_t size;
	char *body;
	FILE *out = open_memstream(&body, &size);

	ASSERT_NE(NULL, out);
	for (unsigned int words = 50; words <= 200; words *= 2) {
		for (unsigned int i = 0; i < 2 * words; i++) {
			fprintf(out, "ld.global.u32 a, [in+%u]; add.u32 y, y, a;", 4 * (i % words));
			sum += input_word(i % words);
		}
		fputs("st.global.u32 [out], y;", out);
	}
	ASSERT_EQ(0, fclose(out));
	r = RUN("share", body);
	free(body);

	EXPECT_BOTH(r, sum);
	EXPECT_LINES(r.with, 50 + 100 + 200, "ld\\.global");
}

TEST(invariants_leave_loops)
{
	struct pair r = RUN("hoist", "mov.u32 d, 0; again: popc.b32 a, x; mul.lo.u32 a, a, a;"
				     "xor.b32 a, a, d; add.u32 y, y, a; add.u32 d, d, 1;"
				     "setp.lt.u32 p, d, 2; @p bra again;");
	int square = first_line(&r.with, "mul\\.");

	EXPECT_BOTH(r, __builtin_popcount(x) * __builtin_popcount(x) +
		       (__builtin_popcount(x) * __builtin_popcount(x) ^ 1));
	EXPECT_NE(-1, square);
	EXPECT_LT(square, first_line(&r.with, "^L"));
	EXPECT_FASTER(r);
}

TEST(negative_constants_divide_in_every_configuration)
{
	struct kernel kernel = {
		.body = ".reg .f64 e; cvt.rn.f32.u32 f, t; cvt.rn.f64.u32 e, t;"
			"div.rn.f32 f, f, -0.25; div.rn.f32 g, -6.0, -2.0; add.f32 f, f, g;"
			"div.rn.f64 e, e, -0.125; cvt.rni.s32.f64 a, e; cvt.rni.s32.f32 y, f;"
			"div.rn.f64 e, -35.0, -7.0; cvt.rni.s32.f64 b, e; mad.lo.u32 y, a, b, y;",
	};

	for (unsigned int i = 0; i < 4; i++) {
		struct outcome outcome;

		kernel.options = (struct ptx_options){ .sm = i / 2 ? 13 : 20, .no_optimise = i % 2 };
		outcome = run_kernel(&kernel);
		EXPECT_RESULTS(outcome, 3 - 4 * t - 8 * t * 5);
	}
}

TEST(small_functions_are_inlined)
{
	struct pair r = RUN("inline", "call (a), twice, (x); call (y), twice, (a);",
			    .outside = ".func (.reg .b32 r) twice(.reg .b32 v)"
				       "{ add.u32 r, v, v; }");

	EXPECT_BOTH(r, 4 * x);
	EXPECT_LINES(r.with, 0, "call|twice");
	EXPECT_LINES(r.without, 2, "call twice");
}

TEST(a_result_may_replace_an_argument)
{
	struct pair r = RUN("inline", "mov.u32 y, x; call (y), plain, (t, y); call (y), forked, (y, t);",
			    .outside = ".func (.reg .b32 r) plain(.reg .b32 v, .reg .b32 w)"
				       "{ add.u32 r, v, 1; add.u32 v, v, w; mul.lo.u32 r, r, v; }"
				       ".func (.reg .b32 r) forked(.reg .b32 v, .reg .b32 w) {"
				       ".reg .pred p; mov.u32 r, w; setp.lt.u32 p, w, 9; @p ret;"
				       "sub.u32 r, v, r; }");

	EXPECT_BOTH(r, t < 9 ? t : (t + 1) * (t + x) - t);
	EXPECT_LINES(r.with, 0, "call");
}

TEST(constants_move_into_offsets)
{
	struct pair r = RUN("address", "add.u64 v, u, 8; ld.global.u32 a, [v+4];"
				       "mov.u32 c, words; mad.lo.u32 b, t, 4, c;"
				       "st.shared.u32 [b], a;"
				       "bar.sync 0; and.b32 d, t, 31; add.u32 d, d, 7;"
				       "mad.lo.u32 d, d, 4, c; ld.shared.u32 y, [d];");

	EXPECT_BOTH(r, input_word(t % 32 + 7 + 3));
	EXPECT_LINES(r.with, 1, "ld\\.global.*\\+0xc\\]");
	EXPECT_LINES(r.with, 1, "ld\\.shared.*\\+0x1c\\]");
	EXPECT_FASTER(r);
}

TEST(an_address_does_not_keep_a_loops_old_value)
{
	struct pair r = RUN("address", "mov.u32 c, words; mad.lo.u32 b, t, 4, c; mov.u32 d, 0;"
				       "st.shared.u32 [b], x; bar.sync 0;"
				       "again: add.u32 c, c, 4; ld.shared.u32 a, [c];"
				       "xor.b32 y, y, a; add.u32 d, d, 1; setp.lt.u32 p, d, 2;"
				       "@p bra again;");

	EXPECT_BOTH(r, input_word(1) ^ input_word(2));
	EXPECT_LINES(r.with, 0, "ld\\.shared.*\\+0x4\\]");
}

TEST(banks_and_immediates_are_operands)
{
	struct pair r = RUN("fold", "ld.const.u32 a, [table+4]; xor.b32 y, x, a;"
				    "min.u32 y, y, 0x87654321; and.b32 y, y, 0x7fffff01;"
				    "mul.lo.u32 y, y, n;",
			    .outside = ".const .b32 table[2] = { 1, 0x1234 };");

	EXPECT_BOTH(r, ((uint32_t)fmin(x ^ 0x1234, 0x87654321) & 0x7fffff01) * KERNEL_N);
	EXPECT_LINES(r.with, 1, "xor.* c2\\[0x4\\]");
	EXPECT_LINES(r.with, 1, "min.* c16\\[");
	EXPECT_LINES(r.with, 1, "and.* 0x7fffff01");
	EXPECT_LINES(r.with, 1, "mul.* c0\\[0x30\\]");
}

TEST(modifiers_fold)
{
	struct pair r = RUN("modifiers", "cvt.rn.f32.u32 f, t; sub.f32 f, f, 9.0; abs.f32 g, f;"
					 "neg.f32 g, g; min.f32 g, g, -3.0; cvt.rzi.s32.f32 a, g;"
					 "not.b32 b, x; and.b32 y, a, b;");

	EXPECT_BOTH(r, (int)fminf(-fabsf(t - 9.0f), -3) & ~x);
	EXPECT_LINES(r.with, 1, "min.* -\\|r[0-9]+\\|");
	EXPECT_LINES(r.with, 1, "and.* !r");
}

TEST(products_and_shifts_fuse_with_sums)
{
	struct pair r = RUN("combine", "mul.lo.u32 a, x, x; sub.u32 a, t, a;"
				       "shl.b32 b, a, 5; add.u32 y, b, x;");

	EXPECT_BOTH(r, ((t - x * x) << 5) + x);
	EXPECT_LINES(r.with, 1, "mad\\.u32 r[0-9]+, -");
	EXPECT_LINES(r.with, 1, "shladd .*, 5$");
}

TEST(only_unrounded_floats_fuse)
{
	struct pair r = RUN("combine", "cvt.rn.f32.u32 f, t; mul.f32 g, f, f; add.f32 f, g, f;"
				       "mul.rn.f32 g, f, 3.0; add.f32 g, g, f;"
				       "cvt.rzi.u32.f32 y, g;");

	EXPECT_BOTH(r, 4 * (t * t + t));
	EXPECT_LINES(r.with, 1, "mad\\.f32");
	EXPECT_LINES(r.with, 1, "mul\\.f32");
}

TEST(wide_arithmetic_narrows)
{
	struct pair r = RUN("fold", "cvt.s64.s32 u, x; cvt.s64.s32 v, t; mul.lo.s64 u, u, v;"
				    "add.s64 u, u, v; cvt.u32.u64 y, u;");

	EXPECT_BOTH(r, x * t + t);
	EXPECT_LINES(r.with, 1, "  (mad|mul)");
	EXPECT_FASTER(r);
}

TEST(short_branches_are_predicated)
{
	struct pair r = RUN("predicate", "setp.lt.s32 p, x, 0; @p bra other; popc.b32 y, x;"
					 "bra done;"
					 "other: mul.lo.u32 y, x, t;");

	EXPECT_BOTH(r, (int32_t)x < 0 ? x * t : (uint32_t)__builtin_popcount(x));
	EXPECT_LINES(r.with, 0, "bra|ssy");
	EXPECT_LINES(r.without, 1, "ssy");
	EXPECT_FASTER(r);
}

TEST(a_choice_becomes_a_guard)
{
	struct pair r = RUN("updates", "setp.lt.s32 p, x, 0; mul.lo.u32 a, x, t;"
				       "selp.b32 y, a, x, p;");

	EXPECT_BOTH(r, (int32_t)x < 0 ? x * t : x);
	EXPECT_LINES(r.with, 1, "@p[0-6] mul");
	EXPECT_FASTER(r);
}

TEST(short_circuits_merge)
{
	struct pair r = RUN("branches", "setp.lt.u32 p, t, 9; @p bra done; setp.gt.u32 q, t, 40;"
					"@q bra done; ld.global.u32 y, [u+4];");

	EXPECT_BOTH(r, t < 9 || t > 40 ? 0 : input_word(t + 1));
	EXPECT_LINES(r.with, 1, "setp\\.[a-z]+\\.or");
	EXPECT_LINES(r.with, 0, "bra");
}

TEST(loads_start_together)
{
	struct pair r = RUN("schedule", "brev.b32 a, x; st.shared.u32 [words], a; popc.b32 y, x;"
					"ld.global.u32 b, [u+4]; add.u32 y, y, b;");

	EXPECT_BOTH(r, __builtin_popcount(x) + input_word(t + 1));
	EXPECT_LT(first_line(&r.with, "\\+0x4\\]"), first_line(&r.with, "brev"));
	EXPECT_GT(first_line(&r.without, "\\+0x4\\]"), first_line(&r.without, "brev"));
}

TEST(loads_do_not_pass_stores_that_may_alias)
{
	struct pair r = RUN("schedule", "st.u32 [out], x; ld.global.u32 y, [out]; not.b32 y, y;");

	EXPECT_BOTH(r, ~x);
}

TEST(aligned_neighbours_load_together)
{
	struct pair r = RUN("vectorise",
			    "mov.u32 c, words; mad.lo.u32 b, t, 4, c; st.shared.u32 [b], x;"
			    "bar.sync 0;"
			    "and.b32 d, t, 7; mad.lo.u32 d, d, 16, c; ld.shared.u32 y, [d+4];"
			    "ld.shared.u32 a, [d+8]; add.u32 y, y, a;"
			    "ld.shared.u32 a, [d+12]; xor.b32 y, y, a;");

	EXPECT_BOTH(r, (input_word(t % 8 * 4 + 1) + input_word(t % 8 * 4 + 2)) ^
		       input_word(t % 8 * 4 + 3));
	EXPECT_LINES(r.with, 1, "ld\\.shared.*:.*\\+0x8\\]");
	EXPECT_FASTER(r);
}

TEST(uniform_branches_need_no_token)
{
	const struct kernel kernel = {
		.body = "mov.u32 d, 0; again: add.u32 y, y, x; add.u32 d, d, 1;"
			"setp.lt.u32 p, d, n; @p bra again;",
	};
	struct outcome outcome = run_kernel(&kernel);

	EXPECT_RESULTS(outcome, KERNEL_N * x);
	EXPECT_LINES(outcome, 0, "ssy|sync");
}

TEST_HARNESS_MAIN
