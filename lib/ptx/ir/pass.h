/* SPDX-License-Identifier: MIT */
/* What the passes share: facts about instructions, editing, and the passes. */
#ifndef RELUME_IR_PASS_H
#define RELUME_IR_PASS_H

#include "ir/flow.h"
#include "ir/prefetch.h"

#define IR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The forms that a function goes through. */
enum ir_form {
	IR_FORM_VARIABLES,	/* as built */
	IR_FORM_SSA,
	IR_FORM_WORDS,		/* SSA without 64-bit registers: wide operands are groups */
	IR_FORM_ALLOCATED,	/* the target's registers; a group is one operand */
	IR_FORM_LINEAR,		/* branches are guarded jumps, and blocks fall through */
};

static inline bool ir_is_ssa(const struct ir_function *fn)
{
	return fn->form == IR_FORM_SSA || fn->form == IR_FORM_WORDS;
}

/* In allocated form, predicates are numbered from here. */
#define IR_FIRST_PREDICATE 64

/* The third source of a SETP or SET, if it has one, is combined as `sub` says. */
enum ir_combine { IR_COMBINE_AND, IR_COMBINE_OR, IR_COMBINE_XOR };

typedef IR_VECTOR(struct ir_insn *) ir_insns;
typedef IR_VECTOR(struct ir_operand) ir_operands;

/* What the shared passes need to know of a target. */
struct ir_machine {
	uint64_t reserved;		/* registers that are never allocated */
	uint64_t scratch;		/* registers that a call overwrites */
	uint32_t first_argument;
	uint32_t stack_alignment;
	uint32_t cheap_registers;	/* so many cost a kernel few of its resident warps */
	uint32_t usual_registers;	/* the limit, if neither bounds nor options give one */

	bool has_calls;			/* otherwise every call is inlined */
	bool has_vector_loads;		/* from shared and constant memory */
	bool has_sync_modifier;		/* IR_THEN_SYNC */

	/* How many registers a thread may use within the launch bounds. */
	uint32_t (*register_budget)(const struct ir_function *fn);
	bool (*offset_fits)(const struct ir_insn *access, int64_t offset);
	/* The modifiers that a source can take. */
	unsigned int (*modifiers)(const struct ir_insn *insn, uint32_t source);
	bool (*can_guard)(const struct ir_insn *insn);
	/* With has_calls: turns the operands of a CALL, PARAMS or RETURN into words. */
	void (*lower_call)(struct ir_function *fn, struct ir_insn *insn);

	/* Its own passes. Prepare, resolve, expand, sink_loads and finish may be NULL. */
	void (*prepare)(struct ir_function *fn);
	void (*resolve)(struct ir_function *fn);
	void (*expand)(struct ir_function *fn);
	void (*legalise)(struct ir_function *fn);
	void (*sink_loads)(struct ir_function *fn);
	void (*assign_carries)(struct ir_function *fn);
	void (*build_frame)(struct ir_function *fn);
	void (*finish)(struct ir_function *fn);
	void (*encode)(struct ir_function *fn);
};

/* For blocks and instructions, which ir_pack() moves. */
static inline struct ir_arena *ir_heap(struct ir_function *fn)
{
	return &fn->heap;
}

/* For what outlives the passes. */
static inline struct ir_arena *ir_lasting(const struct ir_function *fn)
{
	return &fn->module->ctx->arena;
}

static inline struct ir_arena *ir_scratch(const struct ir_function *fn)
{
	return &fn->module->ctx->scratch;
}

static inline const struct ir_machine *ir_machine(const struct ir_function *fn)
{
	return fn->module->target->machine;
}

