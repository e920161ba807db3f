// SPDX-License-Identifier: MIT
/* What the compiler says to wrong, odd and enormous text. */
#include <kselftest_harness.h>
#include <pthread.h>

#include "ptx/ptx.h"
#include "support.h"

/* The body is on line 7. */
#define KERNEL(body) PTX_HEAD ".global .u32 g; .shared .u32 s; .global .texref t;\n"		\
	".func (.param .u32 r) f(.param .u32 a) { ret; }\n"					\
	".entry k(.param .u32 n) { .reg .u32 x; .reg .u64 w; .reg .f32 y; .reg .pred p;\n"	\
	body "\n}"

static const char good[] = PTX_HEAD ".global .f32 g = 1.5;\n.entry k()\n{\n"
	"\t.reg .f32 x;\n\tld.global.f32 x, [g];\n\tdiv.rn.f32 x, 0.25, x;\n"
	"\tst.global.f32 [g], x;\n}\n";

static const struct {
	const char *text, *message;
} mistakes[] = {
	{ "", "line 1: error: expected .version, but the text ends" },
	{ ".version 9.0", "PTX ISA 9.0 is not supported" },
	{ ".version 0.9", "PTX ISA 0.9 is not supported" },
	{ ".version 3.0\n.entry k() {}", "line 2: error: expected .target, not '.entry'" },
	{ ".version 3.0 .target sm_20 .address_size 48", "expected 32 or 64" },
	{ PTX_HEAD "/* open\n\n", "line 4: error: the comment does not end" },
	{ PTX_HEAD "#include <x>", "line 4: error: preprocessor directives" },
	{ PTX_HEAD ".global .u32 caf\xc3\xa9;", "stray byte 0xc3" },
	{ PTX_HEAD ".global .u32 a = 099;", "malformed number" },
	{ PTX_HEAD ".global .u64 a = 0x10000000000000000;", "does not fit in 64 bits" },
	{ PTX_HEAD ".global .f32 a = 0f123;", "8 hexadecimal digits" },
	{ PTX_HEAD ".global .u32 a = 1 / 0;", "division by zero" },
	{ PTX_HEAD ".global .u32 a = 1.5;", "does not suit the type of 'a'" },
	{ PTX_HEAD ".global .u32 a[2] = { 1, 2, 3 };", "too many values for 'a'" },
	{ PTX_HEAD ".global .u32 a[];", "'a' needs a length" },
	{ PTX_HEAD ".global .align 3 .u32 a;", "a power of two" },
	{ PTX_HEAD ".shared .u32 a = 1;", "'a' cannot have an initialiser" },
	{ PTX_HEAD ".shared .u32 a; .global .u64 b = a;", "the address of 'a' is not a constant" },
	{ PTX_HEAD ".global .u32 a;\n.const .u32 a;", "'a' is already declared on line 4" },
	{ PTX_HEAD ".entry k() {}\n.entry k() {}", "line 5: error: 'k' is already defined" },
	{ PTX_HEAD ".func f();\n.func f(.reg .u32 a) {}", "'f' is declared otherwise on line 4" },
	{ PTX_HEAD ".func f();\n.entry k() { ret 1; }\n.func f() { ret 2; }", "line 5: error: ret" },
	{ PTX_HEAD ".entry k() { ret;", "but the text ends" },
	{ PTX_HEAD ".const .b8 a[65537];", "'a' ends past the 65536 bytes of .const memory" },
	{ PTX_HEAD ".global .b8 a[1 << 30] = { 1 };", "bytes of initialised .global memory" },
	{ PTX_HEAD ".global .b8 a[1 << 40][2];", "an array's length must be from 1 to 1" },
	{ PTX_HEAD ".entry k(.param .b8 a[4097]) {}", "the 4096 bytes of .param memory" },
	{ PTX_HEAD ".entry k() .reqntid 33, 32 {}", "more than 1024 threads" },

	{ KERNEL("frobnicate.u32 x, x;"), "line 7: error: frobnicate.u32: unknown instruction" },
	{ KERNEL("shfl.up.b32 x, x, 1, 0;"), "shfl.up.b32: this instruction needs a later GPU" },
	{ KERNEL("add.u32 x, x, z;"), "line 7: error: add.u32: 'z' is not declared" },
	{ KERNEL("bra away;\n\n"), "line 7: error: bra: 'away' is not declared" },
	{ KERNEL("bra in; { in: }"), "bra: 'in' is not declared" },
	{ KERNEL("bra x;"), "bra: expected a label" },
	{ KERNEL("bra g;"), "bra: 'g' is not a label" },
	{ KERNEL(".reg .u32 r<4>; mov.u32 r4, 0;"), "'r4' is not declared" },
	{ KERNEL("add.u32 x, x;"), "line 7: error: add.u32: expected 3 operands, not 2" },
	{ KERNEL("add x, x, x;"), "add: a type is missing" },
	{ KERNEL("add.b32 x, x, x;"), "the type .b32 is not allowed" },
	{ KERNEL("add.rn.u32 x, x, x;"), "the modifier .rn is not allowed" },
	{ KERNEL("add.rn.rz.f32 y, y, y;"), "the modifier .rz is not allowed" },
	{ KERNEL("add.u32 x, x, w;"), "'w' is .u64, which does not suit .u32" },
	{ KERNEL("add.f32 y, y, x;"), "'x' is .u32, which does not suit .f32" },
	{ KERNEL("add.u32 x, x, 1.0;"), "a floating-point constant does not suit" },
	{ KERNEL("add.u32 1, x, x;"), "the destination must be a register" },
	{ KERNEL("add.f32 y, y, g;"), "'g' is not a register" },
	{ KERNEL("ld.u32 x, [f];"), "'f' is neither a register nor a variable" },
	{ KERNEL(".extern .global .u8 e[]; ld.u8 x, [e];"), "declared .extern but not defined" },
	{ KERNEL("add.u32 x, x, -x;"), "an operator cannot be applied to 'x'" },
	{ KERNEL("mov.u32 %tid.x, x;"), "the destination must be a register" },
	{ KERNEL("mov.u32 x, %tid;"), "cannot be split" },
	{ KERNEL("mov.u32 x, x.y;"), "'x' has no part .y" },
	{ KERNEL("@x ret;"), "ret: 'x' is not a predicate" },
	{ KERNEL("mul.u32 x, x, x;"), ".lo, .hi or .wide is missing" },
	{ KERNEL("div.f32 y, y, y;"), "a rounding or .approx is missing" },
	{ KERNEL("cvt.u32.f32 x, y;"), "one of .rni, .rzi, .rmi and .rpi is missing" },
	{ KERNEL("cvt.f32.u32 y, x;"), "one of .rn, .rz, .rm and .rp is missing" },
	{ KERNEL("setp.ltu.u32 p, x, x;"), "the comparison does not suit .u32" },
	{ KERNEL("ld.global.u32 x, [s];"), "'s' is in .shared memory" },
	{ KERNEL("ld.global.u32 x, w;"), "expected an address in brackets" },
	{ KERNEL("ld.global.v2.u32 x, [w];"), "expected 2 elements, not 1" },
	{ KERNEL("ld.global.v4.u64 {w, w, w, w}, [w];"), "at most 128 bits" },
	{ KERNEL("st.param.u32 [n], x;"), "cannot be written" },
	{ KERNEL(".param .u32 a; st.param.u32 [a+4], x;"), "the access lies outside 'a'" },
	{ KERNEL("atom.local.add.u32 x, [w], 1;"), "the modifier .local is not allowed" },
	{ KERNEL("bar.sync 16;"), "a barrier's number must be from 0 to 15" },
	{ KERNEL("bar.sync 0, 33;"), "a multiple of 32" },
	{ KERNEL("call (x), f;"), "call: expected 1 argument, not 0" },
	{ KERNEL("call k, (x);"), "a kernel cannot be called" },
	{ KERNEL("call w;"), "a register and a prototype" },
	{ KERNEL("tex.2d.v4.f32.f32 {y, y, y, y}, [t, {y}];"), "expected 2 coordinates" },
	{ KERNEL("suld.b.1d.b32.trap x, [t, {x}];"), "expected a surface" },
	{ KERNEL(".shared .b8 big[49153]; ld.shared.u8 x, [big];"),
	  "49152 bytes of shared memory" },
	{ KERNEL(".local .b8 big[1 << 32]; ld.local.u8 x, [big];"), "bytes of .local memory" },
};

