// SPDX-License-Identifier: MIT
/* A GPU's life, its lock and workers, and the routing of register accesses to its units. */
#include "gpu.h"

#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core.h"
#include "family.h"
#include "machine.h"
#include "pci.h"
#include "phys.h"
#include "rom.h"
#include "trace.h"

/* What a read returns when no unit answers it. */
#define BAD_READ		0xbadf1000

struct allocation {
	struct allocation *next;
	max_align_t data[];
};

void *gpu_alloc(struct gpu *gpu, size_t size)
{
	struct allocation *allocation = zalloc(sizeof(*allocation) + size);

	allocation->next = gpu->allocations;
	gpu->allocations = allocation;
	return allocation->data;
}

/*
 * A mutex alone lets a busy worker take it straight back. Whoever waits holds
 * the turnstile, and so comes next.
 */
void gpu_lock(struct gpu *gpu)
{
	pthread_mutex_lock(&gpu->turnstile);
	pthread_mutex_lock(&gpu->lock);
	pthread_mutex_unlock(&gpu->turnstile);
}

void gpu_unlock(struct gpu *gpu)
{
	pthread_mutex_unlock(&gpu->lock);
}

enum { WORKER_RUNNING, WORKER_WOKEN, WORKER_ASLEEP };

void worker_wake(struct worker *worker)
{
	if (atomic_exchange(&worker->woken, WORKER_WOKEN) == WORKER_ASLEEP)
		syscall(SYS_futex, &worker->woken, FUTEX_WAKE_PRIVATE, 1);
}

static void worker_sleep(struct worker *worker, u64 ns)
{
	struct timespec timeout = { (time_t)(ns / NSEC_PER_SEC), (long)(ns % NSEC_PER_SEC) };
	unsigned int running = WORKER_RUNNING;

	if (atomic_compare_exchange_strong(&worker->woken, &running, WORKER_ASLEEP))
		syscall(SYS_futex, &worker->woken, FUTEX_WAIT_PRIVATE, WORKER_ASLEEP,
			ns == WORKER_IDLE ? NULL : &timeout);
}

static void *worker_main(void *argument)
{
	struct worker *worker = argument;
	struct gpu *gpu = worker->gpu;

	for (;;) {
		u64 delay;

		worker->woken = WORKER_RUNNING;
		if (gpu->stopping)
			return NULL;
		gpu_lock(gpu);
		worker->stepping = true;
		delay = worker->step(worker);
		worker->stepping = false;
		pthread_cond_broadcast(&gpu->step_ended);
		gpu_unlock(gpu);
		if (delay != WORKER_AGAIN)
			worker_sleep(worker, delay);
	}
}

void gpu_add_worker(struct gpu *gpu, struct worker *worker)
{
	worker->gpu = gpu;
	worker->next = gpu->workers;
	gpu->workers = worker;
}

void gpu_add_unit(struct gpu *gpu, struct unit *unit)
{
	unit->gpu = gpu;
	gpu->units = resize_array(gpu->units, gpu->unit_count + 1, sizeof(struct unit *));
	gpu->units[gpu->unit_count++] = unit;
}

static struct unit *find_unit(struct gpu *gpu, u32 address)
{
	struct unit *best = NULL;

	for (size_t i = 0; i < gpu->unit_count; i++) {
		struct unit *unit = gpu->units[i];

		if (address - unit->base < unit->size && (!best || unit->size < best->size))
			best = unit;
	}
	return best;
}

static struct unit *reach_unit(struct gpu *gpu, u32 address, const char *access)
{
	struct unit *unit = find_unit(gpu, address);

	if (!unit)
		unmodelled(gpu, "%s of register %#08x", access, address);
	else if (unit->on_ring && !gpu->ring_started)
		violation(gpu, "ring-stopped",
			  "%s of %#08x (%s) before the register ring was started", access, address,
			  unit->name);
	return unit;
}

