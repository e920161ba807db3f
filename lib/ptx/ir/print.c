// SPDX-License-Identifier: MIT
/* Writes instructions as text, for listings and for dumps between passes. */
#include <inttypes.h>

#include "ir/pass.h"

struct printer {
	const struct ir_function *fn;
	struct ir_text *text;
	const char *separator;
};

#define put(p, ...) ir_printf((p)->fn->module->ctx, (p)->text, __VA_ARGS__)

static const char *const type_names[] = {
	"u32", "s32", "u64", "s64", "f32", "f64", "pred", "u8", "s8", "u16", "s16", "f16",
};

static const char *const flag_names[] = {
	"ftz",	    "sat", "hi", "wide", NULL, "int", "volatile",
	"shiftamt", "p",   "x",	 "cc",	 NULL, "top",
};

static const char *const cond_names[] = {
	"never", "lt", "eq", "le", "gt", "ne", "ge", "num",
	"nan", "ltu", "equ", "leu", "gtu", "neu", "geu", "always",
};

static const char *const round_names[] = { "rn", "rm", "rp", "rz" };
static const char *const space_names[] = { "generic", "global", "shared", "local", "const" };
static const char *const shape_names[] = { "1d", "a1d", "2d", "a2d", "3d", "cube", "acube" };
static const char *const bounds_names[] = { "zero", "clamp", "trap" };

static const char *const sfu_names[] = {
	"cos", "sin", "ex2", "lg2", "rcp", "rsqrt", "rcp64h", "rsqrt64h",
};

static const char *const special_names[] = {
	"tid.x", "tid.y", "tid.z", "ctaid.x", "ctaid.y", "ctaid.z", "gridid", "laneid",
	"lanemask_eq", "lanemask_lt", "lanemask_le", "lanemask_gt", "lanemask_ge",
	"swinbase", "lwinbase", "nphysid", "physid", "clock", "clockhi",
	"pm0", "pm1", "pm2", "pm3", "pm4", "pm5", "pm6", "pm7",
};

#define NAMES(...) ((const char *const[]){ __VA_ARGS__ })

/* What `sub` means for each operation. */
static const char *const *const sub_names[IR_OP_COUNT] = {
	[IR_SFU] = sfu_names,
	[IR_RANGE] = sfu_names,
	[IR_SPECIAL] = special_names,
	[IR_MAD16] = NAMES("ll", "hl", "lh", "hh"),
	[IR_TEST] = NAMES("and", "or", "xor"),
	[IR_PRMT] = NAMES(NULL, "f4e", "b4e", "rc8", "ecl", "ecr", "rc16"),
	[IR_LOAD] = NAMES(NULL, "cg", "cs", "cv"),
	[IR_STORE] = NAMES(NULL, "cg", "cs", "wt"),
	[IR_ATOMIC] = NAMES("add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"),
	[IR_PREFETCH] = NAMES(NULL, "l1", "l2"),
	[IR_MEMBAR] = NAMES("cta", "gl", "sys"),
	[IR_BARRIER] = NAMES("sync", "arrive", "popc", "and", "or"),
	[IR_VOTE] = NAMES("all", "any", "uni", "ballot"),
	[IR_TEX] = NAMES(NULL, "texel", "gather", "level"),
};

static void put_suffix(struct printer *p, const char *name)
{
	if (name)
		put(p, ".%s", name);
}

static bool shows_type(const struct ir_insn *insn)
{
	if (insn->op == IR_MOV || insn->op == IR_SEL || insn->op == IR_PHI)
		return false;
	return insn->op <= IR_STORE_UNLOCK ? insn->op != IR_SPECIAL :
	       insn->op == IR_SET || insn->op == IR_SETP_CARRY || insn->op == IR_SURF_LOAD ||
	       insn->op == IR_SURF_STORE || insn->op == IR_MAD24;
}

static bool is_image(const struct ir_insn *insn)
{
	return insn->op >= IR_TEX && insn->op <= IR_SURF_ADDRESS;
}

static void put_mnemonic(struct printer *p, const struct ir_insn *insn)
{
	bool compares = insn->op == IR_SETP || insn->op == IR_SET;

	put(p, "%s", ir_op_name(insn->op));
	if (ir_is_access(insn))
		put_suffix(p, space_names[insn->space]);
	if (insn->space == IR_CONSTANT)
		put(p, "%u", insn->bank);
	if (sub_names[insn->op])
		put_suffix(p, sub_names[insn->op][insn->sub]);
	if (is_image(insn))
		put_suffix(p, shape_names[insn->image.shape]);
	if (is_image(insn) && insn->op != IR_TEX)
		put_suffix(p, bounds_names[insn->image.bounds]);
	if (compares || insn->op == IR_SETP_CARRY)
		put_suffix(p, cond_names[insn->cond]);
	if (compares && ir_src(insn, 2))
		put_suffix(p, ir_op_name(IR_AND + insn->sub));
	if (insn->round)
		put_suffix(p, round_names[insn->round]);
	for (uint32_t i = 0; i < IR_COUNT(flag_names); i++)
		put_suffix(p, insn->flags >> i & 1 ? flag_names[i] : NULL);
	if (shows_type(insn))
		put_suffix(p, type_names[insn->type]);
	if (insn->op == IR_CVT) {
		put_suffix(p, type_names[insn->from]);
		put_suffix(p, insn->sub ? "h1" : NULL);
	}
	if (insn->flags & (IR_THEN_SYNC | IR_THEN_EXIT))
		put_suffix(p, insn->flags & IR_THEN_SYNC ? "sync" : "exit");
}

