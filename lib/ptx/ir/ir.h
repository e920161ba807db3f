/* SPDX-License-Identifier: MIT */
/*
 * The compiler's intermediate form, as a front end sees it: build functions
 * with the builder, call ir_compile(), read each function's code.
 *
 * A register may be assigned any number of times, and read before it is. It is
 * a predicate, 32 bits or 64 bits wide; the instruction's type says how the
 * bits are read. Arithmetic is 32 or 64 bits wide: narrower types occur only in
 * conversions and memory accesses. Any source may be of any operand kind.
 */
#ifndef RELUME_IR_H
#define RELUME_IR_H

#include "ir/context.h"

enum ir_type {
	IR_U32, IR_S32, IR_U64, IR_S64, IR_F32, IR_F64, IR_PRED,
	IR_U8, IR_S8, IR_U16, IR_S16, IR_F16,
};

/* d and e are results; a, b, c and so on are the sources in order. */
enum ir_op {
	IR_MOV,		/* any type */
	IR_PACK,	/* U64: d = a | b << 32 */
	IR_LOW,		/* U32: the low half of 64 bits */
	IR_HIGH,

	/* Integers and floats. F32 takes IR_FTZ; ADD, MUL and MAD take round and F32 IR_SAT. */
	IR_ADD,		/* S32 takes IR_SAT */
	IR_SUB,		/* as ADD */
	IR_MUL,		/* 32-bit integers take IR_HI, or IR_WIDE for a 64-bit d */
	IR_MAD,		/* as MUL (IR_WIDE: c is 64-bit too); fused; S32 IR_HI takes IR_SAT */
	IR_NEG,		/* a float NaN gives some NaN; use XOR and AND to keep its bits */
	IR_ABS,
	IR_MIN,		/* of a float NaN and a number, the number */
	IR_MAX,
	IR_SETP,	/* predicate d = a cond b */
	IR_SEL,		/* any type: d = c ? a : b */
	IR_CVT,		/* from `from` to `type`; see ir_convert() */
	IR_DIV,		/* floats, correctly rounded; only where the target lacks a fused MAD */
	IR_SQRT,	/* likewise */

	/* 32-bit integers. A carry is a 32-bit 0 or 1; to subtract, add ir_not(b) and 1. */
	IR_ADDC,	/* d = a + b + carry c; e = carry out */
	IR_MADC,	/* d = a * b (or its IR_HI half) + c + the fourth source; e = carry out */
	IR_SAD,		/* d = |a - b| + c */
	IR_BFE,		/* field of a; b = position | length << 8; as PTX's bfe */
	IR_BFI,		/* c with a inserted at field b */
	IR_BREV,
	IR_POPC,
	IR_BFIND,	/* as PTX's; takes IR_SHIFT_AMOUNT */
	IR_PRMT,	/* as PTX's: bytes of a and b picked by c; sub is an ir_permute */

	/* Integers of both widths; the first four also predicates. */
	IR_AND, IR_OR, IR_XOR, IR_NOT,
	IR_SHL,		/* b is a U32; amounts past the width shift everything out */
	IR_SHR,

	IR_SFU,		/* F32: sub is an ir_sfu; denormals are flushed; takes IR_SAT */
	IR_SPECIAL,	/* U32: sub is an ir_special */

	/*
	 * Memory at a + offset in `space`. In the global and generic spaces a is 64
	 * bits wide with IR_WIDE; otherwise it is 32. Vectors have up to 16 bytes
	 * of 32- or 64-bit elements, one operand each.
	 */
	IR_LOAD,	/* results; takes IR_VOLATILE; sub is an ir_cache */
	IR_STORE,	/* of the sources after a; likewise */
	IR_ATOMIC,	/* global only: d (optional) = old; sub is an ir_atomic; CAS: b -> c */
	IR_LOAD_LOCK,	/* shared or generic: d, and predicate e = the lock was taken */
	IR_STORE_UNLOCK,
	IR_PREFETCH,	/* generic, global or local; sub is the cache level, 1 or 2 */
	IR_MEMBAR,	/* sub is an ir_scope */