static inline uint32_t ir_min(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static inline uint32_t ir_max(uint32_t a, uint32_t b)
{
	return a > b ? a : b;
}

static inline uint32_t ir_align(uint32_t value, uint32_t alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}

/* Iteration. The current instruction may be removed; any added after it are not visited. */

#define ir_walk_blocks(block, list, step)						\
	for (struct ir_block *block, **at_##block = (list)->at,				\
	     **end_##block = at_##block + (list)->count;				\
	     at_##block != end_##block && (block = step(at_##block, end_##block), true); \
	     at_##block++)

#define ir_for_each_block_of(block, list) ir_walk_blocks(block, list, ir_step)
#define ir_for_each_block(block, fn) ir_for_each_block_of(block, &(fn)->blocks)
/* The same, for a walk that looks at little but the terminators. */
#define ir_for_each_end(block, fn) ir_walk_blocks(block, &(fn)->blocks, ir_step_to_end)

#define ir_for_each_insn(insn, block)							\
	for (struct ir_insn *insn = (block)->first, *next_##insn;			\
	     insn && (next_##insn = ir_next(insn), true); insn = next_##insn)

#define ir_for_each_phi(insn, block)							\
	for (struct ir_insn *insn = (block)->first, *next_##insn;			\
	     insn && insn->op == IR_PHI && (next_##insn = insn->next, true); insn = next_##insn)

#define ir_for_each_src(operand, insn)							\
	for (struct ir_operand *operand = (insn)->src;					\
	     operand != (insn)->src + (insn)->srcs; operand++)

#define ir_for_each_def(operand, insn)							\
	for (__auto_type operand = &(insn)->def[0];					\
	     operand != (insn)->def + (insn)->defs; operand++)

/* ops.c: instructions and operands */

const char *ir_op_name(enum ir_op op);
bool ir_is_terminator(const struct ir_insn *insn);
bool ir_is_commutative(const struct ir_insn *insn);
/* Whether its first source and its offset are an address in its space. */
bool ir_is_access(const struct ir_insn *insn);
/* Whether it must stay even though its results are not used. */
bool ir_has_effect(const struct ir_insn *insn);
/* Whether its results depend on its sources alone, so that it may run anywhere. */
bool ir_is_pure(const struct ir_insn *insn);
/* Whether it matters which other threads of the warp run it at the same time. */
bool ir_is_convergent(const struct ir_insn *insn);

unsigned int ir_type_bits(enum ir_type type);
enum ir_class ir_type_class(enum ir_type type);
enum ir_type ir_class_type(enum ir_class class);
bool ir_is_float(enum ir_type type);
bool ir_is_signed(enum ir_type type);
unsigned int ir_coordinates(enum ir_shape shape);

/* These count a group as one operand. */
enum ir_type ir_src_type(const struct ir_insn *insn, uint32_t source);
enum ir_type ir_def_type(const struct ir_insn *insn, uint32_t result);
struct ir_operand *ir_src(const struct ir_insn *insn, uint32_t source);

/* The source that holds the carry in, or NULL. */
struct ir_operand *ir_carry_in(const struct ir_insn *insn);
/* The register that takes the carry out, or NULL. */
const struct ir_operand *ir_carry_out(const struct ir_insn *insn);
/* The next instruction, if it reads this one's carry. */
struct ir_insn *ir_carry_reader(const struct ir_insn *insn);

enum ir_cond ir_cond_swapped(enum ir_cond cond);
enum ir_cond ir_cond_inverse(enum ir_cond cond, enum ir_type type);
/* Exchanges the first two sources, and a comparison's sense with them. */
void ir_commute(struct ir_insn *insn);

bool ir_same_operand(struct ir_operand a, struct ir_operand b);
/* An immediate with its modifiers carried out. */
struct ir_operand ir_apply_modifiers(struct ir_operand imm, enum ir_type type);

/* Makes free sources zero, and carries out the modifiers of immediates where that is exact. */
void ir_settle_constants(struct ir_insn *insn);

static inline uint32_t ir_hash(uint32_t hash, uint64_t value)
{
	value = (value ^ hash) * 0x9e3779b97f4a7c15ull;
	return (value ^ value >> 32) * 0x9e3779b97f4a7c15ull >> 32;
}

static inline uint64_t ir_type_mask(enum ir_type type)
{
	return UINT64_MAX >> (64 - ir_type_bits(type));
}

static inline uint64_t ir_sign_bit(enum ir_type type)
{
	return 1ull << (ir_type_bits(type) - 1);
}

static inline int64_t ir_sign_extend(uint64_t value, unsigned int bits)
{
	return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline uint32_t ir_words(const struct ir_operand *operand)
{
	return operand->group ? operand->group : 1;
}

static inline struct ir_operand ir_reg(uint32_t reg)
{
	return (struct ir_operand){ .kind = IR_REG, .reg = reg };
}

static inline struct ir_operand ir_frame(uint32_t offset)
{
	return (struct ir_operand){ .kind = IR_FRAME, .imm = offset };
}

/* Without its modifiers, and outside any group. */
static inline struct ir_operand ir_plain(struct ir_operand operand)
{
	operand.mod = 0;
	operand.group = 0;
	return operand;
}

static inline bool ir_is_imm(struct ir_operand operand, uint64_t value)
{
	return operand.kind == IR_IMM && !operand.mod && operand.imm == value;
}

static inline enum ir_class ir_class_of(const struct ir_function *fn, struct ir_operand operand)
{
	return operand.kind == IR_REG ? fn->regs.at[operand.reg].class : IR_CLASS_32;
}

/* In SSA form: the instruction whose first result the operand is, or NULL. */
static inline struct ir_insn *ir_producer(const struct ir_function *fn, struct ir_operand operand)
{
	struct ir_insn *insn = operand.kind == IR_REG ? fn->regs.at[operand.reg].def : NULL;

	return insn && insn->def[0].kind == IR_REG && insn->def[0].reg == operand.reg ? insn : NULL;
}

/* Guards exist from allocated form on. */
static inline void ir_set_guard(struct ir_insn *insn, struct ir_operand predicate)
{
	insn->guard = predicate.reg * 2 + !!(predicate.mod & IR_MOD_NOT);
}

static inline struct ir_operand ir_guard(const struct ir_insn *insn)
{
	struct ir_operand predicate = ir_reg(insn->guard / 2);

	if (!insn->guard)
		return ir_imm(1);
	return insn->guard & 1 ? ir_not(predicate) : predicate;
}

/* regs.c */

struct ir_old_regs {
	const struct ir_reg *at;
	uint32_t count;
	struct ir_arena heap;		/* for the caller to reset */
};

/* May move fn->regs. */
struct ir_operand ir_reg_of_class(struct ir_function *fn, enum ir_class class);
/* Numbers new registers from 0 again. */
struct ir_old_regs ir_restart_regs(struct ir_function *fn, uint32_t expected);

/* edit.c */

struct ir_builder ir_before(struct ir_function *fn, struct ir_insn *insn);
struct ir_builder ir_after(struct ir_function *fn, struct ir_insn *insn);
/* Inserts a copy at the builder's position. */
struct ir_insn *ir_clone(struct ir_builder *b, const struct ir_insn *insn);
/* Likewise, with other results. */
struct ir_insn *ir_clone_into(struct ir_builder *b, const struct ir_insn *insn,
			      const struct ir_operand *def, uint32_t defs);
void ir_insert(struct ir_block *block, struct ir_insn *before, struct ir_insn *insn);
void ir_remove(struct ir_insn *insn);
void ir_move_before(struct ir_insn *insn, struct ir_insn *before);

/* Gives an instruction other results. If there are more, a copy takes its place and is returned. */
struct ir_insn *ir_set_results(struct ir_function *fn, struct ir_insn *insn,
			       const struct ir_operand *def, uint32_t defs);
void ir_rewrite_n(struct ir_function *fn, struct ir_insn *insn, enum ir_op op,
		  const struct ir_operand *src, uint32_t srcs);
/* Gives an instruction another operation and other sources. */
#define ir_rewrite(fn, insn, op, ...) ir_rewrite_n(fn, insn, op, IR_LIST(__VA_ARGS__))

/* The target must have no phis. */
void ir_link(struct ir_function *fn, struct ir_block *from, unsigned int edge, struct ir_block *to);
void ir_unlink(struct ir_block *from, unsigned int edge);
void ir_unlink_all(struct ir_block *from);
void ir_redirect(struct ir_function *fn, struct ir_block *from, unsigned int edge,
		 struct ir_block *to);
/* Gives the edges that leave one block to another, which has none. */
void ir_move_edges(struct ir_block *from, struct ir_block *to);
/* Exchanges a branch's successors, and negates its condition. */
void ir_swap_edges(struct ir_block *block);
/* Which successor of its predecessor at that slot the block is. */
unsigned int ir_edge_of(const struct ir_block *block, uint32_t slot);
struct ir_block *ir_split_edge(struct ir_function *fn, struct ir_block *from, unsigned int edge);
/* Moves what follows the instruction, and the block's edges, to a new block. */
struct ir_block *ir_split_after(struct ir_function *fn, struct ir_insn *insn);
/* Turns a branch into a jump along one of its edges. */
void ir_keep_edge(struct ir_block *block, unsigned int edge);
/* Appends the only successor, if the block is that one's only predecessor. */
bool ir_absorb_successor(struct ir_block *block);

/* Whether it holds nothing but a terminator of this kind. */
static inline bool ir_is_bare(const struct ir_block *block, enum ir_op op)
{
	return block->first && block->first == block->last && block->first->op == op;
}

static inline bool ir_only_ends(const struct ir_block *block)
{
	return ir_is_bare(block, IR_EXIT) || ir_is_bare(block, IR_TRAP);
}

/* Sets each instruction's index, and returns their number. */
uint32_t ir_number(struct ir_function *fn);
void ir_count_uses(struct ir_function *fn);

/* Emits def = src, of def's class. */
void ir_copy(struct ir_builder *b, struct ir_operand def, struct ir_operand src);

/* operands.c */

#define IR_MAX_LITERALS 1024

/* The word at which the pool holds the value, or IR_NO_INDEX if it would grow past `limit`. */
uint32_t ir_find_literal(struct ir_function *fn, uint64_t value, uint32_t words, uint32_t limit);
void ir_trim_load(struct ir_function *fn, struct ir_insn *insn);
void ir_group_results(struct ir_function *fn, struct ir_insn *insn);
void ir_pack_components(struct ir_insn *insn);

/* forward.c: replaces registers by other operands, without use lists */

/* It may read a register that is replaced only later. */
struct ir_early_read {
	struct ir_insn *phi;
	uint32_t reg;
};

typedef IR_VECTOR(struct ir_early_read) ir_early_reads;

struct ir_forwarding {
	struct ir_function *fn;
	struct ir_operand *to;		/* NULL until the first replacement */
	uint32_t count;
	ir_early_reads reads;
};

void ir_forwarding_init(struct ir_forwarding *forwarding, struct ir_function *fn);
void ir_forward(struct ir_forwarding *forwarding, uint32_t reg, struct ir_operand to);
void ir_forward_sources(struct ir_forwarding *forwarding, struct ir_insn *insn);
/* After a walk in dominance order, only phis can be out of date. */
void ir_forward_phis(const struct ir_forwarding *forwarding);

/* copies.c: moves that take effect at once */

struct ir_copier {
	struct ir_function *fn;
	struct ir_copy_state *regs;
	ir_indices targets;
};

void ir_copier_init(struct ir_copier *copier, struct ir_function *fn);
void ir_copier_add(struct ir_copier *copier, uint32_t to, struct ir_operand from);
void ir_copier_emit(struct ir_copier *copier, struct ir_builder *b);

/* ra/liveness.c: for each block, about the most words that are live in it */

uint32_t *ir_block_pressure(struct ir_function *fn);

/* print.c, validate.c */

void ir_print_insn(const struct ir_function *fn, struct ir_text *text, const struct ir_insn *insn);
void ir_print_function(const struct ir_function *fn, struct ir_text *text);
void ir_validate(struct ir_function *fn, const char *pass);

/* The passes, in ir/, opt/ and ra/; pipeline.c has their order. */

void ir_run_pipeline(struct ir_function *fn);
/* Whether the options leave an optional pass on. */
bool ir_pass_is_on(const struct ir_module *module, const char *name);

struct ir_outline {
	uint32_t size;			/* in instructions */
	ir_insns calls;			/* of the module's own functions, in order */
};

/* The outlines are by function, and the order is callees first. Says whether it changed any. */
bool ir_inline(struct ir_module *module, const struct ir_outline *outlines,
	       struct ir_function **order, uint32_t count);

/* Those with a result say whether they changed the code. */
void ir_lower(struct ir_function *fn);
void ir_shape_flow(struct ir_function *fn);
void ir_build_ssa(struct ir_function *fn);
void ir_pack(struct ir_function *fn);
bool ir_fold(struct ir_function *fn);
void ir_remove_dead_code(struct ir_function *fn);
bool ir_share_expressions(struct ir_function *fn);
bool ir_merge_branches(struct ir_function *fn);
bool ir_fold_addresses(struct ir_function *fn);
bool ir_fold_modifiers(struct ir_function *fn);
bool ir_combine(struct ir_function *fn);
bool ir_hoist_invariants(struct ir_function *fn);
void ir_find_divergence(struct ir_function *fn);
bool ir_force_joins(struct ir_function *fn);
void ir_split_wide(struct ir_function *fn);
void ir_vectorise_loads(struct ir_function *fn);
void ir_schedule_loads(struct ir_function *fn);
void ir_find_updates(struct ir_function *fn);
void ir_assign_carries(struct ir_function *fn);
void ir_allocate_registers(struct ir_function *fn);
void ir_tidy_flow(struct ir_function *fn);
void ir_predicate(struct ir_function *fn);
void ir_reconverge(struct ir_function *fn);
void ir_linearise(struct ir_function *fn);

#endif