u32 gpu_read(struct gpu *gpu, enum initiator initiator, u32 address)
{
	struct unit *unit = reach_unit(gpu, address, "read");
	u32 value = BAD_READ;

	/* Drivers do look at a unit without knowing its state; that harms nothing. */
	if (unit && gpu_enabled(gpu, unit->enable))
		value = unit->read(unit, (address - unit->base) & ~3u);
	trace_register(gpu, initiator, 'R', address, value);
	return value;
}

void gpu_write(struct gpu *gpu, enum initiator initiator, u32 address, u32 value)
{
	struct unit *unit;

	trace_register(gpu, initiator, 'W', address, value);
	unit = reach_unit(gpu, address, "write");
	if (!unit)
		return;
	if (!gpu_enabled(gpu, unit->enable))
		violation(gpu, "unit-in-reset",
			  "write of %#x to %#08x while PMC holds %s in reset", value, address,
			  unit->name);
	unit->write(unit, (address - unit->base) & ~3u, value);
}

void gpu_set_enabled(struct gpu *gpu, u32 enabled)
{
	u32 turned_off = gpu->enabled & ~enabled;

	gpu->enabled = enabled;
	for (size_t i = 0; i < gpu->unit_count; i++) {
		struct unit *unit = gpu->units[i];

		if ((unit->enable & turned_off) && unit->reset)
			unit->reset(unit);
	}
	/* PFIFO may be waiting for an engine to come back, or for it to let go. */
	for (struct worker *worker = gpu->workers; worker; worker = worker->next)
		worker_wake(worker);
}

/* A worker that has dropped the lock may be using VRAM, and notices a reset only afterwards. */
static void stop_engines(struct gpu *gpu)
{
	gpu_set_enabled(gpu, gpu->enabled & ENABLE_MEMORY);
	for (struct worker *worker = gpu->workers; worker; worker = worker->next) {
		while (worker->stepping)
			pthread_cond_wait(&gpu->step_ended, &gpu->lock);
	}
}

void gpu_power_cycle(struct gpu *gpu)
{
	stop_engines(gpu);
	gpu_set_enabled(gpu, 0);
	for (size_t i = 0; i < gpu->unit_count; i++) {
		if (gpu->units[i]->reset)
			gpu->units[i]->reset(gpu->units[i]);
	}
	memory_forget(gpu);
}

void gpu_boot(struct gpu *gpu)
{
	gpu_power_cycle(gpu);
	if (gpu->board.posted)
		rom_run_scripts(gpu);
}

struct gpu *gpu_create(struct machine *machine, const struct board *board)
{
	struct gpu *gpu = zalloc(sizeof(*gpu));

	gpu->board = *board;
	gpu->chip = board->chip;
	gpu->machine = machine;
	gpu->index = machine->gpu_count++;
	pthread_mutex_init(&gpu->lock, NULL);
	pthread_mutex_init(&gpu->turnstile, NULL);
	pthread_cond_init(&gpu->step_ended, NULL);

	gpu_lock(gpu);
	memory_create(gpu);
	pci_create(gpu);
	pmc_create(gpu);
	ptimer_create(gpu);
	gpu->chip->family->create(gpu);
	gpu_boot(gpu);
	gpu_unlock(gpu);

	for (struct worker *worker = gpu->workers; worker; worker = worker->next)
		start_thread(&worker->thread, worker->name, worker_main, worker);
	return gpu;
}

void gpu_destroy(struct gpu *gpu)
{
	gpu->stopping = true;
	for (struct worker *worker = gpu->workers; worker; worker = worker->next)
		worker_wake(worker);
	for (struct worker *worker = gpu->workers; worker; worker = worker->next)
		pthread_join(worker->thread, NULL);

	while (gpu->unit_count) {
		struct unit *unit = gpu->units[--gpu->unit_count];

		if (unit->destroy)
			unit->destroy(unit);
	}
	memory_destroy(gpu);
	while (gpu->allocations) {
		struct allocation *allocation = gpu->allocations;

		gpu->allocations = allocation->next;
		free(allocation);
	}
	free(gpu->units);
	free(gpu);
}