	IR_BARRIER,	/* sub is an ir_barrier; a: number, b: threads or 0, c: predicate */
	IR_VOTE,	/* sub is an ir_vote; of predicate a */
	IR_EVENT,	/* raises the performance events in the mask `offset` */
	IR_BREAKPOINT,

	/* See struct ir_image. */
	IR_TEX,		/* four results; sub is an ir_fetch */
	IR_SURF_LOAD,	/* results as for LOAD; sources are the coordinates, x in bytes */
	IR_SURF_STORE,	/* the coordinates, then data as for STORE */
	IR_SURF_ADDRESS,/* 64-bit d = address of the element; predicate e = out of bounds */

	/* Arguments and results are any in number; 32 bits wide unless in a 64-bit register. */
	IR_PARAMS,	/* results are the arguments; first in a function that has any */
	IR_CALL,	/* a: an ir_address() or a 32-bit code address; then the arguments */

	/* One of these ends each block. */
	IR_JUMP,
	IR_BRANCH,	/* to succ[0] if a, else to succ[1] */
	IR_RETURN,	/* sources are the results; not in kernels */
	IR_EXIT,
	IR_TRAP,

	/* Made by passes only. */
	IR_PHI,
	IR_SET,		/* as SETP, but d = all ones or 0 */
	IR_SETP_CARRY,	/* SETP (LT or GE) of high words; c is the carry of the low ones */
	IR_SHLADD,	/* d = (a << sub) + b; e = carry out, if present */
	IR_MAD16,	/* d = a * b + c, of halves; sub's bits 0 and 1 pick the high ones */
	IR_MAD24,	/* d = a * b + c, of 24 bits each; IR_HI takes the product's top 32 of 48 */
	IR_TEST,	/* predicate d: any bit is set in a and b, combined as by SETP's sub */
	IR_RANGE,	/* prepares the argument of an SFU sine, cosine or power */
	IR_SYNC_PUSH,	/* names the block at which the active threads meet again */
	IR_SYNC,	/* waits for them */
	IR_CALL_PUSH,	/* pushes the return address of the indirect call that follows */
	IR_OP_COUNT
};

enum ir_flag {
	IR_FTZ = 1 << 0,
	IR_SAT = 1 << 1,
	IR_HI = 1 << 2,
	IR_WIDE = 1 << 3,
	IR_CONTRACT = 1 << 4,		/* floats: MUL and ADD may become the target's MAD */
	IR_INTEGRAL = 1 << 5,		/* CVT within one float type rounds to an integer */
	IR_VOLATILE = 1 << 6,
	IR_SHIFT_AMOUNT = 1 << 7,
	IR_FORMATTED = 1 << 8,		/* SURF_STORE converts 32-bit components; x in elements */

	/* Set by passes only. */
	IR_CARRY_IN = 1 << 9,
	IR_CARRY_OUT = 1 << 10,
	IR_THEN_SYNC = 1 << 11,
	IR_FROM_TOP = 1 << 12,		/* offset counts from the top of the frame */
	IR_UPDATES = 1 << 13,		/* SEL: nothing else reads a, and it was just computed */
	IR_THEN_EXIT = 1 << 14,
	IR_FOR_NEXT = 1 << 15,		/* LOAD: only the next instruction reads the result */
};

enum ir_round { IR_RN, IR_RM, IR_RP, IR_RZ };

/* A set of the outcomes less, equal, greater and unordered. */
enum ir_cond {
	IR_NEVER, IR_LT, IR_EQ, IR_LE, IR_GT, IR_NE, IR_GE, IR_NUM,
	IR_NAN, IR_LTU, IR_EQU, IR_LEU, IR_GTU, IR_NEU, IR_GEU, IR_ALWAYS,
};

enum ir_space { IR_GENERIC, IR_GLOBAL, IR_SHARED, IR_LOCAL, IR_CONSTANT };
/* Stores read these as write-back, global, streaming and write-through. */
enum ir_cache { IR_CACHE_ALL, IR_CACHE_GLOBAL, IR_CACHE_STREAM, IR_CACHE_VOLATILE };
enum ir_scope { IR_SCOPE_BLOCK, IR_SCOPE_DEVICE, IR_SCOPE_SYSTEM };

