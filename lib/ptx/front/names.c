// SPDX-License-Identifier: MIT
/*
 * Names and scopes. A name points to its innermost declaration, and that to the
 * one it shadows; those of closed scopes are dropped at the next look-up. The
 * members of a range such as %r<1000> come into being when they are first used.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front/parser.h"

#define FIRST_BUCKETS		1024
#define MAX_NUMBER_DIGITS	9
#define MAX_SPELLED_RANGE	4096

static uint32_t hash_text(const char *text, size_t length)
{
	uint32_t hash = 2166136261u;	/* FNV-1a */

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (uint8_t)text[i]) * 16777619u;
	return hash ^ hash >> 16;
}

static void insert(struct parser *p, struct ptx_name *name)
{
	struct ptx_name **bucket = &p->buckets[name->hash & (p->bucket_count - 1)];

	name->next = *bucket;
	*bucket = name;
}

static void grow_table(struct parser *p)
{
	struct ptx_name **old = p->buckets;
	uint32_t old_count = p->bucket_count;

	p->bucket_count = old_count ? 4 * old_count : FIRST_BUCKETS;
	p->buckets = ir_new(&p->m->locals, struct ptx_name *, p->bucket_count);
	for (uint32_t i = 0; i < old_count; i++) {
		for (struct ptx_name *name = old[i], *next; name; name = next) {
			next = name->next;
			insert(p, name);
		}
	}
}

static size_t count_final_digits(const struct ptx_name *name)
{
	size_t count = 0;

	while (count < name->length && strchr("0123456789", name->text[name->length - count - 1]))
		count++;
	return count;
}

static void split_number(struct parser *p, struct ptx_name *name)
{
	size_t digits = count_final_digits(name);
	const char *number = name->text + name->length - digits;

	if (!digits || digits > MAX_NUMBER_DIGITS || (digits > 1 && *number == '0'))
		return;
	name->number = strtoul(number, NULL, 10);
	name->stem = name_intern(p, name->text, name->length - digits);
}

struct ptx_name *name_intern(struct parser *p, const char *text, size_t length)
{
	uint32_t hash = hash_text(text, length);
	struct ptx_name *name;

	for (name = p->buckets[hash & (p->bucket_count - 1)]; name; name = name->next)
		if (name->hash == hash && name->length == length &&
		    !memcmp(name->text, text, length))
			return name;

	if (++p->name_count > p->bucket_count)
		grow_table(p);
	name = ir_alloc(p->arena, 1, sizeof(*name) + length + 1);
	memcpy(name->text, text, length);
	name->length = length;
	name->hash = hash;
	insert(p, name);
	split_number(p, name);
	return name;
}

static struct ptx_name *intern_string(struct parser *p, const char *text)
{
	return name_intern(p, text, strlen(text));
}

static void declare_special(struct parser *p, const struct ptx_special *special)
{
	struct ptx_symbol *symbol = symbol_new(p, intern_string(p, special->name), PTX_SPECIAL);

	symbol->special = special;
	symbol->type = PTX_TYPE('u', special->bits);
	symbol->lanes = special->lanes;
	if (special->count)
		symbol_declare_range(p, symbol, special->count);
	else
		symbol_declare(p, symbol);
}

void names_start(struct parser *p)
{
	static const char *const types[] = {
		".b8", ".b16", ".b32", ".b64", ".u8", ".u16", ".u32", ".u64",
		".s8", ".s16", ".s32", ".s64", ".f16", ".f32", ".f64",
	};

	grow_table(p);
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		struct ptx_name *name = intern_string(p, types[i]);

		name->type = PTX_TYPE(types[i][1], name->number);
	}
	intern_string(p, ".pred")->type = PTX_PRED;
	p->warp_size = intern_string(p, "WARP_SZ");
	p->sink = intern_string(p, "_");
	for (const struct ptx_opcode *opcode = ptx_opcodes; opcode->name; opcode++)
		intern_string(p, opcode->name)->opcode = opcode;

	scope_open(p);
	for (const struct ptx_special *special = ptx_specials; special->name; special++)
		declare_special(p, special);
}

void scope_open(struct parser *p)
{
	struct ptx_scope *scope = ir_new(p->arena, struct ptx_scope, 1);

	scope->parent = p->scope;
	scope->depth = p->scope ? p->scope->depth + 1 : 0;
	scope->first_forward = p->forwards.count;
	if (scope->depth > PTX_MAX_NESTING)
		parse_error(p, "blocks are nested more than %d deep", PTX_MAX_NESTING);
	p->scope = scope;
}

static struct ptx_symbol *innermost(struct ptx_symbol **chain)
{
	while (*chain && (*chain)->scope->closed)
		*chain = (*chain)->shadowed;
	return *chain;
}

