// SPDX-License-Identifier: MIT
/* The table of a function's registers. */
#include <string.h>

#include "ir/pass.h"

#define SPARE_REGS 64

struct ir_old_regs ir_restart_regs(struct ir_function *fn, uint32_t expected)
{
	struct ir_old_regs old = { fn->regs.at, fn->regs.count, fn->reg_heap };

	/* With some to spare, so that the next few do not move them all. */
	fn->reg_heap = (struct ir_arena){ .ctx = old.heap.ctx };
	ir_reserve(&fn->reg_heap, &fn->regs, expected + expected / 4 + SPARE_REGS);
	return old;
}

static void make_room_for_regs(struct ir_function *fn)
{
	struct ir_old_regs old = ir_restart_regs(fn, fn->regs.count + fn->regs.count / 4);

	if (old.count)
		memcpy(fn->regs.at, old.at, old.count * sizeof(*old.at));
	fn->regs.count = old.count;
	ir_arena_reset(&old.heap);
}

struct ir_operand ir_reg_of_class(struct ir_function *fn, enum ir_class class)
{
	if (fn->regs.count == fn->regs.capacity)
		make_room_for_regs(fn);
	fn->regs.at[fn->regs.count++] = (struct ir_reg){ .class = class };
	return ir_reg(fn->regs.count - 1);
}

struct ir_operand ir_reg_new(struct ir_function *fn, enum ir_type type)
{
	return ir_reg_of_class(fn, ir_type_class(type));
}