/* U32: all. S32: ADD, MIN, MAX. U64: ADD, EXCH, CAS. F32: ADD. */
enum ir_atomic {
	IR_ATOMIC_ADD, IR_ATOMIC_MIN, IR_ATOMIC_MAX, IR_ATOMIC_INC, IR_ATOMIC_DEC,
	IR_ATOMIC_AND, IR_ATOMIC_OR, IR_ATOMIC_XOR, IR_ATOMIC_EXCH, IR_ATOMIC_CAS,
};

/* The 64H forms map the high word of an F64 to the high word of the estimate. */
enum ir_sfu { IR_COS, IR_SIN, IR_EX2, IR_LG2, IR_RCP, IR_RSQ, IR_RCP64H, IR_RSQ64H };

enum ir_permute {
	IR_PRMT_INDEX, IR_PRMT_F4E, IR_PRMT_B4E, IR_PRMT_RC8, IR_PRMT_ECL, IR_PRMT_ECR,
	IR_PRMT_RC16,
};

/* POPC has a 32-bit result, AND and OR a predicate, the others none. */
enum ir_barrier { IR_BAR_SYNC, IR_BAR_ARRIVE, IR_BAR_POPC, IR_BAR_AND, IR_BAR_OR };
/* BALLOT has a 32-bit result, the others a predicate. */
enum ir_vote { IR_VOTE_ALL, IR_VOTE_ANY, IR_VOTE_UNIFORM, IR_VOTE_BALLOT };

enum ir_special {
	IR_TID_X, IR_TID_Y, IR_TID_Z, IR_CTAID_X, IR_CTAID_Y, IR_CTAID_Z, IR_GRID_ID,
	IR_LANE_ID, IR_LANEMASK_EQ, IR_LANEMASK_LT, IR_LANEMASK_LE, IR_LANEMASK_GT, IR_LANEMASK_GE,
	IR_SHARED_BASE, IR_LOCAL_BASE,
	IR_PHYS_COUNTS,			/* bits 8 to 14: warps; 20 to 28: multiprocessors */
	/* From here on, two reads may differ. */
	IR_PHYS_ID,			/* bits 8 to 12: warp; 20 to 28: multiprocessor */
	IR_CLOCK_LOW, IR_CLOCK_HIGH,
	IR_COUNTER_0, IR_COUNTER_7 = IR_COUNTER_0 + 7,
};

enum ir_shape { IR_1D, IR_1D_ARRAY, IR_2D, IR_2D_ARRAY, IR_3D, IR_CUBE, IR_CUBE_ARRAY };

/*
 * SAMPLE and GATHER take F32 coordinates, TEXEL integers. The layer of an array
 * comes first, as a U16. LEVEL is SAMPLE with an F32 level after the coordinates.
 */
enum ir_fetch { IR_FETCH_SAMPLE, IR_FETCH_TEXEL, IR_FETCH_GATHER, IR_FETCH_LEVEL };
enum ir_bounds { IR_BOUNDS_ZERO, IR_BOUNDS_CLAMP, IR_BOUNDS_TRAP };

/* A surface's layer is its last coordinate. */
struct ir_image {
	uint8_t slot, sampler;
	uint8_t shape : 4;		/* enum ir_shape */
	uint8_t component : 4;		/* for GATHER */
	uint8_t bounds : 4;		/* enum ir_bounds, for surfaces */
	uint8_t mask : 4;		/* set by passes: the components that are wanted */
};

/* Something whose address the loader supplies. */
struct ir_symbol {
	const char *name;
	struct ir_function *function;	/* if it is defined in this module */
	void *owner;			/* the front end's */

	/* For a target that keeps addresses among a kernel's literals: the latest such place. */
	struct ir_function *user;
	uint32_t literal;
};

