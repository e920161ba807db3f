/* SPDX-License-Identifier: MIT */
/* The Fermi target. */
#ifndef RELUME_PTX_NVC0_H
#define RELUME_PTX_NVC0_H

#include "ir/pass.h"

#define NVC0_ZERO_REGISTER	63
#define NVC0_TRUE_PREDICATE	7
#define NVC0_BARRIERS		16

/* NVIDIA's calling convention: R4 to R15 carry arguments; they and R0 are scratch. */
#define NVC0_STACK_POINTER	1
#define NVC0_CALL_TARGET	0
#define NVC0_FIRST_ARGUMENT	4
#define NVC0_ARGUMENT_REGISTERS	12
#define NVC0_SCRATCH		0xfff1ull
#define NVC0_STACK_ALIGNMENT	16

/* Whether an immediate fits the 20-bit field: the top of a float, the bottom of an integer. */
bool nvc0_fits_short(uint64_t bits, enum ir_type type);
/* Whether the instruction has a form that takes a 32-bit immediate as its second source. */
bool nvc0_has_long_form(const struct ir_insn *insn);

void nvc0_lower_call(struct ir_function *fn, struct ir_insn *insn);
void nvc0_legalise(struct ir_function *fn);
void nvc0_build_frame(struct ir_function *fn);
void nvc0_encode(struct ir_function *fn);

#endif