static bool resolve_forward(struct parser *p, const struct forward *forward)
{
	struct ptx_symbol *symbol = innermost(&forward->name->symbol);

	if (symbol && symbol->scope == p->scope && symbol->kind == PTX_LABEL) {
		symbol->address_taken = true;
		*forward->symbol = symbol;
		return true;
	}
	if (p->scope->depth > 1)
		return false;
	p->insn = forward->insn;
	p->token.line = forward->line;
	if (symbol)
		parse_error(p, "'%s' is not a label, nor declared before this use",
			    forward->name->text);
	parse_error(p, "'%s' is not declared", forward->name->text);
}

void scope_close(struct parser *p)
{
	uint32_t kept = p->scope->first_forward;

	for (uint32_t i = kept; i < p->forwards.count; i++)
		if (!resolve_forward(p, &p->forwards.at[i]))
			p->forwards.at[kept++] = p->forwards.at[i];
	p->forwards.count = kept;
	p->scope->closed = true;
	p->scope = p->scope->parent;
}

struct ptx_symbol *symbol_new(struct parser *p, struct ptx_name *name, enum ptx_symbol_kind kind)
{
	bool passing = kind == PTX_LABEL || kind == PTX_REGISTER;
	struct ptx_symbol *symbol = ir_new(passing ? &p->m->locals : p->arena,
					   struct ptx_symbol, 1);

	ptx_check_memory(p->m, p->token.line);
	symbol->name = name;
	symbol->kind = kind;
	symbol->lanes = 1;
	symbol->line = p->token.line;
	symbol->owner = p->function;
	return symbol;
}

static void bind(struct parser *p, struct ptx_symbol **chain, struct ptx_symbol *symbol)
{
	symbol->shadowed = innermost(chain);
	symbol->scope = p->scope;
	if (symbol->shadowed && symbol->shadowed->scope == p->scope)
		ptx_error(p->m, symbol->line, "'%s' is already declared on line %u",
			  symbol->name->text, symbol->shadowed->line);
	*chain = symbol;
}

void symbol_declare(struct parser *p, struct ptx_symbol *symbol)
{
	/* This brings a range's member of the same name into being, so that the two clash. */
	symbol_find(p, symbol->name);
	bind(p, &symbol->name->symbol, symbol);
}

static struct ptx_symbol *new_member(struct parser *p, const struct ptx_symbol *pattern,
				     struct ptx_name *name)
{
	struct ptx_symbol *symbol = symbol_new(p, name, pattern->kind);

	*symbol = *pattern;
	symbol->name = name;
	symbol->size = pattern->lanes * pattern->type.bits / 8;
	return symbol;
}

void symbol_declare_range(struct parser *p, struct ptx_symbol *pattern, uint32_t count)
{
	size_t size = pattern->name->length + MAX_NUMBER_DIGITS + 1;
	char *text;

	if (!count_final_digits(pattern->name)) {
		pattern->size = count;
		bind(p, &pattern->name->range, pattern);
		return;
	}

	/* The members of a1<20> cannot be recognised by their stem. */
	if (count > MAX_SPELLED_RANGE)
		parse_error(p, "a range whose name ends in a digit has at most %d members",
			    MAX_SPELLED_RANGE);
	text = ir_alloc(p->arena, size, 1);
	for (uint32_t i = 0; i < count; i++) {
		snprintf(text, size, "%s%u", pattern->name->text, i);
		symbol_declare(p, new_member(p, pattern, intern_string(p, text)));
	}
}

struct ptx_symbol *symbol_find(struct parser *p, struct ptx_name *name)
{
	struct ptx_symbol *symbol = innermost(&name->symbol);
	struct ptx_symbol *range = name->stem ? innermost(&name->stem->range) : NULL;

	while (range && name->number >= range->size)
		range = range->shadowed;
	if (!range || (symbol && symbol->scope->depth >= range->scope->depth))
		return symbol;
	name->symbol = new_member(p, range, name);
	name->symbol->shadowed = symbol;
	return name->symbol;
}

void symbol_use(struct parser *p, struct ptx_symbol *symbol)
{
	if (!p->function || symbol->last_user == p->function)
		return;
	symbol->last_user = p->function;
	ir_push(&p->m->locals, &p->function->uses, symbol);
}

void symbol_refer(struct parser *p, struct ptx_symbol **symbol, bool is_label)
{
	struct forward forward = { .symbol = symbol, .insn = p->insn, .line = p->token.line };

	if (p->token.kind != TOKEN_NAME)
		parse_expected(p, "a name");
	forward.name = p->token.name;
	*symbol = is_label ? NULL : symbol_find(p, forward.name);
	if (*symbol && (*symbol)->kind != PTX_LABEL) {
		symbol_use(p, *symbol);
	} else if (p->function) {
		*symbol = NULL;
		ir_push(&p->m->locals, &p->forwards, forward);
	} else {
		parse_error(p, "'%s' is not declared", forward.name->text);
	}
	lex_next(p);
}
