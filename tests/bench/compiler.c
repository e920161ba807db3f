// SPDX-License-Identifier: MIT
/*
 * How the compiler's time and memory grow with a kernel's size, for shapes that
 * stress different passes, and its time beside NVIDIA's ptxas. A large kernel
 * does not fit the CPU's caches, so the instructions executed are counted too.
 * Each compilation is a process of its own: users compile a kernel only once.
 *
 *	bench-compiler			prints the tables
 *	bench-compiler SHAPE SIZE	prints that kernel's PTX
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/text.h"
#include "ptx/ptx.h"

#define SIZES		3
#define LARGE		100000
#define COMPARED	2000
#define RUNS		5
#define ROUNDS		15
#define WALKS		100

static const unsigned int sizes[SIZES] = { 1000, 10000, LARGE };

/*
 * A kernel is `opening` for each number upwards, then `closing` for each
 * downwards. In them # is the number.
 */
static const struct shape {
	const char *name, *opening, *closing;
} shapes[] = {
	{ "straight",
	  "ld.global.u32 a, [at+4*#]; mad.lo.u32 x, x, a, #; shr.u32 b, x, 3; xor.b32 y, y, b;"
	  "cvt.rn.f32.u32 f, y; fma.rn.f32 g, g, f, f; mul.wide.u32 w, b, 4; add.u64 w, w, at;"
	  "st.global.f32 [w], g;", "" },
	{ "branches",
	  "setp.lt.u32 p, x, y; @p bra E#; mad.lo.u32 x, x, y, #; st.global.u32 [at], x; bra J#;"
	  "E#: setp.eq.u32 p, y, #; @p bra J#; ld.global.u32 a, [at+4*#]; add.u32 y, y, a;"
	  "J#:", "" },
	{ "loops",
	  "and.b32 a, x, 7; L#: ld.global.u32 b, [at+4*#]; mul.hi.u32 r#, y, #;"
	  "mad.lo.u32 x, x, b, r#;"
	  "sub.u32 a, a, 1; setp.gt.s32 p, a, 0; @p bra L#; bar.sync 0; xor.b32 y, y, x;", "" },
	{ "nested-loops",
	  "L#: add.u32 x, x, y; st.global.u32 [at], x;",
	  "ld.global.u32 y, [at+4*#]; setp.lt.u32 p, y, x; @p bra L#;" },
	{ "nested-ifs",
	  "ld.global.u32 a, [at+4*#]; setp.lt.u32 p, a, x; @p bra J#; add.u32 x, x, a;",
	  "J#: mad.lo.u32 y, y, x, #; st.global.u32 [at], y;" },
	{ "early-exits",
	  "ld.global.u32 r#, [at+4*#]; setp.eq.u32 p, r#, x; @p bra done; setp.lt.u32 p, r#, y;"
	  "@p mul.lo.u32 r#, r#, x; add.u32 y, y, r#;", "" },
	{ "fallthrough",
	  "setp.eq.u32 p, x, #; @p bra C#;",
	  "C#: mad.lo.u32 y, y, x, #; st.global.u32 [at+4*#], y;" },
	{ "irreducible",
	  "setp.lt.u32 p, x, y; @p bra B#; A#: ld.global.u32 a, [at+4*#]; add.u32 x, x, a;"
	  "B#: mad.lo.u32 y, y, x, #; setp.lt.s32 p, y, 0; @p bra A#;", "" },
	{ "all-live",
	  "ld.volatile.global.u32 r#, [at+4*#];",
	  "mad.lo.u32 y, y, x, r#;" },
	{ "live-branches",
	  "ld.volatile.global.u32 r#, [at+4*#]; setp.lt.u32 p, r#, x; @p st.global.u32 [at], x;",
	  "setp.lt.u32 p, r#, y; @p bra J#; st.global.u32 [at], y; add.u32 y, y, r#; J#:" },
	{ "calls",
	  "call (x), mix, (x, y); cvt.rn.f32.u32 f, x; div.rn.f32 g, g, f; add.u32 y, y, #;"
	  "ld.global.u32 a, [at+4*#]; xor.b32 x, x, a; st.global.f32 [at], g;", "" },
};

#define SHAPES (sizeof(shapes) / sizeof(shapes[0]))

static unsigned int instructions_in(const char *pattern)
{
	unsigned int count = 0;

	for (; *pattern; pattern++)
		count += *pattern == ';';
	return count;
}

static void put_numbered(FILE *out, const char *pattern, unsigned int number)
{
	for (; *pattern; pattern++) {
		if (*pattern == '#')
			fprintf(out, "%u", number);
		else
			fputc(*pattern, out);
		if (*pattern == ';')
			fputc('\n', out);
	}
}