enum ir_kind {
	IR_NONE,		/* a result that is not wanted, or a source whose value is free */
	IR_REG,
	IR_IMM,
	IR_BANK,		/* the contents of a constant bank at offset imm */
	IR_FRAME,		/* the 32-bit local address of offset imm in the frame */
	IR_ADDRESS,		/* a symbol's address, or its low word in a 32-bit source */
	IR_ADDRESS_HIGH,
	IR_INDEX,		/* made by passes only: the target's address register `index` */
};

/*
 * A bank that is the start of shared memory, where nothing is stored after the launch. In linear
 * form it is all of shared memory, and `index` is an index register or 0.
 */
#define IR_SHARED_BANK UINT8_MAX

enum ir_modifier { IR_MOD_NEG = 1, IR_MOD_ABS = 2, IR_MOD_NOT = 4 };

/* The size of operands and instructions decides how fast a large function is walked. */
struct ir_operand {
	union {
		uint64_t imm;
		uint32_t reg;
		struct ir_symbol *symbol;
	};
	uint8_t kind;		/* enum ir_kind */
	uint8_t mod;		/* enum ir_modifier */
	uint8_t bank;
	uint8_t group : 4;	/* set by passes: this many words from here on lie side by side */
	uint8_t index : 4;
} __attribute__((packed, aligned(4)));

#define IR_MAX_RESULTS UINT16_MAX

struct ir_insn {
	struct ir_insn *prev, *next;
	struct ir_block *block;
	struct ir_operand *src;
	union {
		struct {
			int32_t offset;
			struct ir_image image;
		};
		struct ir_block *target;	/* of a JUMP, SYNC or SYNC_PUSH */
	};
	uint32_t line;
	uint32_t index;		/* for the running pass */
	uint32_t srcs;
	uint16_t defs;
	uint16_t flags;		/* enum ir_flag */
	uint8_t op, type;
	uint8_t from;		/* enum ir_type */
	uint8_t sub;
	uint8_t round : 4, cond : 4;
	uint8_t space, bank;
	uint8_t guard;		/* set by passes: see ir_guard() */
	struct ir_operand def[];
};

typedef IR_VECTOR(struct ir_block *) ir_blocks;

struct ir_block {
	struct ir_insn *first, *last;
	struct ir_block *succ[2];
	ir_blocks preds;
	uint32_t slot[2];		/* its place among each successor's preds */
	uint32_t index;			/* in the function's blocks */
	uint32_t mark;			/* for the running pass */

	/* Analyses; see flow.h. */
	struct ir_loop *loop;		/* the innermost */
	bool uniform;			/* the active threads all take the same successor */
	bool ordered;			/* the threads for succ[0] must be the ones that jump */
	bool leaving;			/* threads that enter it exit without meeting others */
};

enum ir_class { IR_CLASS_32, IR_CLASS_64, IR_CLASS_PRED };

struct ir_reg {
	struct ir_insn *def;		/* in SSA form */
	uint32_t uses;			/* after ir_count_uses() */
	uint8_t class;			/* enum ir_class */
	uint8_t assigned;		/* the target's register */
	bool pinned;			/* it lives for one instruction: spilling gains nothing */
};

/* A word of the symbol's address goes in a literal, or in an instruction from its bit 26. */
struct ir_reloc {
	uint32_t offset;
	bool high;
	bool call;			/* it is a call's target */
	struct ir_symbol *symbol;
};

typedef IR_VECTOR(struct ir_reloc) ir_relocs;
typedef IR_VECTOR(uint32_t) ir_indices;

struct ir_code {
	uint64_t *words;		/* NULL if nothing needs the function */
	uint32_t size;			/* in bytes */
	ir_relocs relocs;
	ir_indices literals;		/* a kernel's constants, for the target's literal_bank */
	ir_relocs literal_relocs;
	uint32_t frame_size;		/* of this function alone */
	uint32_t local_size;		/* without a stack: all that the kernel needs, instead */
	uint32_t spill_stores, spill_loads;	/* bytes */
	struct ir_text listing;

	/* These cover whatever the function may call within the module. */
	uint32_t registers, barriers;
	uint32_t sync_depth;		/* calls and meeting points on the warp's own stack */
	uint32_t stack_size;		/* counts a recursive function once */
	bool open_stack;		/* recursion, or a call to the outside: it may need more */
};

