// SPDX-License-Identifier: MIT
/*
 * PCIPHER, class 74c1, as the copy engine of G84 to GT200. It has no microcode, and
 * swaps its own context. Encryption is not modelled. Source: envytools,
 * rnndb/vdec/vp2/pcipher.xml and cipher_fifo.xml.
 */
#include <string.h>

#include "engine.h"
#include "mmu.h"
#include "regfile.h"
#include "tesla.h"

#define CIPHER_BASE		0x102000
#define CIPHER_CONTROL		0x00c
#define   CONTROL_PULL		BIT(4)
#define CIPHER_INTR		0x130
#define   INTR_INVALID_STATE	BIT(0)
#define   INTR_ILLEGAL_METHOD	BIT(1)
#define   INTR_ILLEGAL_CLASS	BIT(2)
#define   INTR_REPORT		BIT(7)
#define   INTR_FAULT		BIT(8)
#define CIPHER_INTR_ENABLE	0x140
#define CIPHER_CHANNEL		0x188
#define   CHANNEL_VALID		BIT(31)
#define CIPHER_METHOD		0x190
#define CIPHER_DATA		0x194

#define CIPHER_CLASS		0x74c1
#define BLOCK_SIZE		16
#define QUEUE_SIZE		16
#define BYTES_PER_STEP		(256 * KIB)

enum cipher_method {
	SET_OBJECT		= 0x000,
	NO_OPERATION		= 0x100,
	PM_TRIGGER		= 0x140,
	SET_REPORT_OBJECT	= 0x180,
	SET_SOURCE_OBJECT	= 0x184,
	SET_DEST_OBJECT		= 0x188,
	KEY_FIRST		= 0x200,	/* and the initial vector */
	KEY_LAST		= 0x21c,
	SET_MODE		= 0x300,
	SET_LENGTH		= 0x304,
	SET_SOURCE_HIGH		= 0x308,
	SET_SOURCE_LOW		= 0x30c,
	SET_DEST_HIGH		= 0x310,
	SET_DEST_LOW		= 0x314,
	LAUNCH			= 0x318,
	SET_REPORT_HIGH		= 0x31c,
	SET_REPORT_LOW		= 0x320,
	SET_REPORT_PAYLOAD	= 0x324,
	REPORT			= 0x328,
};

enum launch_report { REPORT_NONE, REPORT_WRITE, REPORT_AND_INTERRUPT };

/* The DMA slots, numbered as a fault names them. */
enum slot { SLOT_CONTEXT, SLOT_SOURCE, SLOT_DEST, SLOT_REPORT, SLOTS };

struct address {
	u32 high, low;
};

/* As it lies in memory. */
struct cipher_context {
	u32 keys[16];
	u32 report_object, mode, object, unknown;
	struct address report;
	u32 dest_object, source_object;
	struct address dest, source;
	u32 unused[2];
	u32 payload, length;
};

struct cipher {
	struct regfile regs;
	struct engine engine;
	struct worker worker;
	struct vm_client clients[SLOTS];	/* the worker's alone */

	struct cipher_state {
		struct cipher_context context;
		struct method queue[QUEUE_SIZE];
		unsigned int head, queued;
		struct context_switch request;
		bool switching;

		bool copying;
		u32 copied;
		enum launch_report report;
	} state;
};

static u32 *reg(struct cipher *cipher, u32 offset)
{
	return &cipher->regs.values[offset / 4];
}

static u64 full_address(struct address address)
{
	return bits(address.high, 7, 0) << 32 | address.low;
}

static void update_irq(struct cipher *cipher)
{
	gpu_set_irq(cipher->engine.gpu, IRQ_CIPHER,
		    *reg(cipher, CIPHER_INTR) & *reg(cipher, CIPHER_INTR_ENABLE));
}

static void interrupt(struct cipher *cipher, u32 cause)
{
	*reg(cipher, CIPHER_INTR) |= cause;
	*reg(cipher, CIPHER_CONTROL) &= ~CONTROL_PULL;
	update_irq(cipher);
}

static void move_context(struct cipher *cipher, bool save)
{
	struct cipher_context *context = &cipher->state.context;
	struct vm_client *client = &cipher->clients[SLOT_CONTEXT];

	if (save ? !vm_write(client, 0, context, sizeof(*context)) :
		   !vm_read(client, 0, context, sizeof(*context)))
		violation(client->gpu, "context-fault", "PCIPHER cannot %s channel %#x's context",
			  save ? "save" : "load", client->instance);
}

