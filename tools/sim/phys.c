// SPDX-License-Identifier: MIT
#include "phys.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "family.h"
#include "machine.h"
#include "pci.h"

/* Odd, so that a page table left uncleared holds valid entries. */
#define GARBAGE			0xdeadbeef

/* What partitions have beyond their common size starts this far past that size. */
#define UPPER_VRAM_OFFSET	0x200000000

/* The oldest write drains when the buffer is full. The depth is invented. */
#define POSTED_WRITES		256

struct posted_write {
	u32 *word;
	u32 old;
	enum write_path path;
};

struct memory {
	u8 *vram;
	u64 size;
	u64 lower_size;
	u64 upper_base;

	const char *_Atomic vram_problem;
	atomic_uint_least64_t flush_page;
	atomic_bool wrote_to_system;

	pthread_mutex_t lock;
	atomic_bool *touched;		/* per page; the others are yet to be filled */
	struct posted_write posted[POSTED_WRITES];
	size_t posted_count;
};

static void *reserve(size_t size)
{
	void *area = mmap(NULL, size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (area == MAP_FAILED)
		die("no address space for VRAM: %s", strerror(errno));
	return area;
}

void memory_create(struct gpu *gpu)
{
	struct memory *memory = gpu_alloc(gpu, sizeof(*memory));
	u64 common = UINT64_MAX;

	for (unsigned int i = 0; i < MAX_PARTITIONS; i++) {
		u64 size = gpu->board.partition_mib[i] * MIB;

		memory->size += size;
		if (size)
			common = MIN(common, size);
	}
	memory->lower_size = common * gpu->board.rops;
	memory->upper_base = common + UPPER_VRAM_OFFSET;
	memory->vram = reserve(memory->size);
	/* Only speed depends on this. */
	madvise(memory->vram, memory->size, MADV_HUGEPAGE);
	memory->touched = reserve(memory->size >> VM_PAGE_SHIFT);
	pthread_mutex_init(&memory->lock, NULL);
	gpu->memory = memory;
}

void memory_destroy(struct gpu *gpu)
{
	munmap(gpu->memory->vram, gpu->memory->size);
	munmap(gpu->memory->touched, gpu->memory->size >> VM_PAGE_SHIFT);
}

void memory_forget(struct gpu *gpu)
{
	struct memory *memory = gpu->memory;

	pthread_mutex_lock(&memory->lock);
	madvise(memory->vram, memory->size, MADV_DONTNEED);
	madvise(memory->touched, memory->size >> VM_PAGE_SHIFT, MADV_DONTNEED);
	memory->posted_count = 0;
	pthread_mutex_unlock(&memory->lock);
	memory->wrote_to_system = false;
}

void memory_set_vram_problem(struct gpu *gpu, const char *problem)
{
	if (!atomic_exchange(&gpu->memory->vram_problem, problem) && problem)
		gpu->chip->family->memory_changed(gpu);
}

static void touch_page(struct memory *memory, u64 page)
{
	if (memory->touched[page])
		return;
	pthread_mutex_lock(&memory->lock);
	if (!memory->touched[page]) {
		u32 *words = (u32 *)(memory->vram + (page << VM_PAGE_SHIFT));

		for (size_t i = 0; i < VM_PAGE_SIZE / sizeof(*words); i++)
			words[i] = GARBAGE;
		memory->touched[page] = true;
	}
	pthread_mutex_unlock(&memory->lock);
}

static u8 *map_vram(struct gpu *gpu, u64 address)
{
	struct memory *memory = gpu->memory;
	const char *problem = memory->vram_problem;
	u64 offset = address;

	if (problem)
		violation(gpu, "vram-dead", "access to VRAM at %#" PRIx64 " while %s", address,
			  problem);
	if (address >= memory->lower_size) {
		if (address - memory->upper_base >= memory->size - memory->lower_size)
			violation(gpu, "bad-vram-address", "there is no VRAM at %#" PRIx64,
				  address);
		offset = memory->lower_size + (address - memory->upper_base);
	}
	touch_page(memory, offset >> VM_PAGE_SHIFT);
	return memory->vram + offset;
}

static u8 *map_system(struct gpu *gpu, u64 address)
{
	u8 *host = machine_map_ram(gpu->machine, address);

	if (!pci_is_bus_master(gpu))
		violation(gpu, "bus-master-off", "DMA at %#" PRIx64 " with bus mastering off",
			  address);
	if (!host)
		violation(gpu, "bad-dma-address", "DMA at %#" PRIx64 ", which is not RAM", address);
	return host;
}

u8 *phys_map(struct gpu *gpu, enum target target, u64 address, enum vm_access access)
{
	switch (target) {
	case TARGET_VRAM:
		return map_vram(gpu, address);
	case TARGET_SYSTEM:
	case TARGET_SYSTEM_NONCOHERENT:
		if (access == VM_WRITE)
			gpu->memory->wrote_to_system = true;
		return map_system(gpu, address);
	default:
		violation(gpu, "bad-target", "access at %#" PRIx64 " to memory target %d", address,
			  target);
	}
}

void memory_set_flush_page(struct gpu *gpu, u64 address)
{
	gpu->memory->flush_page = address;
}

void memory_barrier(struct gpu *gpu)
{
	u64 page = gpu->memory->flush_page;

	if (!atomic_exchange(&gpu->memory->wrote_to_system, false))
		return;
	/* The first page is RAM, but never a driver's, and an IOMMU refuses it. */
	if (!page)
		violation(gpu, "no-flush-page",
			  "writes to system memory cannot be flushed: no flush page is set");
	map_system(gpu, page);
}

void memory_post_write(struct gpu *gpu, enum write_path path, u8 *host, const void *data,
		       size_t size)
{
	struct memory *memory = gpu->memory;
	u32 *word = (u32 *)(host - (uintptr_t)host % sizeof(*word));

	pthread_mutex_lock(&memory->lock);
	if (memory->posted_count == POSTED_WRITES) {
		memory->posted_count--;
		memmove(memory->posted, memory->posted + 1,
			memory->posted_count * sizeof(*memory->posted));
	}
	memory->posted[memory->posted_count++] = (struct posted_write){ word, *word, path };
	memcpy(host, data, size);
	pthread_mutex_unlock(&memory->lock);
}

void memory_drain(struct gpu *gpu, unsigned int paths)
{
	struct memory *memory = gpu->memory;
	size_t kept = 0;

	pthread_mutex_lock(&memory->lock);
	for (size_t i = 0; i < memory->posted_count; i++) {
		if (!(memory->posted[i].path & paths))
			memory->posted[kept++] = memory->posted[i];
	}
	memory->posted_count = kept;
	pthread_mutex_unlock(&memory->lock);
}

u64 phys_read_entry(struct gpu *gpu, enum target target, u64 address, bool drained)
{
	const u32 *words = (const u32 *)phys_map(gpu, target, address, VM_READ);
	struct memory *memory = gpu->memory;
	u32 halves[2];

	pthread_mutex_lock(&memory->lock);
	memcpy(halves, words, sizeof(halves));
	for (size_t i = drained ? 0 : memory->posted_count; i--;) {
		const struct posted_write *write = &memory->posted[i];

		if (write->word == &words[0] || write->word == &words[1])
			halves[write->word - words] = write->old;
	}
	pthread_mutex_unlock(&memory->lock);
	return (u64)halves[1] << 32 | halves[0];
}

static void check_drained(struct gpu *gpu, const u8 *host, u64 address, size_t size)
{
	struct memory *memory = gpu->memory;

	pthread_mutex_lock(&memory->lock);
	for (size_t i = 0; i < memory->posted_count; i++) {
		const struct posted_write *write = &memory->posted[i];
		size_t offset = (uintptr_t)write->word - (uintptr_t)host;

		if (offset < size && write->old != *write->word)
			violation(gpu, "unflushed-write",
				  "the GPU read %#" PRIx64 " before the CPU's write was flushed",
				  address + offset);
	}
	pthread_mutex_unlock(&memory->lock);
}

void phys_read(struct gpu *gpu, enum target target, u64 address, void *data, size_t size)
{
	for (size_t done = 0, count; done < size; done += count) {
		const u8 *host = phys_map(gpu, target, address + done, VM_READ);

		count = page_chunk(address + done, size - done);
		check_drained(gpu, host, address + done, count);
		memcpy((u8 *)data + done, host, count);
	}
}

void phys_write(struct gpu *gpu, enum target target, u64 address, const void *data, size_t size)
{
	for (size_t done = 0, count; done < size; done += count) {
		count = page_chunk(address + done, size - done);
		memcpy(phys_map(gpu, target, address + done, VM_WRITE), (const u8 *)data + done,
		       count);
	}
}