typedef IR_VECTOR(struct ir_reg) ir_regs;

struct ir_function {
	struct ir_module *module;
	struct ir_symbol *symbol;
	bool kernel;

	/* The front end may set these. */
	bool exported;			/* compile it even if nothing in the module refers to it */
	bool no_inline;
	uint32_t max_registers;		/* 0: the module's */
	uint32_t max_threads, min_blocks;	/* launch bounds, or 0 */

	struct ir_code code;

	/* The rest belongs to the builder and the passes, and is gone after ir_compile(). */
	struct ir_arena heap;
	ir_blocks blocks;
	ir_regs regs;
	struct ir_arena reg_heap;	/* holds regs alone, so that growing leaves nothing behind */
	struct ir_flow *flow;
	uint32_t index;
	uint32_t frame_size, argument_size;
	uint32_t register_limit;
	uint32_t made, kept;		/* instructions in the heap, and those last found in use */
	uint16_t *literal_at;		/* a hash table of places among the literals, plus 1 */
	uint8_t form;			/* enum ir_form */
	bool has_updates;		/* see IR_UPDATES */
};

struct ir_options {
	unsigned int sm;		/* the compute capability, times 10 */
	const char *name;		/* of the source, for the log; may be NULL */
	bool optimise;
	bool validate;			/* check the IR after every pass */
	bool listing;			/* fill in each code's listing */
	uint32_t max_registers;		/* 0: the target's; raised to its minimum */
	const char *skip;		/* the name of an optional pass to leave out */
	const char *dump;		/* log the IR after the pass of this name, or "all" */
};

struct ir_target {
	const char *name;
	uint32_t min_registers, max_registers, predicates;
	uint32_t literal_bank;
	const struct ir_machine *machine;
};

extern const struct ir_target ir_target_nv50, ir_target_nvc0;

typedef IR_VECTOR(struct ir_function *) ir_functions;

struct ir_module {
	struct ir_context *ctx;
	const struct ir_target *target;
	struct ir_options options;
	ir_functions functions;
	uint32_t local_size;		/* set by the front end: bytes at fixed local addresses */

	/* Set by passes: global memory that they read but ignore, so variables may share it. */
	struct ir_symbol *probe;
	uint32_t probe_size;
};

struct ir_module *ir_module_new(struct ir_context *ctx, const struct ir_target *target,
				const struct ir_options *options);
/* The name is not copied. */
struct ir_symbol *ir_symbol_new(struct ir_module *module, const char *name);
struct ir_function *ir_function_new(struct ir_module *module, struct ir_symbol *symbol,
				    bool kernel);

/* Starts an error in the log. */
void ir_log_line(struct ir_context *ctx, const char *name, uint32_t line);
/* Says that the feature needs this compute capability, which the target lacks. */
_Noreturn void ir_refuse(const struct ir_module *module, uint32_t line, unsigned int sm,
			 const char *feature);
/* Refuses it unless the target has that. */
void ir_require(const struct ir_module *module, uint32_t line, unsigned int sm,
		const char *feature);

/* Compiles the kernels, the exported functions and all that they refer to. */
void ir_compile(struct ir_module *module);

/* Operands */

static inline struct ir_operand ir_none(void)
{
	return (struct ir_operand){ .kind = IR_NONE };
}

/* Raw bits; those beyond the source's width are ignored. A predicate is 0 or 1. */
static inline struct ir_operand ir_imm(uint64_t bits)
{
	return (struct ir_operand){ .kind = IR_IMM, .imm = bits };
}

static inline struct ir_operand ir_bank(unsigned int bank, uint32_t offset)
{
	return (struct ir_operand){ .kind = IR_BANK, .bank = bank, .imm = offset };
}

static inline struct ir_operand ir_address(struct ir_symbol *symbol)
{
	return (struct ir_operand){ .kind = IR_ADDRESS, .symbol = symbol };
}

/* Allowed on any predicate source, and on b of ADDC. */
static inline struct ir_operand ir_not(struct ir_operand operand)
{
	operand.mod ^= IR_MOD_NOT;
	return operand;
}

