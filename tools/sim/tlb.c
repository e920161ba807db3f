// SPDX-License-Identifier: MIT
/*
 * The TLBs and their flushes.
 *
 * Like the hardware's, they are tagged by page directory and also remember that a
 * page is not mapped. Each client has a private cache of host pointers in front of them.
 *
 * A hit is compared with the page tables. A stale hit is served as it is, and is
 * not yet the driver's mistake: a channel may well use a page between the change
 * of its entry and the flush. It becomes a violation if no flush follows.
 */
#include "tlb.h"

#include <emmintrin.h>
#include <string.h>

#include "phys.h"

#define DIRECTORY_IN_SYSTEM	BIT(1)
#define TLB_LINE_PAGES		4	/* a miss fetches its neighbours too */
#define FLUSH_PATIENCE		(3 * NSEC_PER_SEC)
#define AWAITED_FLUSH_POLL	(100 * NSEC_PER_MSEC)

static bool flush_covers(const struct tlb_flush *flush, const struct tlb_entry *entry)
{
	u64 significant = -VM_PAGE_SIZE | DIRECTORY_IN_SYSTEM;
	unsigned int shift = MAX(entry->mapping.page_shift, VM_PAGE_SHIFT);

	if (!flush->all_directories && ((flush->directory ^ entry->directory) & significant))
		return false;
	return flush->all_pages || flush->address >> shift == entry->page << VM_PAGE_SHIFT >> shift;
}

static void flush_tlb(struct tlb *tlb, const struct tlb_flush *flush)
{
	if (flush_covers(flush, &tlb->stale))
		tlb->stale_since = 0;
	if (flush->all_directories && flush->all_pages) {
		tlb->generation++;
		return;
	}
	for (struct tlb_entry *entry = tlb->entries; entry < tlb->entries + TLB_ENTRIES; entry++) {
		if (entry->generation && flush_covers(flush, entry))
			entry->generation = 0;
	}
}

void mmu_flush(struct gpu *gpu, const struct tlb_flush *flush)
{
	struct mmu *mmu = gpu->mmu;

	pthread_mutex_lock(&mmu->lock);
	for (unsigned int i = 0; i < MAX_TLBS; i++) {
		if (flush->tlbs & BIT(i))
			flush_tlb(&mmu->tlbs[i], flush);
	}
	mmu->flushed_epoch = ++mmu->epoch;
	pthread_mutex_unlock(&mmu->lock);
}

void mmu_empty_tlb(struct gpu *gpu, unsigned int index)
{
	pthread_mutex_lock(&gpu->mmu->lock);
	gpu->mmu->tlbs[index].generation++;
	pthread_mutex_unlock(&gpu->mmu->lock);
}

void mmu_revalidate(struct gpu *gpu)
{
	gpu->mmu->epoch++;
}

bool mmu_flush_complete(struct gpu *gpu)
{
	for (const struct vm_client *client = gpu->mmu->clients; client; client = client->next) {
		u64 active = client->active_epoch;

		if (active && active < gpu->mmu->flushed_epoch)
			return false;
	}
	return true;
}

static __noreturn void report_stale(struct gpu *gpu, const struct tlb_entry *entry)
{
	if (entry->mapping.torn)
		violation(gpu, "stale-tlb",
			  "address %#" PRIx64 " is in a contiguous block whose entries differ",
			  entry->page << VM_PAGE_SHIFT);
	violation(gpu, "stale-tlb",
		  "address %#" PRIx64 " of page directory %#" PRIx64
		  " was used after its entry changed, with no flush of the TLB (or of the write)",
		  entry->page << VM_PAGE_SHIFT, entry->directory & -VM_PAGE_SIZE);
}

