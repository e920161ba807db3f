/* SPDX-License-Identifier: MIT */
/*
 * The front end works in three steps. ptx_parse() turns the text into symbols
 * and statements and resolves every name. ptx_layout() gives variables their
 * addresses, which needs the whole call graph. ptx_lower() checks each
 * instruction and builds its IR.
 */
#ifndef RELUME_PTX_FRONT_H
#define RELUME_PTX_FRONT_H

#include "image/abi.h"
#include "ir/ir.h"
#include "ptx.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Documentation/ptx.md lists these. */
#define PTX_MAX_NESTING		128		/* of blocks, and of expressions */
#define PTX_MAX_NAME		0x10000
#define PTX_MAX_DIMENSIONS	8
#define PTX_MAX_FUNCTIONS	10000
#define PTX_MAX_PARAMS_SIZE	0x4000		/* of a function that is not a kernel */
#define PTX_MAX_INITIALISED	(128u << 20)
#define PTX_MAX_GLOBALS		(UINT64_C(1) << 40)
#define PTX_MAX_MEMORY		(1u << 30)	/* held by the front end */

#define PTX_MAX_MODIFIERS	8
#define PTX_MAX_LANES		4
#define PTX_CONST_BANKS		11
#define PTX_REGISTER_SLOT	8		/* bytes of local memory, for one lane */
#define PTX_MAX_BLOCK		1024		/* threads */

/* The kind is the first letter of the type's name: b, u, s, f or p. */
struct ptx_type {
	char kind;
	uint8_t bits;
};

#define PTX_TYPE(kind, bits)	((struct ptx_type){ kind, bits })
#define PTX_PRED		PTX_TYPE('p', 1)
#define PTX_B32			PTX_TYPE('b', 32)
#define PTX_U32			PTX_TYPE('u', 32)
#define PTX_S32			PTX_TYPE('s', 32)
#define PTX_F32			PTX_TYPE('f', 32)

enum ptx_space {
	PTX_GENERIC = IR_GENERIC,
	PTX_GLOBAL = IR_GLOBAL,
	PTX_SHARED = IR_SHARED,
	PTX_LOCAL = IR_LOCAL,
	PTX_CONST = IR_CONSTANT,
	PTX_PARAM,
	PTX_REG,
	PTX_TEX,
	PTX_SPACES
};

/* The spaces' names without their dots, then NULL. The generic one's is empty. */
extern const char *const ptx_space_names[PTX_SPACES + 1];

/* An identifier or a dotted word. Each spelling exists once. */
struct ptx_name {
	struct ptx_name *next;
	struct ptx_symbol *symbol;	/* the innermost declaration */
	struct ptx_symbol *range;	/* the innermost of the form name<count> */
	struct ptx_name *stem;		/* without the final number, if it has one */
	const struct ptx_opcode *opcode;
	uint32_t number;
	uint32_t hash, length;
	struct ptx_type type;		/* that a word names; else the kind is 0 */
	char text[];
};

enum ptx_symbol_kind {
	PTX_REGISTER,
	PTX_SPECIAL,
	PTX_VARIABLE,
	PTX_FUNCTION,
	PTX_LABEL,
	PTX_PROTOTYPE,
	PTX_TARGETS,		/* .calltargets or .branchtargets */
	PTX_TEXTURE,
	PTX_SURFACE,
	PTX_SAMPLER,
};

/* An address within an initialiser. */
struct ptx_pointer {
	struct ptx_symbol *symbol;
	uint64_t offset, addend;
	uint8_t size;
	bool generic;
};

struct ptx_symbol {
	struct ptx_name *name;
	struct ptx_scope *scope;
	struct ptx_symbol *shadowed;
	enum ptx_symbol_kind kind;
	enum ptx_space space;
	struct ptx_type type;
	uint8_t lanes, bank;
	bool external, visible;
	bool address_taken;		/* of a label: something refers to it */
	bool kernel_param;
	bool common;			/* a function uses it, so all kernels share its offset */
	uint32_t line, align;
	uint64_t size;			/* in bytes; of a range, its count */
	uint64_t offset;		/* an address, a slot, or a label's number */
	struct ptx_function *owner;	/* where it is declared; NULL for the module */
	struct ptx_function *last_user;
	struct ptx_function *function;	/* of a function or a prototype */
	const struct ptx_special *special;
	struct ptx_contents *contents;	/* an initialiser, or a list of targets */