static bool refuses(const char *text, size_t size, enum ptx_status wanted, const char *message)
{
	struct ptx_result result;
	enum ptx_status status = ptx_compile(text, size, &(struct ptx_options){ 0 }, &result);
	bool right = status == wanted && !result.cubin && strstr(result.error_log, message);

	if (!right)
		printf("# wanted \"%s\", got status %d and: %s\n", message, status,
		       result.error_log);
	ptx_result_release(&result);
	return right;
}

static bool compiles_like_good(const char *text, size_t size)
{
	const struct ptx_options options = { 0 };
	struct ptx_result plain, result;
	bool same;

	ptx_compile(good, sizeof(good), &options, &plain);
	same = ptx_compile(text, size, &options, &result) == PTX_OK &&
	       result.cubin_size == plain.cubin_size &&
	       !memcmp(result.cubin, plain.cubin, plain.cubin_size);
	ptx_result_release(&plain);
	ptx_result_release(&result);
	return same;
}

static bool refuses_repeated(const char *before, const char *repeated, size_t count,
			     const char *message)
{
	struct bytes text = { 0 };
	bool right;

	bytes_repeat(&text, before, 1);
	bytes_repeat(&text, repeated, count);
	right = refuses(text.data, text.size, PTX_INVALID, message);
	free(text.data);
	return right;
}

