// SPDX-License-Identifier: MIT
/*
 * Spreads a grid's blocks over the SMs, and those over host threads.
 *
 * There is a seat for each block that a card would hold at once. Workers go
 * round the seats and give each block a turn, so blocks that wait for each
 * other make progress exactly when they would on a card. Most blocks end within
 * one turn, and the next then reuses their storage while it is in the cache.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "warp.h"

#define SM_BLOCKS		8
#define MAX_HOST_THREADS	64

#define STEP_NS			(2 * NSEC_PER_MSEC)
#define BLOCK_TURN		50000	/* instructions */

struct seat {
	atomic_flag taken;	/* by a worker */
	struct block *block;
	bool stalled;
};

struct shader_grid {
	struct shader_launch launch;
	struct shader_code_cache *own_cache;
	struct shader_occupancy own_occupancy;
	struct shader_result result;

	u64 blocks;
	atomic_ullong started, finished;
	atomic_uint next_seat;
	atomic_bool failed;
	u64 deadline;
	bool long_running;

	u32 seat_count;
	struct seat seats[];
};

static u64 volume(const u32 size[3])
{
	u64 result;

	if (__builtin_mul_overflow((u64)size[0] * size[1], size[2], &result))
		return 0;
	return result;
}

static u64 sm_local_size(const struct shader_launch *launch)
{
	return launch->local_size / launch->sm_count / sizeof(row_t) * sizeof(row_t);
}

static u32 block_warps(const struct shader_launch *launch)
{
	return howmany(volume(launch->block), LANES);
}

/* A warp slot is usable only if the local memory and stack areas reach it. */
static u32 sm_warp_slots(const struct shader_launch *launch)
{
	u32 slots = MIN(find_isa(launch->isa)->sm_warps, launch->stack_warps ?: UINT32_MAX);
	u64 size = shader_warp_local_size(launch);

	return size && launch->local_size ? MIN(slots, sm_local_size(launch) / size) : slots;
}

static u32 blocks_per_sm(const struct shader_launch *launch)
{
	const struct isa *isa = find_isa(launch->isa);
	u64 warps = block_warps(launch);
	u64 registers = isa->block_registers(isa, warps, launch->registers);
	u64 shared = roundup((u64)launch->shared_size, isa->shared_granule);
	u64 count = MIN(SM_BLOCKS, isa->sm_warps / warps);

	if (registers)
		count = MIN(count, isa->sm_registers / registers);
	if (shared)
		count = MIN(count, launch->sm_shared_size / shared);
	return count;
}

static void apply_defaults(struct shader_launch *launch)
{
	const struct isa *isa = find_isa(launch->isa);

	launch->sm_count = MIN(MAX(launch->sm_count, 1), SHADER_MAX_SMS);
	launch->sm_shared_size = launch->sm_shared_size ?: isa->sm_shared_size;
	launch->call_stack_size = launch->call_stack_size ?: isa->default_stack_size;
	launch->host_threads = MIN(MAX(launch->host_threads, 1), MAX_HOST_THREADS);
	launch->registers = MIN(launch->registers, isa->max_registers);
	launch->barriers = MIN(launch->barriers, MAX_BARRIERS);
	launch->local_low_size = roundup(MIN(launch->local_low_size, WINDOW_SIZE), 16);
	launch->local_high_size = roundup(MIN(launch->local_high_size, WINDOW_SIZE), 16);

	for (unsigned int i = 0; i < SHADER_CONST_BANKS; i++) {
		if (!launch->const_banks[i].data)
			launch->const_banks[i].size = 0;
	}
}

enum shader_error shader_grid_create(const struct shader_launch *description,
				     struct shader_grid **result)
{
	u64 threads = volume(description->block), blocks = volume(description->grid);
	struct shader_launch launch = *description;
	struct shader_grid *grid;
	u32 seats;

	apply_defaults(&launch);
	if (!blocks || !threads || threads > find_isa(launch.isa)->max_block_threads ||
	    !blocks_per_sm(&launch))
		return SHADER_BAD_LAUNCH;
	if (sm_warp_slots(&launch) < block_warps(&launch))
		return SHADER_NO_LOCAL_MEMORY;
	if (launch.code_base % 8 || launch.entry % 4)
		return SHADER_MISALIGNED_PC;

	seats = blocks_per_sm(&launch) * launch.sm_count;
	grid = calloc(1, sizeof(*grid) + seats * sizeof(*grid->seats));
	if (!grid)
		return SHADER_NO_HOST_MEMORY;
	if (!launch.code_cache) {
		grid->own_cache = shader_code_cache_create();
		launch.code_cache = grid->own_cache;
	}
	if (!launch.code_cache) {
		free(grid);
		return SHADER_NO_HOST_MEMORY;
	}

