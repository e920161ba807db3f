// SPDX-License-Identifier: MIT
/* Common subexpressions: an instruction gives way to an equal one that dominates it. */
#include "ir/pass.h"

/* There are few predicates, so only a recent one is worth keeping. */
#define PREDICATE_REACH 48

#define FIRST_TABLE_SIZE 128

struct entry {
	struct ir_insn *insn;
	uint32_t hash;
	uint32_t index;			/* its place in the walk */
};

struct table {
	struct entry *entries;
	uint32_t mask, count;
	uint32_t since;			/* entries with an index up to this one count as free */
};

struct sharer {
	struct ir_function *fn;
	struct ir_forwarding forwarding;
	struct entry *first_user;	/* by register */
	struct table values;
	struct table loads;		/* in this block, since memory may last have changed */
	uint32_t index;			/* of the current instruction, from 1 */
};

/* Products and sums wrap the same way whatever their sign. */
static enum ir_type type_of(const struct ir_insn *insn)
{
	bool wraps = insn->op == IR_ADD || insn->op == IR_MUL || insn->op == IR_MAD ||
		     insn->op == IR_SHL || insn->op == IR_SHLADD || insn->op == IR_ADDC;

	if (wraps && !insn->flags && ir_is_signed(insn->type))
		return ir_class_type(ir_type_class(insn->type));
	return insn->type;
}

static uint32_t hash_operand(const struct ir_operand *operand)
{
	if (operand->kind == IR_REG)
		return operand->reg;
	if (operand->kind == IR_ADDRESS || operand->kind == IR_ADDRESS_HIGH)
		return (uintptr_t)operand->symbol;
	return operand->kind == IR_NONE ? 0 : ir_hash(operand->kind, operand->imm);
}

static uint32_t hash_insn(const struct ir_insn *insn)
{
	uint32_t hash = ir_hash(insn->op | insn->sub << 8 | insn->flags << 16, insn->offset);

	ir_for_each_src(src, insn)
		hash = ir_hash(hash, (uint64_t)hash_operand(src) << 32);
	return hash;
}

static bool same_insn(const struct ir_insn *a, const struct ir_insn *b)
{
	if (a->op != b->op || type_of(a) != type_of(b) || a->flags != b->flags ||
	    a->sub != b->sub || a->from != b->from || a->round != b->round || a->cond != b->cond ||
	    a->space != b->space || a->bank != b->bank || a->offset != b->offset ||
	    a->defs != b->defs || a->srcs != b->srcs)
		return false;
	for (uint32_t i = 0; i < a->srcs; i++) {
		if (!ir_same_operand(a->src[i], b->src[i]))
			return false;
	}
	for (uint32_t i = 0; i < a->defs; i++) {
		if (a->def[i].kind != b->def[i].kind)
			return false;
	}
	return true;
}

static bool can_serve(const struct sharer *s, const struct entry *first,
		      const struct ir_insn *insn)
{
	if (ir_def_type(insn, 0) == IR_PRED && s->index - first->index > PREDICATE_REACH)
		return false;
	return ir_dominates(s->fn, first->insn->block, insn->block);
}

static bool is_free(const struct table *table, const struct entry *entry)
{
	return entry->index <= table->since;
}

static bool suits(const struct table *table, const struct entry *entry, const struct ir_insn *insn,
		  uint32_t hash)
{
	return is_free(table, entry) ||
	       (insn && entry->hash == hash && same_insn(entry->insn, insn));
}

static struct entry *find_entry(const struct table *table, const struct ir_insn *insn,
				uint32_t hash)
{
	for (uint32_t slot = hash;; slot++) {
		struct entry *entry = &table->entries[slot & table->mask];

		if (suits(table, entry, insn, hash))
			return entry;
	}
}

static void grow_table(struct table *table, struct ir_arena *arena)
{
	uint32_t old_size = table->entries ? table->mask + 1 : 0;
	const struct entry *old = table->entries;

	table->mask = ir_max(4 * old_size, FIRST_TABLE_SIZE) - 1;
	table->entries = ir_new(arena, struct entry, table->mask + 1);
	for (uint32_t i = 0; i < old_size; i++) {
		if (!is_free(table, &old[i]))
			*find_entry(table, NULL, old[i].hash) = old[i];
	}
}

/* Most values find room with their latest source, which is cached, unlike a large table. */
static struct entry *entry_for(struct sharer *s, struct table *table, const struct ir_insn *insn,
			       uint32_t hash)
{
	struct entry *entry = s->first_user;

	ir_for_each_src(src, insn) {
		if (src->kind == IR_REG && &s->first_user[src->reg] > entry)
			entry = &s->first_user[src->reg];
	}
	if (table == &s->values && suits(table, entry, insn, hash))
		return entry;

	if (table->count >= table->mask / 2)
		grow_table(table, ir_scratch(s->fn));
	entry = find_entry(table, insn, hash);
	table->count += is_free(table, entry);
	return entry;
}

static void give_way(struct sharer *s, struct ir_insn *insn, const struct ir_insn *first)
{
	for (uint32_t i = 0; i < insn->defs; i++) {
		if (insn->def[i].kind == IR_REG)
			ir_forward(&s->forwarding, insn->def[i].reg, first->def[i]);
	}
	ir_remove(insn);
}

/* A carry that is read far from its producer costs more than computing it again. */
static bool reader_is_shared(struct sharer *s, struct ir_insn *insn, const struct entry *first)
{
	struct ir_insn *reader = ir_carry_reader(insn);
	struct ir_insn *other = ir_carry_reader(first->insn);
	struct ir_operand carry;
	bool same;

	if (!reader || !other)
		return false;
	ir_forward_sources(&s->forwarding, reader);
	carry = *ir_carry_in(reader);
	*ir_carry_in(reader) = *ir_carry_out(first->insn);
	same = same_insn(reader, other) && can_serve(s, first, reader);
	*ir_carry_in(reader) = carry;
	return same;
}

static void share_insn(struct sharer *s, struct ir_insn *insn)
{
	struct ir_operand *src = insn->src;
	struct table *table;
	struct entry *entry;
	uint32_t hash;

	ir_forward_sources(&s->forwarding, insn);
	/* A terminator has an effect too, so no load outlasts its block. */
	if (ir_has_effect(insn)) {
		s->loads.since = s->index;
		s->loads.count = 0;
		return;
	}
	if (!ir_is_pure(insn) && insn->op != IR_LOAD)
		return;
	if (ir_is_commutative(insn) && !src->group && src[0].kind == IR_REG &&
	    src[1].kind == IR_REG && src[0].reg > src[1].reg)
		ir_commute(insn);

	hash = hash_insn(insn);
	table = insn->op == IR_LOAD && insn->space != IR_CONSTANT ? &s->loads : &s->values;
	entry = entry_for(s, table, insn, hash);
	if (!is_free(table, entry) && can_serve(s, entry, insn) &&
	    (!ir_carry_out(insn) || reader_is_shared(s, insn, entry)))
		give_way(s, insn, entry->insn);
	else
		*entry = (struct entry){ insn, hash, s->index };
}

bool ir_share_expressions(struct ir_function *fn)
{
	ir_blocks order = ir_dominance_order(fn);
	struct sharer s = {
		.fn = fn, .first_user = ir_new(ir_scratch(fn), struct entry, fn->regs.count + 1),
	};

	ir_forwarding_init(&s.forwarding, fn);
	ir_for_each_block_of(block, &order) {
		ir_for_each_insn(insn, block) {
			s.index++;
			share_insn(&s, insn);
		}
	}
	ir_forward_phis(&s.forwarding);
	return s.forwarding.to;
}