/* Returns how long the flushes that are due may still take. */
static u64 check_flushes_due(struct gpu *gpu, u64 patience)
{
	struct mmu *mmu = gpu->mmu;
	u64 left = WORKER_IDLE;

	pthread_mutex_lock(&mmu->lock);
	for (struct tlb *tlb = mmu->tlbs; tlb < mmu->tlbs + MAX_TLBS; tlb++) {
		u64 waited = host_time_ns() - tlb->stale_since;

		if (!tlb->stale_since)
			continue;
		if (mmu->model->flush_awaited && mmu->model->flush_awaited(gpu, tlb - mmu->tlbs)) {
			tlb->stale_since += waited;
			left = MIN(left, AWAITED_FLUSH_POLL);
			continue;
		}
		if (waited >= patience)
			report_stale(gpu, &tlb->stale);
		left = MIN(left, patience - waited);
	}
	pthread_mutex_unlock(&mmu->lock);
	return left;
}

static u64 watchdog_step(struct worker *worker)
{
	return check_flushes_due(worker->gpu, FLUSH_PATIENCE);
}

static void note_stale_hit(struct vm_client *client, struct tlb *tlb, const struct tlb_entry *entry)
{
	/* The driver itself decides when a BAR is used. */
	if (client->by_cpu)
		report_stale(client->gpu, entry);
	if (!tlb->stale_since) {
		tlb->stale = *entry;
		tlb->stale_since = host_time_ns();
		worker_wake(&client->gpu->mmu->watchdog);
	}
}

static struct tlb_entry *tlb_slot(struct tlb *tlb, u64 directory, u64 page)
{
	return &tlb->entries[(page + page / TLB_ENTRIES * 68 + (directory >> 12) * 332) %
			     TLB_ENTRIES];
}

struct mapping tlb_look_up(struct vm_client *client, u64 page)
{
	const struct mmu_model *model = client->gpu->mmu->model;
	struct tlb *tlb = &client->gpu->mmu->tlbs[model->tlb(client)];
	struct tlb_entry *entry = tlb_slot(tlb, client->directory, page);
	u64 first = page - page % TLB_LINE_PAGES;
	struct mapping current;

	if (entry->generation != tlb->generation || entry->directory != client->directory ||
	    entry->page != page) {
		for (u64 each = first; each < first + TLB_LINE_PAGES; each++) {
			*tlb_slot(tlb, client->directory, each) = (struct tlb_entry){
				.generation = tlb->generation,
				.directory = client->directory,
				.page = each,
				.mapping = model->walk(client, each << VM_PAGE_SHIFT, false),
			};
		}
	}
	current = model->walk(client, page << VM_PAGE_SHIFT, true);
	if (current.torn || memcmp(&current, &entry->mapping, sizeof(current)) != 0)
		note_stale_hit(client, tlb, entry);
	return entry->mapping;
}

void *vm_translate_slow(struct vm_client *client, u64 address, enum vm_access access)
{
	struct mmu *mmu = client->gpu->mmu;
	u64 page = address >> VM_PAGE_SHIFT, sum = client->base + address;
	struct vm_cache_entry *cached = vm_cache_slot(client, page);
	struct mapping mapping;
	unsigned int reason;
	u8 *host;

	pthread_mutex_lock(&mmu->lock);
	reason = mmu->model->translate(client, address, access, &mapping);
	if (reason != FAULT_NONE)
		mmu->model->fault(client, address, access, reason);
	pthread_mutex_unlock(&mmu->lock);
	if (reason != FAULT_NONE)
		return NULL;

	host = phys_map(client->gpu, mapping.target, mapping.address, access);
	/* The cache holds only whole pages. */
	if (client->base % VM_PAGE_SIZE == 0 && (sum | (VM_PAGE_SIZE - 1)) <= client->limit) {
		cached->host = host;
		cached->page[VM_READ] = page;
		cached->page[VM_WRITE] = access == VM_WRITE ? page : UINT64_MAX;
	}
	return host + sum % VM_PAGE_SIZE;
}

