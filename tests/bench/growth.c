// SPDX-License-Identifier: MIT
/*
 * Prints "ROW LIVE MICROSECONDS" for each sample of an operation among few and among many live
 * objects, and "idle-context KIB". A process has the few and its child the many; they take turns,
 * so that other load on the host falls on both.
 */
#include "paths.h"

#include <err.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

#define SAMPLES	     100
#define MOST_OBJECTS 100000
#define PAGE	     4096

struct row {
	const char *name;
	unsigned int few, many;
	unsigned int count; /* operations in a sample */
	void (*create)(unsigned int index);
	void (*use)(unsigned int index);
	void (*destroy)(unsigned int index);
};

static union {
	CUdeviceptr block;
	CUstream stream;
} objects[MOST_OBJECTS];

static const struct row *row;
static unsigned int live;
static CUfunction add;
static CUdeviceptr sum;
static char *pages;
static int partner;

static void allocate(unsigned int index)
{
	MUST(cuMemAlloc(&objects[index].block, 1 + index * 7919 % PAGE));
}

static void look_up(unsigned int index)
{
	size_t size;

	MUST(cuMemGetAddressRange(NULL, &size, objects[index].block));
}

static void release(unsigned int index)
{
	MUST(cuMemFree(objects[index].block));
}

static void create_stream(unsigned int index)
{
	MUST(cuStreamCreate(&objects[index].stream, 0));
}

static void launch_and_wait(unsigned int index)
{
	MUST(launch(add, 1, objects[index].stream, sum, 1));
	MUST(cuStreamSynchronize(objects[index].stream));
}

static void destroy_stream(unsigned int index)
{
	MUST(cuStreamDestroy(objects[index].stream));
}

static void register_page(unsigned int index)
{
	MUST(cuMemHostRegister(pages + (size_t)index * PAGE, PAGE, 0));
}

static void copy_to_page(unsigned int index)
{
	MUST(cuMemcpyDtoH(pages + (size_t)index * PAGE, sum, sizeof(uint32_t)));
}

static void unregister_page(unsigned int index)
{
	MUST(cuMemHostUnregister(pages + (size_t)index * PAGE));
}

static const struct row rows[] = {
	{ "allocations", 1000, MOST_OBJECTS, 100, allocate, look_up, release },
	{ "streams", 10, 1000, 4, create_stream, launch_and_wait, destroy_stream },
	{ "registered-ranges", 100, 10000, 1, register_page, copy_to_page, unregister_page },
};

/* An operation replaces an object that is picked at random, and uses the new one. */
static void operate(unsigned int count)
{
	while (count--) {
		unsigned int index = random() % live;

		row->destroy(index);
		row->create(index);
		row->use(index);
	}
}

static void await_turn(void)
{
	char token;

	if (read(partner, &token, 1) != 1)
		errx(EXIT_FAILURE, "the other process ended early");
}

static void end_turn(void)
{
	if (send(partner, "", 1, MSG_NOSIGNAL) != 1)
		err(EXIT_FAILURE, "cannot reach the other process");
}

/* A first batch brings the context back to the GPU and fills the caches. */
static void sample_among(unsigned int wanted)
{
	for (live = 0; live < wanted; live++)
		row->create(live);
	for (int sample = 0; sample < SAMPLES; sample++) {
		operate(row->count);
		printf("%s %u %f\n", row->name, live, time_each(operate, row->count));
		end_turn();
		await_turn();
	}
}

static void start(CUcontext *context)
{
	*context = open_context();
	add = load_add();
	sum = alloc_zeroed(sizeof(uint32_t));
	MUST(launch(add, 1, NULL, sum, 1));
	if (read_word(sum) != 1)
		errx(EXIT_FAILURE, "a launch had no effect");
}

static void sample_rows(bool many)
{
	size_t before = host_memory();
	CUcontext context;

	start(&context);
	if (!many)
		printf("idle-context %zu\n", (host_memory() - before) >> 10);

	pages = valloc((size_t)rows[2].many * PAGE);
	if (!pages)
		err(EXIT_FAILURE, "cannot allocate host memory");
	for (row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		sample_among(many ? row->many : row->few);
		MUST(cuCtxDestroy(context));
		start(&context);
	}
}

int main(void)
{
	int ends[2], status;
	pid_t child;

	setlinebuf(stdout);
	child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ?: fork();
	if (child < 0)
		err(EXIT_FAILURE, "cannot start a second process");
	partner = ends[!child];
	close(ends[!!child]);

	if (!child) {
		await_turn();
		sample_rows(true);
		return 0;
	}
	sample_rows(false);
	end_turn();
	return wait(&status) != child || status;
}
