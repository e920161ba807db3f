/* SPDX-License-Identifier: MIT */
/*
 * One simulated card, and what its units share.
 *
 * Threads. The transport thread serves the CPU's accesses. Whatever takes
 * time (PFIFO, a falcon, a kernel, a copy) runs in a worker, a thread that
 * sleeps until it is woken. One lock per GPU guards all register-visible
 * state. Every callback runs with it held and must not block; every function
 * here needs it held unless it says otherwise. The guest's CPU stands still
 * while an access waits for the lock, so a worker either keeps its steps
 * short (some 100 us) or drops the lock around long work, during which it may
 * use its private state and vm.h.
 */
#ifndef SIM_GPU_H
#define SIM_GPU_H

#include <pthread.h>
#include <stdatomic.h>

#include "board.h"
#include "util.h"

struct gpu;

/* Bits of PMC_ENABLE: a unit is held in reset while its bit is clear. */
#define ENABLE_COPY(index)	BIT(6 + (index))
#define ENABLE_FIFO		BIT(8)
#define ENABLE_GRAPH		BIT(12)
#define ENABLE_PMU		BIT(13)
#define ENABLE_MEMORY		(BIT(2) | BIT(3) | BIT(20) | BIT(29))	/* XBAR, L2, both FBs */

/* A range of BAR0. Embed it in the unit's state; a unit may add several. */
struct unit {
	const char *name;
	u32 base;
	u32 size;
	u32 enable;		/* its ENABLE_ bit, or 0 if it is always on */
	bool on_ring;		/* unreachable until the register ring is started */

	/* @offset counts from @base and is a multiple of 4. */
	u32 (*read)(struct unit *unit, u32 offset);
	void (*write)(struct unit *unit, u32 offset, u32 value);
	/* Optional. At power-on, at a bus reset and when @enable is cleared. */
	void (*reset)(struct unit *unit);
	/* Optional. After all workers have ended, without the lock, last added first. */
	void (*destroy)(struct unit *unit);

	struct gpu *gpu;	/* set by gpu_add_unit() */
};

/* Who makes a register access; the trace tells them apart. */
enum initiator {
	INITIATOR_CPU,
	INITIATOR_FECS,
	INITIATOR_GPCCS0,
	INITIATOR_COPY0 = INITIATOR_GPCCS0 + MAX_GPCS,
	INITIATOR_PMU = INITIATOR_COPY0 + MAX_COPY_ENGINES,
	INITIATOR_FIRMWARE,	/* the system firmware, posting the card */
};

/* Bits of PMC_INTR. */
enum irq_line {
	IRQ_COPY0 = 5,
	IRQ_COPY1 = 6,
	IRQ_FIFO = 8,
	IRQ_GRAPH = 12,
	IRQ_CIPHER = 14,
	IRQ_TIMER = 20,
	IRQ_GT215_COPY = 22,
	IRQ_PMU = 24,
	IRQ_BUS = 28,
	IRQ_RING = 30,
};

#define WORKER_AGAIN		((u64)0)
#define WORKER_IDLE		UINT64_MAX

struct worker {
	const char *name;
	/*
	 * Does some work. Returns WORKER_AGAIN, WORKER_IDLE or the nanoseconds
	 * to sleep; worker_wake() ends a sleep, and one that comes during a
	 * step causes another step. Waiters get the lock between steps.
	 */
	u64 (*step)(struct worker *worker);

	/* Private. */
	struct gpu *gpu;
	struct worker *next;
	pthread_t thread;
	atomic_uint woken;
	bool stepping;
};

struct gpu {
	struct board board;
	const struct chip *chip;
	unsigned int index;		/* among the GPUs of the machine */
	atomic_bool stopping;		/* long work must return when this is set */

	/* The rest belongs to the core and to the family's units. */
	struct machine *machine;
	pthread_mutex_t lock;
	pthread_mutex_t turnstile;
	pthread_cond_t step_ended;
	struct worker *workers;
	struct allocation *allocations;
	struct unit **units;
	size_t unit_count;
	u32 enabled;			/* PMC_ENABLE */
	bool ring_started;
	bool traced;			/* the trace has its header lines */
	struct rom *rom;
	struct pci *pci;
	struct pmc *pmc;
	struct timer *timer;
	struct memory *memory;
	struct mmu *mmu;
	struct bars *bars;
	struct ports *ports;

	/* One family's. */
	struct fb *fb;
	struct fifo *fifo;
	struct gr *gr;
};

void gpu_lock(struct gpu *gpu);
void gpu_unlock(struct gpu *gpu);

/* Zeroed memory that lasts as long as the GPU. */
void *gpu_alloc(struct gpu *gpu, size_t size);

/* While the GPU is being created. Where ranges nest, the smallest answers. */
void gpu_add_unit(struct gpu *gpu, struct unit *unit);
void gpu_add_worker(struct gpu *gpu, struct worker *worker);

/* From any thread, with or without the lock. */
void worker_wake(struct worker *worker);

/* A register access by BAR0 address, traced. A unit's callback may make one too. */
u32 gpu_read(struct gpu *gpu, enum initiator initiator, u32 address);
void gpu_write(struct gpu *gpu, enum initiator initiator, u32 address, u32 value);

static inline bool gpu_enabled(const struct gpu *gpu, u32 enable)
{
	return (gpu->enabled & enable) == enable;
}

/* Interrupt lines are levels: call this whenever status or mask changes. */
void gpu_set_irq(struct gpu *gpu, enum irq_line line, bool level);

/* PTIMER's count, for timestamps. With or without the lock. */
u64 gpu_time(struct gpu *gpu);

/*
 * A kernel driver's mistake that would hang or corrupt a card. Ends the run.
 * @name is a short fixed tag, such as "stale-tlb". With or without the lock.
 */
__noreturn __printf(3, 4)
void violation(struct gpu *gpu, const char *name, const char *format, ...);

/*
 * A valid operation that the simulator lacks. Ends the run, except under
 * --fuzz: then it returns, and the caller raises the error that the card has
 * for an illegal operation of that kind. With or without the lock.
 */
__printf(2, 3) void unmodelled(struct gpu *gpu, const char *format, ...);

/* A MARK line in the trace, if there is one. */
__printf(2, 3) void gpu_trace_mark(struct gpu *gpu, const char *format, ...);

/* A line on standard error under --verbose. With or without the lock. */
__printf(2, 3) void gpu_log(struct gpu *gpu, const char *format, ...);

#endif