static void put_register(struct printer *p, const struct ir_operand *operand)
{
	enum ir_class class = p->fn->regs.at[operand->reg].class;

	if (p->fn->form < IR_FORM_ALLOCATED)
		put(p, "%%%c%u", "rdp"[class], operand->reg);
	else if (class == IR_CLASS_PRED)
		put(p, "p%u", operand->reg - IR_FIRST_PREDICATE);
	else if (operand->group)
		put(p, "r%u:%u", operand->reg, operand->reg + operand->group - 1);
	else
		put(p, "r%u", operand->reg);
}

static void put_operand(struct printer *p, const struct ir_operand *operand)
{
	const char *bar = operand->mod & IR_MOD_ABS ? "|" : "";

	put(p, "%s%s%s", operand->mod & IR_MOD_NOT ? "!" : "", operand->mod & IR_MOD_NEG ? "-" : "",
	    bar);
	switch (operand->kind) {
	case IR_REG:
		put_register(p, operand);
		break;
	case IR_IMM:
		put(p, "%#" PRIx64, operand->imm);
		break;
	case IR_BANK:
		if (operand->bank == IR_SHARED_BANK && operand->index)
			put(p, "s[a%u+%#" PRIx64 "]", operand->index, operand->imm);
		else if (operand->bank == IR_SHARED_BANK)
			put(p, "s[%#" PRIx64 "]", operand->imm);
		else
			put(p, "c%u[%#" PRIx64 "]", operand->bank, operand->imm);
		break;
	case IR_INDEX:
		put(p, "a%u", operand->index);
		break;
	case IR_FRAME:
		put(p, "frame+%#" PRIx64, operand->imm);
		break;
	case IR_ADDRESS:
	case IR_ADDRESS_HIGH:
		put(p, "%s%s", operand->kind == IR_ADDRESS ? "" : "high:", operand->symbol->name);
		break;
	default:
		put(p, "_");
	}
	put(p, "%s", bar);
}

static void separate(struct printer *p)
{
	put(p, "%s", p->separator);
	p->separator = ", ";
}

static void put_address(struct printer *p, const struct ir_insn *insn)
{
	if (ir_is_imm(insn->src[0], 0) && insn->offset >= 0) {
		put(p, "[%#x]", insn->offset);
		return;
	}
	put(p, "[");
	put_operand(p, insn->src);
	if (insn->offset > 0)
		put(p, "+%#x", insn->offset);
	else if (insn->offset < 0)
		put(p, "-%#x", -(uint32_t)insn->offset);
	put(p, "]");
}

static bool has_target(const struct ir_insn *insn)
{
	return (insn->op == IR_JUMP || insn->op == IR_SYNC || insn->op == IR_SYNC_PUSH) &&
	       insn->target;
}

static void put_extras(struct printer *p, const struct ir_insn *insn)
{
	if (insn->op == IR_SHLADD)
		put(p, ", %u", insn->sub);
	else if (insn->op == IR_EVENT)
		put(p, " %#x", insn->offset);
	else if (insn->op == IR_TEX)
		put(p, ", slot %u, mask %#x", insn->image.slot, insn->image.mask);
	else if (is_image(insn))
		put(p, ", slot %u", insn->image.slot);
	else if (has_target(insn))
		put(p, " L%u", insn->target->index);
}

void ir_print_insn(const struct ir_function *fn, struct ir_text *text, const struct ir_insn *insn)
{
	struct printer printer = { .fn = fn, .text = text, .separator = " " };
	struct printer *p = &printer;
	struct ir_operand guard = ir_guard(insn);

	if (insn->guard) {
		put(p, "@");
		put_operand(p, &guard);
		put(p, " ");
	}
	put_mnemonic(p, insn);
	ir_for_each_def(def, insn) {
		separate(p);
		put_operand(p, def);
	}
	ir_for_each_src(src, insn) {
		separate(p);
		if (src == insn->src && ir_is_access(insn))
			put_address(p, insn);
		else
			put_operand(p, src);
	}
	put_extras(p, insn);

	for (unsigned int edge = 0; edge < 2 && !insn->next && fn->form != IR_FORM_LINEAR; edge++) {
		if (insn->block->succ[edge]) {
			separate(p);
			put(p, "L%u", insn->block->succ[edge]->index);
		}
	}
	put(p, "\n");
}

void ir_print_function(const struct ir_function *fn, struct ir_text *text)
{
	struct printer printer = { .fn = fn, .text = text };
	struct printer *p = &printer;

	ir_for_each_block(block, fn) {
		put(p, "L%u:", block->index);
		for (uint32_t i = 0; i < block->preds.count && fn->form != IR_FORM_LINEAR; i++)
			put(p, "%sL%u", i ? ", " : " from ", block->preds.at[i]->index);
		put(p, "%s%s\n", block->uniform ? " (uniform)" : "",
		    block->leaving ? " (leaving)" : "");
		ir_for_each_insn(insn, block) {
			put(p, "\t");
			ir_print_insn(fn, text, insn);
		}
	}
}