bool vm_probe(struct vm_client *client, u64 address)
{
	struct mmu *mmu = client->gpu->mmu;
	struct mapping mapping;
	bool readable;

	pthread_mutex_lock(&mmu->lock);
	readable = mmu->model->translate(client, address, VM_READ, &mapping) == FAULT_NONE;
	pthread_mutex_unlock(&mmu->lock);
	return readable;
}

void vm_forget_pages(struct vm_client *client)
{
	memset(client->cache, 0xff, sizeof(client->cache));
}

void vm_begin(struct vm_client *client)
{
	struct mmu *mmu = client->gpu->mmu;
	u64 epoch;

	if (client->depth++)
		return;
	/* In this order, a flush either sees the section or is seen by it. */
	client->active_epoch = mmu->epoch;
	epoch = mmu->epoch;
	if (client->cache_epoch != epoch) {
		vm_forget_pages(client);
		client->cache_epoch = epoch;
	}
}

void vm_end(struct vm_client *client)
{
	if (!--client->depth)
		client->active_epoch = 0;
}

u64 vm_epoch(const struct vm_client *client)
{
	return client->gpu->mmu->flushed_epoch + client->binds;
}

/* As DMA does, it goes past the host's caches, and so need not read what it overwrites. */
static void write_page(u8 *host, const u8 *data)
{
	for (size_t offset = 0; offset < VM_PAGE_SIZE; offset += sizeof(__m128i))
		_mm_stream_si128((__m128i *)(host + offset),
				 _mm_loadu_si128((const __m128i *)(data + offset)));
	_mm_sfence();
}

static bool copy(struct vm_client *client, u64 address, u8 *data, size_t size,
		 enum vm_access access)
{
	vm_begin(client);
	while (size) {
		u8 *host = vm_translate(client, address, access);
		size_t count;

		if (!host)
			break;
		count = MIN(size, vm_contiguous(client, address));
		if (access == VM_WRITE && count == VM_PAGE_SIZE)
			write_page(host, data);
		else if (access == VM_WRITE)
			memcpy(host, data, count);
		else
			memcpy(data, host, count);
		address += count;
		data += count;
		size -= count;
	}
	vm_end(client);
	return !size;
}

bool vm_read(struct vm_client *client, u64 address, void *data, size_t size)
{
	return copy(client, address, data, size, VM_READ);
}

bool vm_write(struct vm_client *client, u64 address, const void *data, size_t size)
{
	return copy(client, address, (u8 *)data, size, VM_WRITE);
}

void vm_unbind(struct vm_client *client)
{
	client->bound = false;
	client->binds++;
	vm_forget_pages(client);
}

void vm_bind(struct vm_client *client, u32 instance)
{
	vm_unbind(client);
	client->bound = true;
	client->instance = bits(instance, 29, 0);
	client->gpu->mmu->model->bind(client);
}

void vm_client_init(struct vm_client *client, struct gpu *gpu)
{
	client->gpu = gpu;
	client->next = gpu->mmu->clients;
	gpu->mmu->clients = client;
	vm_unbind(client);
}

static void mmu_reset(struct unit *unit)
{
	static const struct tlb_flush everything = {
		.tlbs = ~0u,
		.all_directories = true,
		.all_pages = true,
	};

	mmu_flush(unit->gpu, &everything);
}

static void mmu_destroy(struct unit *unit)
{
	check_flushes_due(unit->gpu, 0);
}

void mmu_init(struct gpu *gpu, struct mmu *mmu, const struct mmu_model *model)
{
	gpu->mmu = mmu;
	mmu->model = model;
	mmu->epoch = 1;
	pthread_mutex_init(&mmu->lock, NULL);
	mmu->life = (struct unit){ .reset = mmu_reset, .destroy = mmu_destroy };
	gpu_add_unit(gpu, &mmu->life);
	mmu->watchdog = (struct worker){ .name = "mmu", .step = watchdog_step };
	gpu_add_worker(gpu, &mmu->watchdog);
}