static void switch_channel(struct cipher *cipher)
{
	const struct context_switch *request = &cipher->state.request;
	const struct cipher_context *context = &cipher->state.context;

	if (*reg(cipher, CIPHER_CHANNEL) & CHANNEL_VALID)
		move_context(cipher, true);
	*reg(cipher, CIPHER_CHANNEL) = request->load ? request->next | CHANNEL_VALID : 0;
	if (request->load) {
		for (enum slot slot = 0; slot < SLOTS; slot++)
			vm_bind(&cipher->clients[slot], request->next);
		tesla_set_object(&cipher->clients[SLOT_CONTEXT], CONTEXT_CIPHER);
		move_context(cipher, false);
		tesla_set_object(&cipher->clients[SLOT_SOURCE], context->source_object);
		tesla_set_object(&cipher->clients[SLOT_DEST], context->dest_object);
		tesla_set_object(&cipher->clients[SLOT_REPORT], context->report_object);
	}
	cipher->state.switching = false;
	engine_switch_done(&cipher->engine);
}

static void write_report(struct cipher *cipher, bool awaken)
{
	const struct cipher_context *context = &cipher->state.context;
	struct vm_client *client = &cipher->clients[SLOT_REPORT];
	u64 address = full_address(context->report), time = gpu_time(client->gpu);
	u32 rest[] = { 0, time, time >> 32 };

	if (!context->report_object || address % BLOCK_SIZE) {
		interrupt(cipher, INTR_INVALID_STATE);
		return;
	}
	/* Whoever sees the payload must also see all that came before it. */
	if (vm_write(client, address + sizeof(u32), rest, sizeof(rest))) {
		atomic_thread_fence(memory_order_release);
		if (vm_write(client, address, &context->payload, sizeof(u32))) {
			if (awaken)
				interrupt(cipher, INTR_REPORT);
			return;
		}
	}
	interrupt(cipher, INTR_FAULT);
}

/* Runs without the lock. */
static bool copy_bytes(struct cipher *cipher, u64 dest, u64 source, size_t size)
{
	u8 chunk[16 * KIB];

	for (size_t done = 0, count; done < size; done += count) {
		count = MIN(size - done, sizeof(chunk));
		if (!vm_read(&cipher->clients[SLOT_SOURCE], source + done, chunk, count) ||
		    !vm_write(&cipher->clients[SLOT_DEST], dest + done, chunk, count))
			return false;
	}
	return true;
}

static void continue_copy(struct cipher *cipher)
{
	struct cipher_state *state = &cipher->state;
	u64 source = full_address(state->context.source) + state->copied;
	u64 dest = full_address(state->context.dest) + state->copied;
	size_t size = MIN(state->context.length - state->copied, BYTES_PER_STEP);
	bool succeeded;

	gpu_unlock(cipher->engine.gpu);
	succeeded = copy_bytes(cipher, dest, source, size);
	gpu_lock(cipher->engine.gpu);

	/* A reset may have come meanwhile. */
	if (!state->copying)
		return;
	state->copied += size;
	state->copying = succeeded && state->copied < state->context.length;
	if (!succeeded)
		interrupt(cipher, INTR_FAULT);
	else if (!state->copying && state->report != REPORT_NONE)
		write_report(cipher, state->report == REPORT_AND_INTERRUPT);
}

/* The engine works on whole cipher blocks, even when it only copies them. */
static void launch(struct cipher *cipher, u32 flags)
{
	struct cipher_state *state = &cipher->state;
	const struct cipher_context *context = &state->context;

	if (bits(flags, 1, 0))
		unmodelled(cipher->engine.gpu, "PCIPHER: encryption");
	if (bits(flags, 1, 0) || !context->source_object || !context->dest_object ||
	    (context->source.low | context->dest.low | context->length) % BLOCK_SIZE) {
		interrupt(cipher, INTR_INVALID_STATE);
		return;
	}
	state->copying = true;
	state->copied = 0;
	state->report = bits(flags, 5, 4);
}

static u32 *state_of(struct cipher_context *context, u32 method)
{
	switch (method) {
	case KEY_FIRST ... KEY_LAST:
		return &context->keys[(method - KEY_FIRST) / 4];
	case SET_MODE:
		return &context->mode;
	case SET_LENGTH:
		return &context->length;
	case SET_SOURCE_HIGH:
		return &context->source.high;
	case SET_SOURCE_LOW:
		return &context->source.low;
	case SET_DEST_HIGH:
		return &context->dest.high;
	case SET_DEST_LOW:
		return &context->dest.low;
	case SET_REPORT_HIGH:
		return &context->report.high;
	case SET_REPORT_LOW:
		return &context->report.low;
	case SET_REPORT_PAYLOAD:
		return &context->payload;
	default:
		return NULL;
	}
}

static void set_slot(struct cipher *cipher, enum slot slot, u32 *state, u32 object)
{
	*state = object;
	tesla_set_object(&cipher->clients[slot], object);
}

