/* SPDX-License-Identifier: MIT */
/* The units that all families have, as they see each other. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "gpu.h"

#define CRYSTAL_KHZ		27000

/* Registers that both the units and the VBIOS's scripts name. */
#define PMC_ENABLE_REGISTER	0x000200
#define STRAPS			0x101000
#define   STRAPS_RAM_SHIFT	2
#define VGA_CRTC		0x6013d4	/* an index byte, then a data byte */

/* Invented: what the DRAM chips need in their controller's timing and mode registers. */
#define DRAM_GOOD_TIMING	0x081d5f30
#define DRAM_GOOD_MODE		0x00000133

/* Resets every unit and forgets VRAM, as a loss of power does. May drop the lock meanwhile. */
void gpu_power_cycle(struct gpu *gpu);

/* Power-on: a power cycle, after which the system firmware posts a board that is to be posted. */
void gpu_boot(struct gpu *gpu);

/* Sets PMC_ENABLE, and resets the units that this turns off. */
void gpu_set_enabled(struct gpu *gpu, u32 enabled);

void pmc_create(struct gpu *gpu);

/* An input of PMC's second interrupt output, which the PMU cannot redirect. */
void pmc_set_direct_irq(struct gpu *gpu, enum irq_line line, bool level);
u32 pmc_enabled_pbdmas(struct gpu *gpu);

void ptimer_create(struct gpu *gpu);
void peripherals_create(struct gpu *gpu);
void pmu_create(struct gpu *gpu, u32 enable);

#endif