/* A front end may use it on the sources of a float MAD. */
static inline struct ir_operand ir_neg(struct ir_operand operand)
{
	operand.mod ^= IR_MOD_NEG;
	return operand;
}

/* A front end may use it on the sources of a float MIN or MAX. */
static inline struct ir_operand ir_abs(struct ir_operand operand)
{
	operand.mod = IR_MOD_ABS;
	return operand;
}

struct ir_operand ir_f32(float value);
struct ir_operand ir_f64(double value);
struct ir_operand ir_reg_new(struct ir_function *fn, enum ir_type type);

/* Reserves local memory in the frame. The address is valid anywhere in the function. */
struct ir_operand ir_frame_alloc(struct ir_function *fn, uint32_t size, uint32_t align);

/* The builder */

struct ir_builder {
	struct ir_function *fn;
	struct ir_block *block;
	struct ir_insn *before;		/* NULL: append */
	struct ir_insn *last;		/* the latest instruction, for setting its fields */
	uint32_t line;
};

/* Starts at the function's entry. */
void ir_builder_init(struct ir_builder *b, struct ir_function *fn);

/* Emitting after the end of a block starts another, which nothing reaches. */
struct ir_insn *ir_emit_n(struct ir_builder *b, enum ir_op op, enum ir_type type,
			  const struct ir_operand *def, uint32_t defs,
			  const struct ir_operand *src, uint32_t srcs);
/* Emits into a new register, whose width follows from op, type and flags. */
struct ir_operand ir_value_n(struct ir_builder *b, enum ir_op op, enum ir_type type,
			     unsigned int flags, const struct ir_operand *src, uint32_t srcs);

/* IR_LIST() stands for two arguments: an array of operands, and their number. */
#define IR_ARRAY(...) ((const struct ir_operand[]){ __VA_ARGS__ })
#define IR_LENGTH(...) (sizeof(IR_ARRAY(__VA_ARGS__)) / sizeof(struct ir_operand))
#define IR_ARGUMENTS(...) __VA_ARGS__
#define IR_LIST(...) IR_ARGUMENTS(IR_ARRAY(__VA_ARGS__), IR_LENGTH(__VA_ARGS__))

/* ir_emit(b, IR_ADD, IR_U32, d, x, y); sum = ir_value(b, IR_ADD, IR_U32, x, y); */
#define ir_emit(b, op, type, def, ...) ir_emit_n(b, op, type, IR_LIST(def), IR_LIST(__VA_ARGS__))
#define ir_effect(b, op, type, ...) ir_emit_n(b, op, type, NULL, 0, IR_LIST(__VA_ARGS__))
#define ir_value(b, op, type, ...) ir_value_n(b, op, type, 0, IR_LIST(__VA_ARGS__))
#define ir_flagged(b, op, type, flags, ...) ir_value_n(b, op, type, flags, IR_LIST(__VA_ARGS__))

struct ir_operand ir_compare(struct ir_builder *b, enum ir_cond cond, enum ir_type type,
			     struct ir_operand x, struct ir_operand y);

/*
 * Narrow results are extended to 32 bits by their own sign. Between integers,
 * IR_SAT needs both types at most 32 bits wide. Floats go to and from integers
 * of 16 bits and more (from 8 too), saturating; F16 goes to and from F32 only.
 */
struct ir_operand ir_convert(struct ir_builder *b, enum ir_type to, enum ir_type from,
			     enum ir_round round, unsigned int flags, struct ir_operand x);

struct ir_block *ir_block_new(struct ir_function *fn);
/* Continues in a block that is still empty; an unfinished current block falls into it. */
void ir_place(struct ir_builder *b, struct ir_block *block);
void ir_jump(struct ir_builder *b, struct ir_block *to);
/* Continues in a new block where the predicate is false. */
void ir_branch(struct ir_builder *b, struct ir_operand predicate, struct ir_block *to);

/* What follows runs only where the predicate holds, until the returned block is placed. */
struct ir_block *ir_if(struct ir_builder *b, struct ir_operand predicate);

#endif