static void execute(struct cipher *cipher, struct method method)
{
	struct cipher_context *context = &cipher->state.context;
	u32 *state = state_of(context, method.address);

	*reg(cipher, CIPHER_METHOD) = method.address;
	*reg(cipher, CIPHER_DATA) = method.data;
	switch (method.address) {
	case SET_OBJECT:
		context->object = method.data;
		if ((tesla_object_header(&cipher->clients[SLOT_CONTEXT], method.data) &
		     OBJECT_CLASS) != CIPHER_CLASS)
			interrupt(cipher, INTR_ILLEGAL_CLASS);
		break;
	case NO_OPERATION:
	case PM_TRIGGER:
		break;
	case SET_REPORT_OBJECT:
		set_slot(cipher, SLOT_REPORT, &context->report_object, method.data);
		break;
	case SET_SOURCE_OBJECT:
		set_slot(cipher, SLOT_SOURCE, &context->source_object, method.data);
		break;
	case SET_DEST_OBJECT:
		set_slot(cipher, SLOT_DEST, &context->dest_object, method.data);
		break;
	case LAUNCH:
		launch(cipher, method.data);
		break;
	case REPORT:
		write_report(cipher, method.data & 1);
		break;
	default:
		if (state)
			*state = method.data;
		else
			interrupt(cipher, INTR_ILLEGAL_METHOD);
	}
}

static bool may_pull(struct cipher *cipher)
{
	return (*reg(cipher, CIPHER_CONTROL) & CONTROL_PULL) && !*reg(cipher, CIPHER_INTR);
}

static u64 step(struct worker *worker)
{
	struct cipher *cipher = container_of(worker, struct cipher, worker);
	struct cipher_state *state = &cipher->state;

	if (state->switching && may_pull(cipher))
		switch_channel(cipher);
	while (state->queued && !state->copying && may_pull(cipher)) {
		execute(cipher, state->queue[state->head]);
		state->head = (state->head + 1) % QUEUE_SIZE;
		state->queued--;
	}
	/* PFIFO refills the queue during a copy, so that the next need not wait for it. */
	if (!state->copying || (!state->copied && state->queued < QUEUE_SIZE / 2))
		engine_changed(&cipher->engine);
	if (!state->copying)
		return WORKER_IDLE;
	continue_copy(cipher);
	return WORKER_AGAIN;
}

static bool push_method(struct engine *engine, const struct method *method)
{
	struct cipher *cipher = container_of(engine, struct cipher, engine);
	struct cipher_state *state = &cipher->state;

	if (state->queued == QUEUE_SIZE)
		return false;
	state->queue[(state->head + state->queued++) % QUEUE_SIZE] = *method;
	worker_wake(&cipher->worker);
	return true;
}

static bool engine_idle(struct engine *engine)
{
	struct cipher *cipher = container_of(engine, struct cipher, engine);

	return !cipher->state.queued && !cipher->state.copying && !*reg(cipher, CIPHER_INTR);
}

static void switch_context(struct engine *engine, const struct context_switch *request)
{
	struct cipher *cipher = container_of(engine, struct cipher, engine);

	cipher->state.request = *request;
	cipher->state.switching = true;
	worker_wake(&cipher->worker);
}

static void cipher_write(struct unit *unit, u32 offset, u32 value)
{
	struct cipher *cipher = container_of(unit, struct cipher, regs.unit);

	regfile_write(unit, offset, offset == CIPHER_INTR ? *reg(cipher, offset) & ~value : value);
	update_irq(cipher);
	worker_wake(&cipher->worker);
}

static void cipher_reset(struct unit *unit)
{
	struct cipher *cipher = container_of(unit, struct cipher, regs.unit);

	regfile_reset(unit);
	memset(&cipher->state, 0, sizeof(cipher->state));
	update_irq(cipher);
}

void tesla_cipher_create(struct gpu *gpu)
{
	struct cipher *cipher = gpu_alloc(gpu, sizeof(*cipher));

	cipher->regs.unit = (struct unit){
		.name = "PCIPHER",
		.base = CIPHER_BASE,
		.size = 0x1000,
		.enable = ENABLE_CIPHER,
		.write = cipher_write,
		.reset = cipher_reset,
	};
	cipher->engine = (struct engine){
		.id = TESLA_ENGINE_CIPHER,
		.enable = ENABLE_CIPHER,
		.push = push_method,
		.idle = engine_idle,
		.switch_context = switch_context,
	};
	cipher->worker = (struct worker){ .name = "cipher", .step = step };
	for (enum slot slot = 0; slot < SLOTS; slot++) {
		cipher->clients[slot].engine = VM_ENGINE_CIPHER;
		cipher->clients[slot].id = VM_CIPHER;
		cipher->clients[slot].subunit = slot;
		vm_client_init(&cipher->clients[slot], gpu);
	}
	gpu_add_engine(gpu, &cipher->engine);
	gpu_add_worker(gpu, &cipher->worker);
	gpu_add_regfile(gpu, &cipher->regs);
}
