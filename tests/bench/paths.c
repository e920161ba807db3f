// SPDX-License-Identifier: MIT
#include "paths.h"

#include <err.h>

#define PAGE	    4096
#define LARGE	    (64 * MIB)
#define LIVE_BLOCKS 8

static unsigned int flags;
static CUfunction add;
static CUevent event;
static CUdeviceptr sum, buffer;
static uint32_t expected_sum;
static uint32_t *pinned, *pageable;

CUfunction load_add(void)
{
	return load_kernel(PTX_HEAD
		".entry add(.param .u64 ptr, .param .u32 n) {\n"
		"	.reg .u64 p; .reg .u32 v, d;\n"
		"	ld.param.u64 p, [ptr]; ld.param.u32 d, [n];\n"
		"	ld.global.u32 v, [p]; add.u32 v, v, d; st.global.u32 [p], v;\n"
		"}\n", "add");
}

static void launch_add(uint32_t value)
{
	MUST(launch(add, 1, NULL, sum, value));
	expected_sum += value;
}

static void launch_and_wait(unsigned int count)
{
	while (count--) {
		launch_add(count);
		MUST(cuCtxSynchronize());
	}
}

static void burst(unsigned int count)
{
	while (count--)
		launch_add(count);
	MUST(cuCtxSynchronize());
}

static void burst_unchanged(unsigned int count)
{
	while (count--)
		launch_add(1);
	MUST(cuCtxSynchronize());
}

static void record_and_wait(unsigned int count)
{
	while (count--) {
		MUST(cuEventRecord(event, NULL));
		MUST(cuEventSynchronize(event));
	}
}

static void round_trips(uint32_t *host, size_t size, unsigned int count)
{
	static uint32_t stamp;
	uint32_t *last = host + size / sizeof(*host) - 1;

	while (count--) {
		*host = *last = ++stamp;
		MUST(cuMemcpyHtoD(buffer, host, size));
		*host = *last = 0;
		MUST(cuMemcpyDtoH(host, buffer, size));
		if (*host != stamp || *last != stamp)
			errx(EXIT_FAILURE, "a copy of %zu bytes came back changed", size);
	}
}

static void copy_page(unsigned int count)
{
	round_trips(pageable, PAGE, count);
}

static void copy_pinned(unsigned int count)
{
	/* Not sooner, as every new context would have to bind it. */
	if (!pinned)
		MUST(cuMemAllocHost((void **)&pinned, LARGE));
	round_trips(pinned, LARGE, count);
}

static void copy_pageable(unsigned int count)
{
	round_trips(pageable, LARGE, count);
}

static void create_and_destroy(unsigned int count)
{
	CUcontext context;

	while (count--) {
		MUST(cuCtxCreate(&context, flags, 0));
		MUST(cuCtxDestroy(context));
	}
}

static void allocate_large(unsigned int count)
{
	CUdeviceptr block;

	while (count--) {
		MUST(cuMemAlloc(&block, LARGE));
		MUST(cuMemFree(block));
	}
}

static void allocate_small(unsigned int count)
{
	CUdeviceptr blocks[LIVE_BLOCKS] = {};

	for (size_t i = 0; i < count; i++) {
		MUST(cuMemFree(blocks[i % LIVE_BLOCKS]));
		MUST(cuMemAlloc(&blocks[i % LIVE_BLOCKS], 1 + i * 7919 % (MIB - 1)));
	}
	for (size_t i = 0; i < LIVE_BLOCKS; i++)
		MUST(cuMemFree(blocks[i]));
}

const struct path paths[] = {
	{ "launch-wait", launch_and_wait, 4, 60, 1.0 / 2 },
	{ "burst", burst, 200, 40, 1.0 / 3 },
	{ "burst-unchanged", burst_unchanged, 200, 40, 1.0 / 3 },
	{ "event-wait", record_and_wait, 4, 60, 1.0 / 2 },
	{ "copy-4k", copy_page, 2, 60, 1.0 / 2 },
	{ "context", create_and_destroy, 1, 2, 1.0 / 2 },
	{ "alloc-64m", allocate_large, 1, 10, 1 },
	{ "alloc-small", allocate_small, 200, 400, 1 },
	{ "copy-64m-pinned", copy_pinned, 1, 40, 1 },
	{ "copy-64m-pageable", copy_pageable, 1, 10, 1 },
	{}
};

void paths_init(unsigned int context_flags)
{
	CUcontext context;

	flags = context_flags;
	MUST(cuInit(0));
	MUST(cuCtxCreate(&context, flags, 0));
	add = load_add();
	MUST(cuEventCreate(&event, 0));
	sum = alloc_zeroed(sizeof(uint32_t));
	MUST(cuMemAlloc(&buffer, LARGE));
	pageable = calloc(1, LARGE);
	if (!pageable)
		err(EXIT_FAILURE, "cannot allocate host memory");
}

void paths_check(void)
{
	if (read_word(sum) != expected_sum)
		errx(EXIT_FAILURE, "the launches did not add up");
}