	launch.occupancy = launch.occupancy ?: &grid->own_occupancy;
	grid->launch = launch;
	grid->blocks = blocks;
	grid->seat_count = seats;
	*result = grid;
	return SHADER_OK;
}

static u64 slot_mask(const struct shader_launch *launch, u32 first)
{
	return (BIT_ULL(block_warps(launch)) - 1) << first;
}

static bool claim_slots(const struct shader_launch *launch, u32 sm, u32 *first)
{
	u64 *busy = &launch->occupancy->warps[sm];
	u32 last = sm_warp_slots(launch) - block_warps(launch);

	for (*first = 0; *first <= last; ++*first) {
		u64 old = __atomic_load_n(busy, __ATOMIC_RELAXED), mask = slot_mask(launch, *first);

		if (!(old & mask) &&
		    __atomic_compare_exchange_n(busy, &old, old | mask, false, __ATOMIC_ACQUIRE,
						__ATOMIC_RELAXED))
			return true;
	}
	return false;
}

static void release_slots(const struct shader_launch *launch, u32 sm, u32 first)
{
	__atomic_fetch_and(&launch->occupancy->warps[sm], ~slot_mask(launch, first),
			   __ATOMIC_RELEASE);
}

void shader_grid_destroy(struct shader_grid *grid)
{
	for (u32 i = 0; i < grid->seat_count; i++) {
		struct block *block = grid->seats[i].block;

		if (block)
			release_slots(&grid->launch, block->sm, block->first_warp_id);
		block_destroy(block);
	}
	shader_code_cache_destroy(grid->own_cache);
	free(grid);
}

const struct shader_result *shader_grid_result(const struct shader_grid *grid)
{
	return &grid->result;
}

static struct block *start_next_block(struct worker *worker, u32 seat)
{
	struct shader_grid *grid = worker->grid;
	const struct shader_launch *launch = &grid->launch;
	u32 sm = seat % launch->sm_count, slot;
	struct block *block;
	u64 number;

	if (grid->started >= grid->blocks)
		return NULL;
	worker->spare = worker->spare ?: block_create(launch);
	if (!worker->spare) {
		worker->result.error = SHADER_NO_HOST_MEMORY;
		return NULL;
	}
	if (!claim_slots(launch, sm, &slot))
		return NULL;
	number = atomic_fetch_add(&grid->started, 1);
	if (number >= grid->blocks) {
		release_slots(launch, sm, slot);
		return NULL;
	}

	block = worker->spare;
	worker->spare = NULL;
	block->id[0] = number % launch->grid[0];
	block->id[1] = number / launch->grid[0] % launch->grid[1];
	block->id[2] = number / launch->grid[0] / launch->grid[1];
	block->sm = sm;
	block->first_warp_id = slot;
	block_start(block, launch,
		    sm * sm_local_size(launch) + slot * shader_warp_local_size(launch));
	return block;
}

/* Returns whether the seat had anything to run. */
static bool serve_seat(struct worker *worker, u32 index)
{
	struct shader_grid *grid = worker->grid;
	u64 end = worker->result.instructions + BLOCK_TURN;
	struct seat *seat = &grid->seats[index];

	if (!seat->block)
		seat->block = start_next_block(worker, index);
	if (!seat->block || seat->stalled)
		return false;

	do {
		seat->stalled = !block_run_round(seat->block, worker, grid->deadline);
	} while (seat->block->live_warps && !seat->stalled && !worker->result.error &&
		 worker->result.instructions < end && shader_time_ns() < grid->deadline);

	if (!seat->block->live_warps) {
		release_slots(&grid->launch, seat->block->sm, seat->block->first_warp_id);
		block_destroy(worker->spare);
		worker->spare = seat->block;
		seat->block = NULL;
		grid->finished++;
	}
	return true;
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	struct shader_grid *grid = worker->grid;
	u32 idle_seats = 0;

	while (idle_seats++ < grid->seat_count && !grid->failed && grid->finished < grid->blocks) {
		u32 index = atomic_fetch_add(&grid->next_seat, 1) % grid->seat_count;
		bool served;

		if (atomic_flag_test_and_set(&grid->seats[index].taken))
			continue;
		served = serve_seat(worker, index);
		atomic_flag_clear(&grid->seats[index].taken);

		if (worker->result.error)
			grid->failed = true;
		if (served && shader_time_ns() >= grid->deadline)
			break;
		if (served)
			idle_seats = 0;
	}
	block_destroy(worker->spare);
	return NULL;
}

static void collect_result(struct shader_grid *grid, const struct worker *worker)
{
	u64 instructions = grid->result.instructions + worker->result.instructions;

	if (worker->result.error && !grid->result.error)
		grid->result = worker->result;
	grid->result.instructions = instructions;
}

static enum shader_state grid_state(const struct shader_grid *grid)
{
	u32 resident = 0, room = grid->launch.sm_count *
				 (sm_warp_slots(&grid->launch) / block_warps(&grid->launch));