TEST(mistakes_are_named)
{
	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		EXPECT_TRUE(refuses(mistakes[i].text, SIZE_MAX, PTX_INVALID, mistakes[i].message));
}

TEST(later_target)
{
	EXPECT_TRUE(refuses(".version 3.0\n.target sm_30\n", SIZE_MAX, PTX_WRONG_TARGET,
			    "line 2: error: code for sm_30 cannot run on sm_20"));
}

TEST(as_editors_save_it)
{
	struct bytes text = { 0 };

	bytes_repeat(&text, "\xef\xbb\xbf// Caf\xc3\xa9\r\n/* \xe9t\xe9 */\r\n# 1 \"a.ptx\"\r\n",
		     1);
	for (const char *c = good; c[1]; c++)
		bytes_append(&text, *c == '\n' ? "\r\n" : c, *c == '\n' ? 2 : 1);
	EXPECT_TRUE(compiles_like_good(text.data, text.size));
	bytes_repeat(&text, " // the end", 1);
	EXPECT_TRUE(compiles_like_good(text.data, text.size));
	bytes_repeat(&text, "\r\n?", 1);
	EXPECT_TRUE(refuses(text.data, text.size, PTX_INVALID, "line 15: error"));
	EXPECT_TRUE(compiles_like_good(text.data, text.size - 1));
	free(text.data);
}

TEST(every_truncation_is_refused)
{
	for (size_t size = strchr(good, '{') - good; size < strlen(good) - 1; size++)
		ASSERT_TRUE(refuses(good, size, PTX_INVALID, "error: "));
}

TEST(limits)
{
	static const struct {
		const char *before, *repeated, *message;
	} floods[] = {
		{ PTX_HEAD ".entry k()", "{", "nested more than 128" },
		{ PTX_HEAD ".global .u32 a =", "(", "nested more than 128" },
		{ PTX_HEAD ".global .u32 a =", "-", "nested more than 128" },
		{ PTX_HEAD ".global .u32 a =", "1?", "nested more than 128" },
		{ PTX_HEAD ".global .u32 a[] =", "{", "expected a constant" },
		{ PTX_HEAD ".global .u32 a", "[1]", "at most 8 dimensions" },
		{ PTX_HEAD ".global .u32 ", "a", "longer than 65536" },
		{ PTX_HEAD ".entry k() { ret", ".uni", "too many modifiers" },
		{ PTX_HEAD ".entry k() { ret ", "1,", "too many operands" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(floods); i++)
		EXPECT_TRUE(refuses_repeated(floods[i].before, floods[i].repeated, 1000000,
					     floods[i].message));
	EXPECT_TRUE(refuses_repeated(good, "                                ", PTX_MAX_SIZE / 32,
				     "larger than 256 MiB"));
}

TEST(a_huge_range_costs_nothing)
{
	static const char text[] = KERNEL(".reg .u32 r<999999999>; mov.u32 r999999998, 1;");
	struct ptx_result result;

	ASSERT_EQ(PTX_OK, ptx_compile(text, sizeof(text), &(struct ptx_options){ 0 }, &result));
	EXPECT_LT(result.peak_bytes, 1u << 20);
	ptx_result_release(&result);
}

static void *compile_often(void *failures)
{
	for (int i = 0; i < 50; i++)
		*(int *)failures += !compiles_like_good(good, sizeof(good)) +
				    !refuses(KERNEL("bra away;"), SIZE_MAX, PTX_INVALID, "away");
	return NULL;
}

TEST(threads_compile_at_once)
{
	int failures[8] = { 0 };
	pthread_t threads[ARRAY_SIZE(failures)];

	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, compile_often, &failures[i]));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		pthread_join(threads[i], NULL);
		EXPECT_EQ(0, failures[i]);
	}
}

TEST_HARNESS_MAIN
