// SPDX-License-Identifier: MIT
/* The top level of a module: its header, and the heads of its functions. */
#include <string.h>

#include "front/parser.h"

#define FIRST_VERSION	10
/* The last that NVIDIA's compilers wrote for Fermi. It adds nothing to 3.2 for these GPUs. */
#define LAST_VERSION	50

static void parse_version(struct parser *p)
{
	const char *text;

	if (!lex_accept_word(p, "version"))
		parse_expected(p, ".version");
	text = p->token.start;
	if (p->token.kind != TOKEN_NUMBER || p->token.number.kind != PTX_DOUBLE)
		parse_expected(p, "a version such as 3.0");
	if (p->next - text == 3 && text[1] == '.')
		p->m->version = 10 * (text[0] - '0') + text[2] - '0';
	if (p->m->version < FIRST_VERSION || p->m->version > LAST_VERSION)
		parse_error(p, "PTX ISA %.*s is not supported; versions %d.%d to %d.%d are",
			    (int)(p->next - text), text, FIRST_VERSION / 10, FIRST_VERSION % 10,
			    LAST_VERSION / 10, LAST_VERSION % 10);
	lex_next(p);
}

static bool is_architecture(const struct ptx_name *name)
{
	return !strncmp(name->text, "sm_", 3) || !strncmp(name->text, "compute_", 8);
}

static void set_architecture(struct parser *p, const struct ptx_name *name)
{
	unsigned int sm = name->number;

	/* What counts is whether the GPU has the features that the code uses. */
	if (!ptx_find_family(sm)) {
		p->m->failure = PTX_WRONG_TARGET;
		parse_error(p, "code for %s cannot run on sm_%u", name->text, p->m->options->sm);
	}
	p->m->sm = ptx_max(p->m->sm, sm);
}

/* None changes the code. */
static bool is_target_option(const struct ptx_name *name)
{
	static const char *const options[] = {
		"texmode_unified", "texmode_independent", "debug",
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (!strcmp(name->text, options[i]))
			return true;
	return false;
}

static void parse_target(struct parser *p)
{
	do {
		bool named = p->token.kind == TOKEN_NAME;

		if (named && is_architecture(p->token.name))
			set_architecture(p, p->token.name);
		else if (named && !strcmp(p->token.name->text, "map_f64_to_f32"))
			p->m->maps_doubles = true;
		else if (!named || !is_target_option(p->token.name))
			parse_expected(p, "a target such as sm_20");
		lex_next(p);
	} while (lex_accept(p, ','));
	if (!p->m->sm)
		parse_error(p, ".target names no architecture");
}

static void parse_header(struct parser *p)
{
	struct ptx_module *m = p->m;

	parse_version(p);
	if (!lex_accept_word(p, "target"))
		parse_expected(p, ".target");
	parse_target(p);

	/* Before .address_size existed, the size was the host's. */
	m->address_bits = m->options->address_bits ? m->options->address_bits : 8 * sizeof(void *);
	if (lex_accept_word(p, "address_size")) {
		m->address_bits = p->token.number.value;
		if (p->token.kind != TOKEN_NUMBER ||
		    (m->address_bits != 32 && m->address_bits != 64))
			parse_expected(p, "32 or 64");
		lex_next(p);
	}
}

static void expect_token(struct parser *p, int kind, const char *what)
{
	if (!lex_accept(p, kind))
		parse_expected(p, what);
}

static uint32_t expect_number(struct parser *p, const char *what)
{
	uint32_t value = p->token.number.value;

	expect_token(p, TOKEN_NUMBER, what);
	return value;
}

/* LLVM writes bytes outside ASCII as three octal digits. */
static const char *expect_string(struct parser *p, const char *what)
{
	const char *from = p->token.start + 1, *end = p->next - 1;
	char *text, *to;

	expect_token(p, TOKEN_STRING, what);
	text = ir_strndup(p->arena, from, end - from);
	for (to = text; from < end; to++) {
		if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7);
			from += 4;
		} else {
			from += *from == '\\' && (from[1] == '\\' || from[1] == '"');
			*to = *from++;
		}
		if ((unsigned char)*to < ' ')
			*to = '?';
	}
	*to = '\0';
	return text;
}

/* A folder may come before the name, and a time and a size after it. */
static void parse_file(struct parser *p)
{
	struct ptx_file file = { .number = expect_number(p, "a file's number") };

	file.name = expect_string(p, "a file's name");
	if (p->token.kind == TOKEN_STRING)
		file.name = expect_string(p, "a file's name");
	while (lex_accept(p, ','))
		expect_number(p, "a number");
	ir_push(p->arena, &p->m->files, file);
}

static void skip_section(struct parser *p)
{
	if (!lex_accept(p, TOKEN_NAME))
		expect_token(p, TOKEN_WORD, "a section's name");
	lex_expect(p, '{');
	while (p->token.kind != '}' && p->token.kind != TOKEN_END)
		lex_next(p);
	lex_expect(p, '}');
}

/* Directives that change no code: debugging information and hints. */
bool parse_annotation(struct parser *p)
{
	if (lex_accept_word(p, "loc")) {
		p->source.file = expect_number(p, "a file, a line and a column");
		p->source.line = expect_number(p, "a file, a line and a column");
		expect_number(p, "a file, a line and a column");
	} else if (lex_accept_word(p, "file")) {
		parse_file(p);
	} else if (lex_accept_word(p, "pragma")) {
		do {
			expect_token(p, TOKEN_STRING, "a string");
		} while (lex_accept(p, ','));
		lex_expect(p, ';');
	} else if (lex_accept_word(p, "section")) {
		skip_section(p);
	} else {
		return false;
	}
	return true;
}