	IR_VECTOR(struct ptx_function *) kernels;	/* that reach it, if it is common */

	struct ir_operand *values;	/* a register's lanes, or a parameter's words */
	struct ir_operand frame;	/* the address, if it lives in the frame */
	struct ir_symbol *address;
	struct ir_block *block;
	uint32_t elf_index;
};

struct ptx_contents {
	IR_VECTOR(uint8_t) bytes;	/* may end before the variable does */
	IR_VECTOR(struct ptx_pointer *) pointers;
};

enum ptx_operand_kind {
	PTX_SINK,		/* _ */
	PTX_NAMED,		/* symbol + value */
	PTX_SIGNED,
	PTX_UNSIGNED,
	PTX_SINGLE,		/* value holds the bits */
	PTX_DOUBLE,
	PTX_MEMORY,		/* [symbol + value], [value] or symbol[index + constant] */
	PTX_VECTOR,		/* {items} */
	PTX_LIST,		/* (items) */
	PTX_PAIR,		/* item|item */
	PTX_IMAGE,		/* [reference, items] */
};

struct ptx_operand {
	uint8_t kind;			/* enum ptx_operand_kind */
	bool inverted, negated;
	uint32_t count;
	struct ptx_symbol *symbol;
	union {
		const struct ptx_name *selector;	/* PTX_NAMED: .x, .b0 and so on */
		struct ptx_symbol *index;		/* PTX_MEMORY */
		struct ptx_operand *items;
	};
	uint64_t value;
};

/* What .loc and .file say. */
struct ptx_source {
	uint32_t file, line;		/* line 0: not known */
};

struct ptx_file {
	uint32_t number;
	const char *name;
};

/* An instruction; without an opcode, the place of a label or of a .param declaration. */
struct ptx_statement {
	struct ptx_statement *next;
	const struct ptx_opcode *opcode;
	struct ptx_symbol *symbol;	/* the guard, or what is placed */
	struct ptx_operand *operands;
	uint32_t line;
	struct ptx_source source;
	uint8_t operand_count, modifier_count;
	uint8_t bank;
	bool inverted;			/* of the guard */
	const struct ptx_name *modifiers[];
};

struct ptx_symbols {
	struct ptx_symbol **at;
	uint32_t count, capacity;
};

/* What a kernel has a limited amount of, and the functions that it calls share with it. */
enum ptx_resource { PTX_SHARED_BYTES, PTX_TEXTURE_SLOTS, PTX_SURFACE_SLOTS, PTX_RESOURCES };

struct ptx_placement {
	struct ptx_symbol *symbol;
	uint32_t offset;
};

struct ptx_function {
	struct ptx_symbol *symbol;
	struct ptx_symbols params, results;
	struct ptx_symbols uses;	/* each symbol that the body names, once */
	struct ptx_statement *body;
	bool kernel, defined, calls_indirectly;
	uint32_t max_registers, min_blocks;
	uint32_t max_threads[3], required_threads[3];

	/* The layout of a kernel. */
	IR_VECTOR(struct ptx_placement) placements;
	struct ptx_function *visitor;
	uint32_t used[PTX_RESOURCES];
	uint32_t param_size;
	uint32_t dynamic_align;		/* 0 if it uses no dynamic shared memory */
	bool common_dynamic;		/* a function that it reaches does */

	struct ir_function *ir;
};

/* What differs between the families, as far as the front end and the cubin are concerned. */
struct ptx_family {
	const struct ir_target *target;
	unsigned int first_sm, last_sm;
	unsigned int fused_singles_sm, fused_doubles_sm;	/* the first with an exact MAD */
	uint32_t params_size, shared_size, local_size;
	uint32_t shared_params;		/* their address in shared memory; 0: in the launch bank */
	uint8_t user_bank, numbered_banks;	/* of .const, and of .const[n] less n */
	uint8_t query_bank;
	uint32_t query_base;		/* 0: after the parameters */
	bool wide_addresses, float_atomics, single_subnormals;
};

struct ptx_module {
	struct ir_context *ctx;
	const struct ptx_options *options;
	const struct ptx_family *family;
	struct ir_arena statements;	/* with their operands; each goes once it is lowered */
	struct ir_arena locals;		/* labels, registers and tables, until all is lowered */
	enum ptx_status failure;	/* if not PTX_OK, what an IR_INVALID stands for */

	unsigned int version;		/* 10 * major + minor */
	unsigned int sm, address_bits;
	bool has_kernels, has_queries, maps_doubles;