	if (grid->result.error || grid->finished == grid->blocks)
		return SHADER_FINISHED;
	for (u32 i = 0; i < grid->seat_count; i++) {
		if (grid->seats[i].block && !grid->seats[i].stalled)
			return SHADER_RUNNING;
		resident += grid->seats[i].stalled;
	}
	if (grid->started < grid->blocks && resident < MIN(room, grid->seat_count))
		return SHADER_RUNNING;
	return resident ? SHADER_STALLED : SHADER_FINISHED;
}

enum shader_state shader_grid_step(struct shader_grid *grid)
{
	/* Starting threads costs more than most launches take. */
	u32 count = grid->long_running ? MIN(grid->launch.host_threads, grid->blocks) : 1;
	struct worker *workers = calloc(count, sizeof(*workers));
	pthread_t threads[MAX_HOST_THREADS];
	u32 running;

	if (!workers) {
		grid->result.error = SHADER_NO_HOST_MEMORY;
		return SHADER_FINISHED;
	}
	for (u32 i = 0; i < count; i++)
		workers[i].grid = grid;

	grid->deadline = shader_time_ns() + STEP_NS;
	for (running = 1; running < count; running++) {
		if (pthread_create(&threads[running], NULL, work, &workers[running]))
			break;
	}
	work(&workers[0]);
	for (u32 i = 0; i < running; i++) {
		if (i)
			pthread_join(threads[i], NULL);
		collect_result(grid, &workers[i]);
	}

	free(workers);
	grid->long_running = true;
	return grid_state(grid);
}

enum shader_error shader_run(const struct shader_launch *launch, uint64_t limit,
			     struct shader_result *result)
{
	struct shader_grid *grid;
	enum shader_state state;

	*result = (struct shader_result){ .error = shader_grid_create(launch, &grid) };
	if (result->error)
		return result->error;

	do {
		state = shader_grid_step(grid);
	} while (state == SHADER_RUNNING && (!limit || grid->result.instructions < limit));

	*result = grid->result;
	if (state != SHADER_FINISHED)
		result->error = state == SHADER_STALLED ? SHADER_DEADLOCK : SHADER_LIMIT_REACHED;
	shader_grid_destroy(grid);
	return result->error;
}

const char *shader_error_name(enum shader_error error)
{
	static const char *const names[] = {
		[SHADER_OK] = "no error",
		[SHADER_STACK_ERROR] = "reconvergence stack overflow or underflow",
		[SHADER_API_STACK_ERROR] = "too many nested calls",
		[SHADER_RETURN_WITHOUT_CALL] = "return without a call",
		[SHADER_MISALIGNED_PC] = "misaligned program counter",
		[SHADER_MISALIGNED_REGISTER] = "misaligned register",
		[SHADER_ILLEGAL_ENCODING] = "illegal instruction",
		[SHADER_ILLEGAL_IN_COMPUTE] = "graphics instruction in a compute program",
		[SHADER_ILLEGAL_PARAMETER] = "illegal instruction parameter",
		[SHADER_INVALID_CONST_ADDRESS] = "operand in an unbound constant bank",
		[SHADER_REGISTER_OUT_OF_RANGE] = "register beyond the launch's count",
		[SHADER_ADDRESS_OUT_OF_RANGE] = "address out of range",
		[SHADER_MISALIGNED_ADDRESS] = "misaligned address",
		[SHADER_INVALID_ADDRESS_SPACE] = "address in the wrong space",
		[SHADER_INVALID_LDC_ADDRESS] = "load from an unbound constant bank",
		[SHADER_BREAKPOINT] = "breakpoint or trap instruction",
		[SHADER_TRAP] = "trap instruction",
		[SHADER_STACK_UNDERFLOW] = "nothing on the stack to go on from",
		[SHADER_STACK_MISMATCH] = "wrong kind of entry on the stack",
		[SHADER_QUADS_ACTIVE] = "control flow while whole quads are active",
		[SHADER_STACK_LIMIT] = "stack overflow",
		[SHADER_LOCAL_LIMIT] = "local address out of range",
		[SHADER_GLOBAL_LIMIT] = "global address beyond its space's limit",
		[SHADER_PAGE_FAULT] = "page fault",
		[SHADER_BAD_TEXTURE] = "invalid texture or surface",
		[SHADER_NOT_MODELLED] = "operation that is not modelled",
		[SHADER_BAD_LAUNCH] = "launch that is empty or fits no SM",
		[SHADER_NO_LOCAL_MEMORY] = "local memory area too small",
		[SHADER_NO_HOST_MEMORY] = "out of host memory",
		[SHADER_DEADLOCK] = "deadlock at a barrier",
		[SHADER_LIMIT_REACHED] = "instruction limit reached",
	};

	return error < ARRAY_SIZE(names) && names[error] ? names[error] : "unknown error";
}