static void parse_block_size(struct parser *p, uint32_t size[3])
{
	for (int i = 0; i < 3; i++) {
		bool given = !i || lex_accept(p, ',');

		size[i] = given ? parse_bounded(p, "a block's extent", 1, UINT16_MAX) : 1;
	}
}

static void parse_tuning(struct parser *p, struct ptx_function *function)
{
	const uint32_t *required = function->required_threads;

	for (;;) {
		if (lex_accept_word(p, "maxnreg"))
			function->max_registers = parse_bounded(p, ".maxnreg", 1, UINT16_MAX);
		else if (lex_accept_word(p, "maxntid"))
			parse_block_size(p, function->max_threads);
		else if (lex_accept_word(p, "reqntid"))
			parse_block_size(p, function->required_threads);
		else if (lex_accept_word(p, "minnctapersm") || lex_accept_word(p, "maxnctapersm"))
			function->min_blocks = parse_bounded(p, "a count of blocks", 0, UINT16_MAX);
		else if (!lex_is_word(p, "pragma") || !parse_annotation(p))
			break;
	}
	if ((uint64_t)required[0] * required[1] * required[2] > PTX_MAX_BLOCK)
		parse_error(p, ".reqntid asks for more than %d threads", PTX_MAX_BLOCK);
}

static bool same_formals(const struct ptx_symbols *a, const struct ptx_symbols *b)
{
	if (a->count != b->count)
		return false;
	for (uint32_t i = 0; i < a->count; i++)
		if (a->at[i]->size != b->at[i]->size)
			return false;
	return true;
}

/* Returns the function that the head declares, which may have been declared before. */
static struct ptx_function *declare_function(struct parser *p, const struct ptx_function *head)
{
	struct ptx_symbol *symbol = symbol_find(p, head->symbol->name);
	struct ptx_function *function;

	if (symbol && symbol->kind == PTX_FUNCTION) {
		function = symbol->function;
		if (function->kernel != head->kernel ||
		    !same_formals(&function->params, &head->params) ||
		    !same_formals(&function->results, &head->results))
			ptx_error(p->m, head->symbol->line, "'%s' is declared otherwise on line %u",
				  symbol->name->text, symbol->line);
		return function;
	}
	if (p->m->functions.count == PTX_MAX_FUNCTIONS)
		parse_error(p, "a module has at most %d functions", PTX_MAX_FUNCTIONS);
	function = ir_new(p->arena, struct ptx_function, 1);
	*function = *head;
	function->symbol->function = function;
	symbol_declare(p, function->symbol);
	ir_push(p->arena, &p->m->functions, function);
	return function;
}

static void declare_formals(struct parser *p, const struct ptx_symbols *formals)
{
	for (uint32_t i = 0; i < formals->count; i++) {
		struct ptx_symbol *symbol = formals->at[i];

		symbol->owner = p->function;
		symbol->kernel_param = p->function->kernel;
		if (symbol->kernel_param && symbol->space != PTX_PARAM)
			ptx_error(p->m, symbol->line, "a kernel's parameters must be .param");
		symbol_declare(p, symbol);
		symbol_use(p, symbol);
	}
}

static void define_function(struct parser *p, struct ptx_function *function,
			    const struct ptx_function *head)
{
	struct ptx_symbol *symbol = function->symbol;

	if (function->defined)
		ptx_error(p->m, head->symbol->line, "'%s' is already defined on line %u",
			  symbol->name->text, symbol->line);
	*function = *head;
	function->symbol = symbol;
	function->defined = true;
	symbol->line = head->symbol->line;
	p->m->has_kernels |= function->kernel;
	ir_push(p->arena, &p->m->definitions, function);

	p->function = function;
	scope_open(p);
	declare_formals(p, &function->results);
	declare_formals(p, &function->params);
	parse_body(p);
	p->function = NULL;
	p->source = (struct ptx_source){};
}

static void parse_function(struct parser *p, bool kernel, enum linkage linkage)
{
	struct ptx_function head = { .kernel = kernel };
	struct ptx_function *function;

	if (!kernel)
		parse_formals(p, &head.results);
	head.symbol = symbol_new(p, NULL, PTX_FUNCTION);
	head.symbol->name = lex_name(p);
	parse_formals(p, &head.params);
	parse_tuning(p, &head);

	function = declare_function(p, &head);
	function->symbol->visible |= linkage == LINK_VISIBLE;
	/* Compilers before CUDA 4.1 leave out the semicolon of a declaration. */
	if (p->token.kind == '{')
		define_function(p, function, &head);
	else if (p->token.kind != TOKEN_WORD)
		lex_expect(p, ';');
}

static enum linkage parse_linkage(struct parser *p)
{
	if (lex_accept_word(p, "extern"))
		return LINK_EXTERN;
	if (lex_accept_word(p, "visible") || lex_accept_word(p, "weak") ||
	    lex_accept_word(p, "common"))
		return LINK_VISIBLE;
	return LINK_NONE;
}

static void parse_directive(struct parser *p)
{
	enum linkage linkage = parse_linkage(p);

	if (lex_accept_word(p, "entry"))
		parse_function(p, true, linkage);
	else if (lex_accept_word(p, "func"))
		parse_function(p, false, linkage);
	else if (!parse_declaration(p, linkage))
		parse_expected(p, "a function or a variable");
}

void ptx_parse(struct ptx_module *m, const char *text, size_t size)
{
	struct parser p = { .m = m, .arena = &m->ctx->arena };

	names_start(&p);
	lex_start(&p, text, size);
	parse_header(&p);
	while (p.token.kind != TOKEN_END) {
		if (lex_accept_word(&p, "target"))
			parse_target(&p);
		else if (!lex_accept(&p, ';') && !parse_annotation(&p))
			parse_directive(&p);
	}
}
