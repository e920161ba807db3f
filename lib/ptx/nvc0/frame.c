// SPDX-License-Identifier: MIT
/*
 * Once registers are known: moves arguments to and from theirs, and lays out the
 * frame. From the stack pointer up it holds local variables, spills, saved
 * registers, and the arguments that the caller left below its own.
 */
#include "image/abi.h"
#include "nvc0/nvc0.h"

struct frame {
	struct ir_function *fn;
	struct ir_copier copier;
	uint64_t saved;
	uint32_t save_offset, size;
	bool addressed, calls;
};

static void survey(struct frame *f, const struct ir_insn *insn)
{
	ir_for_each_def(def, insn) {
		if (def->kind == IR_REG && def->reg < IR_FIRST_PREDICATE && !f->fn->kernel)
			f->saved |= ((1ull << ir_words(def)) - 1) << def->reg & ~NVC0_SCRATCH;
	}
	ir_for_each_src(src, insn)
		f->addressed |= src->kind == IR_FRAME;
	f->calls |= insn->op == IR_CALL;
}

static void move_pointer(struct ir_builder *b, int32_t bytes)
{
	struct ir_operand pointer = ir_reg(NVC0_STACK_POINTER);

	if (bytes)
		ir_emit(b, IR_ADD, IR_U32, pointer, pointer, ir_imm((uint32_t)bytes));
}

static void transfer_saved(struct frame *f, struct ir_builder *b, bool restore)
{
	uint32_t offset = f->save_offset;

	for (uint64_t left = f->saved; left; left &= left - 1, offset += 4) {
		struct ir_operand reg = ir_reg(__builtin_ctzll(left));

		if (restore)
			ir_emit(b, IR_LOAD, IR_U32, reg, ir_reg(NVC0_STACK_POINTER));
		else
			ir_effect(b, IR_STORE, IR_U32, ir_reg(NVC0_STACK_POINTER), reg);
		b->last->space = IR_LOCAL;
		b->last->offset = offset;
	}
}

static void pass_words(struct frame *f, struct ir_insn *insn, uint32_t first)
{
	struct ir_builder b = ir_before(f->fn, insn);

	for (uint32_t i = first; i < insn->srcs; i++) {
		if (insn->src[i].kind != IR_NONE)
			ir_copier_add(&f->copier, NVC0_FIRST_ARGUMENT + i - first, insn->src[i]);
	}
	ir_copier_emit(&f->copier, &b);
	insn->srcs = first;
}

static void receive_words(struct frame *f, struct ir_insn *insn)
{
	struct ir_builder b = ir_after(f->fn, insn);

	for (uint32_t i = 0; i < insn->defs; i++) {
		struct ir_operand word = ir_reg(NVC0_FIRST_ARGUMENT + i);

		if (insn->def[i].kind == IR_REG)
			ir_copier_add(&f->copier, insn->def[i].reg, word);
	}
	ir_copier_emit(&f->copier, &b);
	insn->defs = 0;
}

static void lower_call(struct frame *f, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(f->fn, insn);
	bool indirect = insn->src[0].kind != IR_ADDRESS;

	if (indirect) {
		ir_copier_add(&f->copier, NVC0_CALL_TARGET, insn->src[0]);
		insn->src[0] = ir_reg(NVC0_CALL_TARGET);
	}
	pass_words(f, insn, 1);
	if (indirect)
		ir_emit_n(&b, IR_CALL_PUSH, IR_U32, NULL, 0, NULL, 0);
	receive_words(f, insn);
}

static void lower_return(struct frame *f, struct ir_insn *insn)
{
	struct ir_builder b = ir_before(f->fn, insn);

	pass_words(f, insn, 0);
	transfer_saved(f, &b, true);
	move_pointer(&b, f->size);
}

/* Only a move or an access can have an offset into the frame by now. */
static void resolve_frame(struct frame *f, struct ir_insn *insn)
{
	struct ir_operand pointer = ir_reg(NVC0_STACK_POINTER);

	if (insn->op == IR_MOV && insn->src->kind == IR_FRAME && insn->src->imm)
		ir_rewrite(f->fn, insn, IR_ADD, pointer, ir_imm(insn->src->imm));
	if (insn->flags & IR_FROM_TOP)
		insn->offset += f->size;
	insn->flags &= ~IR_FROM_TOP;

	ir_for_each_src(src, insn) {
		if (src->kind != IR_FRAME)
			continue;
		insn->offset += (int32_t)src->imm;
		pointer.mod = src->mod;
		*src = pointer;
	}
}

static void lay_out(struct frame *f)
{
	struct ir_function *fn = f->fn;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block)
			survey(f, insn);
	}
	f->save_offset = f->addressed ? ir_align(fn->frame_size, 4) : 0;
	f->size = ir_align(f->save_offset + 4 * __builtin_popcountll(f->saved) + fn->argument_size,
			   NVC0_STACK_ALIGNMENT);
	fn->code.frame_size = f->size;
}

void nvc0_build_frame(struct ir_function *fn)
{
	struct frame f = { .fn = fn };
	struct ir_builder entry = ir_before(fn, fn->blocks.at[0]->first);

	ir_copier_init(&f.copier, fn);
	lay_out(&f);
	if (fn->kernel && !f.addressed && !f.calls)
		return;
	if (fn->kernel)
		ir_copy(&entry, ir_reg(NVC0_STACK_POINTER),
			ir_bank(ABI_BANK_DRIVER, ABI_STACK_TOP));
	move_pointer(&entry, -(int32_t)f.size);
	transfer_saved(&f, &entry, false);

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			resolve_frame(&f, insn);
			if (insn->op == IR_CALL) {
				lower_call(&f, insn);
			} else if (insn->op == IR_RETURN) {
				lower_return(&f, insn);
			} else if (insn->op == IR_PARAMS) {
				receive_words(&f, insn);
				ir_remove(insn);
			}
		}
	}
}