static void put_kernel(FILE *out, const struct shape *shape, unsigned int instructions)
{
	unsigned int count = instructions /
			     (instructions_in(shape->opening) + instructions_in(shape->closing));

	fprintf(out, ".version 3.0\n.target sm_20\n.address_size 64\n"
		     ".func (.reg .b32 r) mix(.reg .b32 a, .reg .b32 b) { mad.lo.u32 r, a, b, a;"
		     "ret; }\n"
		     ".entry run(.param .u64 data) {\n"
		     ".reg .b32 x, y, a, b, r<%u>; .reg .f32 f, g; .reg .b64 at, w; .reg .pred p;\n"
		     "ld.param.u64 at, [data]; mov.u32 x, %%tid.x; mad.wide.u32 at, x, 4, at;\n"
		     "ld.global.u32 y, [at]; mov.f32 g, 1.0;\n", count + 1);
	for (unsigned int i = 0; i < count; i++)
		put_numbered(out, shape->opening, i);
	for (unsigned int i = count; i--;)
		put_numbered(out, shape->closing, i);
	fputs("\ndone: st.global.v2.u32 [at], {x, y};\nexit;\n}\n", out);
}

/* The CPU time of a whole process, or NAN if it cannot start or fails. */
static double run_quietly(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	struct timeval total;
	struct rusage usage;
	int error, status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	error = posix_spawnp(&pid, argv[0], &actions, NULL, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error || wait4(pid, &status, 0, &usage) < 0 || status)
		return NAN;
	timeradd(&usage.ru_utime, &usage.ru_stime, &total);
	return (double)total.tv_sec + 1e-6 * (double)total.tv_usec;
}

struct tools {
	const char *ours, *theirs;
	const char *input, *counts;	/* scratch files */
	double worst;
};

static void write_input(const struct tools *t, const struct shape *shape, unsigned int instructions)
{
	FILE *out = fopen(t->input, "w");

	if (!out)
		err(1, "%s", t->input);
	put_kernel(out, shape, instructions);
	if (fclose(out))
		err(1, "%s", t->input);
}

/*
 * Repeats a small kernel, so that other load on the host weighs as much on it as on a large one.
 * Repeats find their pages at hand, where a VM may have returned a first run's to its host. So
 * that this holds for all sizes alike, a first run is not counted.
 */
static double time_of(const struct tools *t, const struct shape *shape, unsigned int instructions)
{
	const char *const argv[] = { t->ours, "-o", "/dev/null", t->input, NULL };
	unsigned int repeats = LARGE / (instructions ?: sizes[0]);
	double seconds = 0;

	write_input(t, shape, instructions);
	run_quietly(argv);
	for (unsigned int i = 0; i < repeats; i++)
		seconds += run_quietly(argv);
	if (isnan(seconds))
		errx(1, "%s cannot compile %s", t->ours, shape->name);
	return 1e3 * seconds / repeats;
}

static double memory_of(const struct tools *t __attribute__((unused)), const struct shape *shape,
			unsigned int instructions)
{
	struct ptx_result result;
	size_t size, bytes;
	char *text;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		err(1, "open_memstream");
	put_kernel(out, shape, instructions);
	if (fclose(out))
		err(1, "fclose");
	if (ptx_compile(text, size, &(struct ptx_options){}, &result))
		errx(1, "%s: %s", shape->name, result.error_log ?: "out of memory");
	bytes = result.peak_bytes;
	ptx_result_release(&result);
	free(text);
	return (double)bytes / 0x1p20;
}

/* The host instructions that a compilation executes, or NAN without Valgrind. */
static double work_of(const struct tools *t, const struct shape *shape, unsigned int instructions)
{
	const char *const argv[] = {
		"valgrind", "--tool=cachegrind", "--cache-sim=no",
		format("--cachegrind-out-file=%s", t->counts),
		t->ours, "-o", "/dev/null", t->input, NULL,
	};
	double work = NAN;
	char line[256];
	FILE *counts;

	write_input(t, shape, instructions);
	if (isnan(run_quietly(argv)))
		return NAN;
	counts = fopen(t->counts, "r");
	if (!counts)
		err(1, "%s", t->counts);
	while (fgets(line, sizeof(line), counts)) {
		if (!strncmp(line, "summary:", strlen("summary:")))
			work = strtod(strchr(line, ' '), NULL) / 1e6;
	}
	fclose(counts);
	return work;
}

/* A control that is linear by construction: a list as large as a kernel's blocks and code. */
static double walk_list(const struct tools *t __attribute__((unused)),
			const struct shape *shape __attribute__((unused)),
			unsigned int instructions)
{
	size_t count = 2 * (size_t)instructions + 1, repeats = LARGE / (instructions ?: LARGE);
	struct node {
		struct node *next;
		volatile long words[15];
	} *nodes = calloc(count, sizeof(*nodes));
	clock_t ticks;

	if (!nodes)
		err(1, "calloc");
	for (size_t i = 1; i < count; i++)
		nodes[i - 1].next = &nodes[i];

	ticks = clock();
	for (size_t walk = 0; walk < WALKS * repeats; walk++) {
		for (struct node *node = nodes; node; node = node->next)
			node->words[8]++;
	}
	ticks = clock() - ticks;
	free(nodes);
	return 1e3 * (double)ticks / CLOCKS_PER_SEC / (double)repeats;
}