	IR_VECTOR(struct ptx_function *) functions;
	IR_VECTOR(struct ptx_function *) definitions;	/* in the order of their bodies */
	struct ptx_symbols variables;	/* and references; nothing that lives in a frame */

	/* The layout. */
	uint64_t initialised_size, zeroed_size;
	uint32_t bank_sizes[PTX_CONST_BANKS];
	uint32_t local_size;
	uint32_t dynamic_offset;	/* of dynamic shared memory, for functions */
	uint32_t most_used[PTX_RESOURCES];
	uint32_t query_base;

	/* For check_accesses. */
	IR_VECTOR(struct ptx_file) files;
	struct ir_text sites;
	uint32_t site_count;
	uint32_t list_head;		/* the local address where a caller leaves its variables */

	IR_VECTOR(struct ir_function *) routines;	/* the compiler's own functions */
	struct ir_module *ir;
	struct ir_symbol *const_base;	/* the generic address of constant address 0 */
};

struct ptx_lowering;

struct ptx_opcode {
	const char *name;
	void (*lower)(struct ptx_lowering *l);	/* NULL if it needs a later GPU */
	int variant;
};

struct ptx_special {
	const char *name;
	struct ir_operand (*read)(struct ir_builder *b, unsigned int which);
	unsigned int which;
	uint8_t lanes, bits;
	uint8_t count;			/* if not 0, of numbered registers */
};

/* Both end with a NULL name. */
extern const struct ptx_opcode ptx_opcodes[];
extern const struct ptx_special ptx_specials[];

/* NULL if there is no such GPU. */
const struct ptx_family *ptx_find_family(unsigned int sm);

void ptx_parse(struct ptx_module *m, const char *text, size_t size);
void ptx_layout(struct ptx_module *m);
void ptx_lower(struct ptx_module *m);
/* The cubin is in the context's arena. */
void *ptx_write_cubin(struct ptx_module *m, size_t *size);

_Noreturn void ptx_error(struct ptx_module *m, uint32_t line, const char *format, ...)
	IR_PRINTF(3, 4);
_Noreturn void ptx_verror(struct ptx_module *m, uint32_t line, const struct ptx_statement *insn,
			  const char *format, va_list args) IR_PRINTF(4, 0);
/* Called wherever a little text can ask for much memory. */
void ptx_check_memory(struct ptx_module *m, uint32_t line);

/* The bits of a constant as a value of the type; false if it cannot be one. */
bool ptx_constant_bits(const struct ptx_operand *constant, struct ptx_type type, uint64_t *bits);

/* Where the query bank holds the answers to queries about what is bound to a slot. */
static inline uint32_t ptx_query_offset(const struct ptx_module *m, bool surface, uint32_t slot)
{
	return m->query_base + (2 * slot + surface) * sizeof(struct abi_image_query);
}

/* Before PTX ISA 1.4, bodies declared parameters, and instructions left their precision unsaid. */
static inline bool ptx_is_early(const struct ptx_module *m)
{
	return m->version < 14;
}

static inline bool ptx_demotes_doubles(const struct ptx_module *m)
{
	return m->maps_doubles && m->options->sm < m->family->fused_doubles_sm;
}

/* See lower/demote.c. */
static inline bool ptx_doubles_hold_singles(const struct ptx_module *m)
{
	return ptx_demotes_doubles(m) && m->sm < 20;
}

/* The type whose bits a constant takes. */
static inline struct ptx_type ptx_stored_type(const struct ptx_module *m, struct ptx_type type)
{
	return type.kind == 'f' && type.bits == 64 && ptx_doubles_hold_singles(m) ? PTX_F32 : type;
}

static inline bool ptx_is_constant(const struct ptx_operand *operand)
{
	return operand->kind >= PTX_SIGNED && operand->kind <= PTX_DOUBLE;
}

static inline bool ptx_is_reference(const struct ptx_symbol *symbol)
{
	return symbol->kind == PTX_TEXTURE || symbol->kind == PTX_SURFACE;
}

static inline bool ptx_is_dynamic(const struct ptx_symbol *symbol)
{
	return symbol->space == PTX_SHARED && symbol->external && !symbol->size;
}

static inline uint64_t ptx_align(uint64_t value, uint64_t align)
{
	return (value + align - 1) & ~(align - 1);
}

static inline uint64_t ptx_mask(unsigned int bits)
{
	return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

static inline uint64_t ptx_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

#endif
