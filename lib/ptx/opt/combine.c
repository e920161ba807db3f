// SPDX-License-Identifier: MIT
/* Merges an instruction with the producers of its sources, where one instruction does both. */
#include "opt/opt.h"

struct combiner {
	struct ir_function *fn;
	uint32_t *uses;			/* by register */
	uint32_t *sum_uses;		/* how many of them could absorb a product */
	bool *fusible;			/* whether its readers could do its producer's work */
};

static bool used_once(const struct combiner *c, const struct ir_insn *insn)
{
	return c->uses[insn->def->reg] == 1;
}

/* Puts a producer's source in the place of its result. */
static struct ir_operand adopt(struct combiner *c, struct ir_operand source)
{
	if (source.kind == IR_REG)
		c->uses[source.reg]++;
	return source;
}

static bool is_plain_sum(const struct ir_insn *insn)
{
	if (insn->op != IR_ADD || insn->src->group)
		return false;
	return ir_is_float(insn->type) ? insn->flags & IR_CONTRACT : !insn->flags;
}

/* Fusing pays only if the product then goes, and never inside a loop that it is outside. */
static bool worth_fusing(const struct combiner *c, const struct ir_insn *product,
			 const struct ir_insn *sum)
{
	uint32_t reg = product->def->reg;

	return product->block->loop == sum->block->loop && c->sum_uses[reg] >= c->uses[reg];
}

static bool can_fuse(const struct ir_insn *product, const struct ir_insn *sum, uint32_t source)
{
	unsigned int mod = sum->src[source].mod;

	if (ir_is_float(sum->type))
		return product->type == sum->type && (product->flags & IR_CONTRACT) &&
		       !(product->flags & IR_SAT) && !((product->flags ^ sum->flags) & IR_FTZ) &&
		       product->round == IR_RN && sum->round == IR_RN &&
		       !((mod | sum->src[!source].mod) & IR_MOD_ABS);
	if (ir_is_float(product->type))
		return false;
	if (ir_type_bits(sum->type) == 64 || product->flags)
		return !mod && !sum->src[!source].mod;
	return true;
}

static bool fuse_sum(struct combiner *c, struct ir_insn *sum, uint32_t source)
{
	struct ir_insn *from = ir_producer(c->fn, sum->src[source]);
	struct ir_operand addend = sum->src[!source];
	struct ir_operand first;

	if (!from || (from->op != IR_MUL && from->op != IR_SHL) ||
	    !can_fuse(from, sum, source) || !worth_fusing(c, from, sum))
		return false;
	first = from->src[0];
	first.mod ^= sum->src[source].mod;

	if (from->op == IR_MUL) {
		if (!ir_is_float(sum->type)) {
			sum->type = from->type;
			sum->flags = from->flags;
		}
		ir_rewrite(c->fn, sum, IR_MAD, adopt(c, first), adopt(c, from->src[1]), addend);
		return true;
	}
	if (ir_type_bits(sum->type) != 32 || from->src[1].kind != IR_IMM || from->src[1].imm >= 32)
		return false;
	sum->sub = from->src[1].imm;
	ir_rewrite(c->fn, sum, IR_SHLADD, adopt(c, first), addend);
	return true;
}

/* The comparison that makes a predicate, if it can be done here instead. */
static struct ir_insn *sole_compare(struct combiner *c, const struct ir_insn *user,
				    struct ir_operand predicate)
{
	struct ir_insn *compare = ir_producer(c->fn, predicate);

	if (!compare || compare->op != IR_SETP || !used_once(c, compare) ||
	    compare->block->loop != user->block->loop)
		return NULL;
	return compare->type == IR_U64 || compare->type == IR_S64 ? NULL : compare;
}

/* The instruction becomes the comparison, with `other` as a third source unless that is NONE. */
static void take_compare(struct combiner *c, struct ir_insn *insn, enum ir_op op,
			 const struct ir_insn *compare, bool inverted, struct ir_operand other)
{
	struct ir_operand sources[5];
	uint32_t count = 0;

	ir_for_each_src(src, compare)
		sources[count++] = *src;
	if (other.kind != IR_NONE)
		sources[count++] = other;
	insn->type = compare->type;
	insn->flags = compare->flags;
	insn->cond = inverted ? ir_cond_inverse(compare->cond, compare->type) : compare->cond;
	ir_rewrite_n(c->fn, insn, op, sources, count);
}