static int compare_numbers(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count)
{
	qsort(values, count, sizeof(*values), compare_numbers);
	return values[count / 2];
}

/* The host's speed varies, so the sizes take turns, and growth is worked out within a round. */
static void print_row(const struct tools *t, const char *name, const struct shape *shape,
		      typeof(time_of) *measure, int rounds)
{
	double costs[SIZES][ROUNDS], growth[SIZES][ROUNDS];

	for (int round = 0; round < rounds; round++) {
		double empty = measure(t, shape, 0);

		for (int i = 0; i < SIZES; i++)
			costs[i][round] = measure(t, shape, sizes[i]) - empty;
		for (int i = 0; i < SIZES; i++)
			growth[i][round] = costs[SIZES - 1][round] / costs[i][round];
	}
	printf("%-14s", name);
	for (int i = 0; i < SIZES; i++)
		printf(" %9.2f", median(costs[i], rounds));
	for (int i = 0; i < SIZES - 1; i++)
		printf(" %10.1fx", median(growth[i], rounds));
	putchar('\n');
}

static void print_table(const struct tools *t, const char *title, typeof(time_of) *measure,
			int rounds)
{
	printf("\n%s, less an empty kernel's\n%-14s", title, "instructions");
	for (int i = 0; i < SIZES; i++)
		printf(" %9u", sizes[i]);
	for (int i = 0; i < SIZES - 1; i++)
		printf("  from %5u", sizes[i]);
	printf("\n%-*s", 14 + 10 * SIZES, "(n log n)");
	for (int i = 0; i < SIZES - 1; i++)
		printf(" %10.1fx", LARGE * log(LARGE) / (sizes[i] * log(sizes[i])));
	putchar('\n');
	for (size_t i = 0; i < SHAPES; i++)
		print_row(t, shapes[i].name, &shapes[i], measure, rounds);
}

static void print_growth(const struct tools *t)
{
	print_table(t, "The compiler's CPU time in ms", time_of, ROUNDS);
	print_row(t, "(plain list)", NULL, walk_list, ROUNDS);
	print_table(t, "Its peak memory in MiB", memory_of, 1);
	if (isnan(work_of(t, shapes, 0)))
		puts("\nCounting the host's instructions needs Valgrind");
	else
		print_table(t, "Its host instructions in millions", work_of, 1);
}

static double seconds_of(const char *program, const char *path)
{
	const char *const argv[] = { program, "-o", "/dev/null", path, NULL };
	double least = run_quietly(argv);

	for (int run = 1; run < RUNS && least < 1; run++)
		least = fmin(least, run_quietly(argv));
	return least;
}

static void compare(struct tools *t, const char *name, const char *path)
{
	double ours = seconds_of(t->ours, path);
	double theirs = seconds_of(t->theirs, path);

	if (isnan(ours))
		errx(1, "%s cannot compile %s", t->ours, name);
	if (isnan(theirs)) {
		printf("%-24s %8.1f  refused by ptxas\n", name, 1e3 * ours);
		return;
	}
	printf("%-24s %8.1f %8.1f %7.3f\n", name, 1e3 * ours, 1e3 * theirs, ours / theirs);
	t->worst = fmax(t->worst, ours / theirs);
}

static void print_comparison(struct tools *t)
{
	glob_t files;

	if (access(t->theirs, X_OK)) {
		printf("\nNVIDIA's ptxas is not at %s; set PTXAS to compare with it\n", t->theirs);
		return;
	}
	printf("\nBeside %s for its default GPU; shapes have %u instructions\n",
	       t->theirs, COMPARED);
	printf("%-24s %8s %8s %7s\n", "input", "our ms", "its ms", "ratio");
	for (size_t i = 0; i < SHAPES; i++) {
		write_input(t, &shapes[i], COMPARED);
		compare(t, shapes[i].name, t->input);
	}
	if (glob("tests/acceptance/ptx/programs/*.ptx", 0, NULL, &files))
		errx(1, "run this from the top of the source tree");
	for (size_t i = 0; i < files.gl_pathc; i++)
		compare(t, basename(files.gl_pathv[i]), files.gl_pathv[i]);
	printf("%-24s %25.3f\n", "worst", t->worst);
	globfree(&files);
}

int main(int argc, char **argv)
{
	const char *build = getenv("BUILD") ?: "build";
	struct tools tools = {
		.ours = format("%s/bin/relume-ptxas", build),
		.theirs = getenv("PTXAS") ?: "/usr/local/cuda/bin/ptxas",
		.input = format("%s/tests/bench-compiler.ptx", build),
		.counts = format("%s/tests/bench-compiler.counts", build),
	};

	for (size_t i = 0; i < SHAPES && argc == 3; i++) {
		if (!strcmp(argv[1], shapes[i].name)) {
			put_kernel(stdout, &shapes[i], strtoul(argv[2], NULL, 0));
			return 0;
		}
	}
	if (argc != 1)
		errx(2, "takes no arguments, or a shape's name and a number of instructions");

	setlinebuf(stdout);
	print_growth(&tools);
	print_comparison(&tools);
	return 0;
}