static bool fuse_predicates(struct combiner *c, struct ir_insn *insn, uint32_t source)
{
	struct ir_insn *compare = sole_compare(c, insn, insn->src[source]);

	if (!compare || ir_src(compare, 2) || insn->src[!source].kind != IR_REG)
		return false;
	insn->sub = insn->op - IR_AND;
	take_compare(c, insn, IR_SETP, compare, insn->src[source].mod, insn->src[!source]);
	return true;
}

static bool fuse_mask(struct combiner *c, struct ir_insn *insn)
{
	struct ir_insn *compare = sole_compare(c, insn, insn->src[2]);
	bool inverted = ir_is_imm(insn->src[0], 0);

	if (!compare || ir_src(compare, 2) || insn->type != IR_U32 ||
	    !ir_is_imm(insn->src[inverted], UINT32_MAX) || !ir_is_imm(insn->src[!inverted], 0))
		return false;
	take_compare(c, insn, IR_SET, compare, inverted != !!insn->src[2].mod, ir_none());
	return true;
}

/* A shift to the right and a mask of low bits make a field. */
static bool fuse_field(struct combiner *c, struct ir_insn *insn)
{
	struct ir_insn *shift = ir_match_imm(c->fn, insn->src[0], IR_SHR);
	uint64_t mask = insn->src[1].imm;
	uint32_t length = ir_bit_length(mask);

	if (!shift || insn->src[1].kind != IR_IMM || (mask & (mask + 1)) ||
	    shift->src[1].imm + length > 32 || shift->block->loop != insn->block->loop)
		return false;
	insn->type = IR_U32;
	ir_rewrite(c->fn, insn, IR_BFE, adopt(c, shift->src[0]),
		   ir_imm(shift->src[1].imm | length << 8));
	return true;
}

static bool is_logic(const struct ir_insn *insn)
{
	return insn->op == IR_AND || insn->op == IR_OR || insn->op == IR_XOR;
}

static bool combine_insn(struct combiner *c, struct ir_insn *insn)
{
	if (is_plain_sum(insn))
		return fuse_sum(c, insn, 0) || fuse_sum(c, insn, 1);
	if (is_logic(insn) && insn->type == IR_PRED) {
		/* The later comparison is the nearer one. */
		uint32_t later = insn->src[0].kind == IR_REG && insn->src[1].kind == IR_REG &&
				 insn->src[1].reg > insn->src[0].reg;

		return fuse_predicates(c, insn, later) || fuse_predicates(c, insn, !later);
	}
	if (insn->op == IR_AND && ir_type_bits(insn->type) == 32)
		return fuse_field(c, insn);
	return insn->op == IR_SEL && fuse_mask(c, insn);
}

/* Counts its reads, and says whether it may be combined. */
static bool survey(struct combiner *c, const struct ir_insn *insn)
{
	bool candidate = false;

	for (uint32_t i = 0; i < insn->srcs; i++) {
		if (insn->src[i].kind != IR_REG)
			continue;
		c->uses[insn->src[i].reg]++;
		c->sum_uses[insn->src[i].reg] += i < 2 && is_plain_sum(insn);
		candidate |= c->fusible[insn->src[i].reg];
	}
	if (insn->defs && insn->def->kind == IR_REG)
		c->fusible[insn->def->reg] = insn->op == IR_MUL || insn->op == IR_SHL ||
					     insn->op == IR_SHR || insn->op == IR_SETP;
	return candidate && (is_plain_sum(insn) || is_logic(insn) || insn->op == IR_SEL);
}

bool ir_combine(struct ir_function *fn)
{
	struct combiner c = {
		.fn = fn,
		.uses = ir_new(ir_scratch(fn), uint32_t, fn->regs.count),
		.sum_uses = ir_new(ir_scratch(fn), uint32_t, fn->regs.count),
		.fusible = ir_new(ir_scratch(fn), bool, fn->regs.count),
	};
	ir_insns candidates = {};
	bool changed = false;

	ir_for_each_block(block, fn) {
		ir_for_each_insn(insn, block) {
			if (survey(&c, insn))
				ir_push(ir_scratch(fn), &candidates, insn);
		}
	}
	for (uint32_t i = 0; i < candidates.count; i++)
		changed |= combine_insn(&c, candidates.at[i]);
	return changed;
}
