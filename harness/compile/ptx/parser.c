#include "harness/compile/ptx/parser.h"

/* No card has this much memory, and sums of such sizes stay far from overflow. */
#define SIZE_LIMIT (UINT64_C(1) << 38)

void scope_open(Parser *parser) {
    if (parser->scopes->len > PTX_NESTING_LIMIT)
        lexer_fail(&parser->lexer, "braces nest more than %d deep", PTX_NESTING_LIMIT);
    g_ptr_array_add(parser->scopes, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free));
}

void scope_close(Parser *parser) {
    g_ptr_array_set_size(parser->scopes, (gint)parser->scopes->len - 1);
}

void scope_declare(Parser *parser, const char *name, Symbol symbol) {
    GHashTable *scope = parser->scopes->pdata[parser->scopes->len - 1];
    const Symbol *earlier = g_hash_table_lookup(scope, name);
    if (earlier && !(earlier->variable && earlier->variable->external))
        lexer_fail(&parser->lexer, "%.60s is declared twice", name);
    g_hash_table_insert(scope, g_strdup(name), g_memdup2(&symbol, sizeof symbol));
}

PtxSpan parse_span(const Parser *parser, Token first) {
    const char *text = parser->module->text;
    if (parser->lexer.error)
        return (PtxSpan){0, 0};
    return (PtxSpan){(int)(first.text - text), (int)(parser->lexer.taken_end - text)};
}

const char *parse_word(Parser *parser, const char *description) {
    const Token word = lexer_expect_kind(&parser->lexer, TOKEN_WORD, description);
    if (word.length > PTX_TOKEN_LIMIT)
        lexer_fail(&parser->lexer, "a name is longer than %d characters", PTX_TOKEN_LIMIT);
    g_autofree char *text = g_strndup(word.text, word.length);
    return g_string_chunk_insert_const(parser->module->names, text);
}

bool parse_number(Parser *parser, PtxOperand *number) {
    Lexer *lexer = &parser->lexer;
    const bool negative = lexer_accept(lexer, "-");
    const uint64_t bits = lexer->token.bits;
    if (lexer->token.kind == TOKEN_INTEGER)
        *number = (PtxOperand){.kind = OPERAND_INTEGER, .bits = negative ? -bits : bits};
    else if (lexer->token.kind == TOKEN_F32)
        *number = (PtxOperand){.kind = OPERAND_F32, .bits = bits ^ (uint64_t)negative << 31};
    else if (lexer->token.kind == TOKEN_F64)
        *number = (PtxOperand){.kind = OPERAND_F64, .bits = bits ^ (uint64_t)negative << 63};
    else {
        if (negative)
            lexer_expected(lexer, "a number");
        return false;
    }
    lexer_take(lexer);
    return true;
}

uint64_t parse_offset(Parser *parser) {
    PtxOperand number = {0};
    if ((lexer_accept(&parser->lexer, "+") || lexer_at(&parser->lexer, "-")) &&
        (!parse_number(parser, &number) || number.kind != OPERAND_INTEGER))
        lexer_expected(&parser->lexer, "an offset");
    return number.bits;
}

/* Takes all up to the `close` that matches an `open` just taken. */
static void skip_nested(Lexer *lexer, const char *open, const char *close) {
    for (size_t depth = 1; depth; lexer_take(lexer)) {
        if (lexer->token.kind == TOKEN_END) {
            lexer_expect(lexer, close);
            return;
        }
        depth += lexer_at(lexer, open);
        depth -= lexer_at(lexer, close);
    }
}

bool parse_remark(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer_at(lexer, ".version") || lexer_at(lexer, ".target") || lexer_at(lexer, ".file") ||
        lexer_at(lexer, ".loc")) {
        const unsigned line = lexer_take(lexer).line;
        while (lexer->token.kind != TOKEN_END && lexer->token.line == line)
            lexer_take(lexer);
    } else if (lexer_at(lexer, ".pragma") || lexer_at(lexer, ".alias") ||
               lexer_at(lexer, ".callprototype") || lexer_at(lexer, ".calltargets")) {
        while (lexer->token.kind != TOKEN_END && !lexer_at(lexer, ";"))
            lexer_take(lexer);
        lexer_expect(lexer, ";");
    } else if (lexer_accept(lexer, ".section")) {
        lexer_take(lexer);
        lexer_expect(lexer, "{");
        skip_nested(lexer, "{", "}");
    } else {
        return false;
    }
    return true;
}

/* An initial value that is an address. Gives the offset. */
static uint64_t parse_pointer(Parser *parser, PtxVariable *variable, PtxType type) {
    Lexer *lexer = &parser->lexer;
    const bool generic = lexer_accept(lexer, "generic") && lexer_accept(lexer, "(");
    const char *name = parse_word(parser, "an initial value");
    if (generic)
        lexer_expect(lexer, ")");
    const Symbol *symbol = g_hash_table_lookup(parser->scopes->pdata[0], name);
    if (symbol && ptx_type_width(type) == 64 && symbol->variable->space <= PTX_CONST &&
        variable->pointers->len < PTX_POINTER_LIMIT) {
        const PtxPointer pointer = {variable->initial->len, symbol->variable};
        g_array_append_val(variable->pointers, pointer);
    } else {
        variable->opaque = true;
    }
    return parse_offset(parser);
}

static void parse_initial(Parser *parser, PtxVariable *variable, PtxType type, int depth) {
    Lexer *lexer = &parser->lexer;
    if (depth < PTX_NESTING_LIMIT && lexer_accept(lexer, "{")) {
        do
            parse_initial(parser, variable, type, depth + 1);
        while (lexer_accept(lexer, ","));
        lexer_expect(lexer, "}");
        variable->opaque |= depth > 0; /* a short row would need padding */
        return;
    }
    PtxOperand number;
    const uint64_t bits =
        GUINT64_TO_LE(parse_number(parser, &number) ? ptx_number_bits(&number, type)
                                                    : parse_pointer(parser, variable, type));
    if (lexer_accept(lexer, "(")) { /* one byte of an address */
        variable->opaque = true;
        skip_nested(lexer, "(", ")");
    }
    g_byte_array_append(variable->initial, (const guint8 *)&bits, ptx_type_width(type) / 8);
}

/* The directives between a state space and a name. */
typedef struct {
    PtxSpace space;
    PtxType type;
    unsigned parts;
    bool external;
} Declaration;

static Declaration parse_declaration(Parser *parser, PtxSpace space, bool external) {
    Lexer *lexer = &parser->lexer;
    Declaration declaration = {space, PTX_OTHER, 1, external};
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        const PtxType type = ptx_type_named(lexer->token.text + 1, lexer->token.length - 1);
        if (type != PTX_OTHER)
            declaration.type = type;
        if (lexer_at(lexer, ".v2") || lexer_at(lexer, ".v4"))
            declaration.parts = (unsigned)(lexer->token.text[2] - '0');
        const bool aligned = lexer_at(lexer, ".align");
        lexer_take(lexer);
        if (aligned)
            lexer_expect_kind(lexer, TOKEN_INTEGER, "an alignment");
        else if (lexer_accept(lexer, "("))
            skip_nested(lexer, "(", ")");
    }
    return declaration;
}

static PtxVariable *parse_variable(Parser *parser, Declaration declaration) {
    Lexer *lexer = &parser->lexer;
    PtxVariable *variable = ptx_add_variable(parser->module);
    variable->name = parse_word(parser, "a variable's name");
    variable->space = declaration.space;
    variable->external = declaration.external;
    variable->size = ptx_type_width(declaration.type) / 8 * declaration.parts;
    variable->opaque = variable->size == 0;
    while (lexer_accept(lexer, "[")) {
        const uint64_t count =
            lexer_at(lexer, "]") ? 0 : lexer_expect_kind(lexer, TOKEN_INTEGER, "a size").bits;
        if (!g_uint64_checked_mul(&variable->size, variable->size, count) ||
            variable->size > SIZE_LIMIT)
            lexer_fail(lexer, "%.60s is too large", variable->name);
        lexer_expect(lexer, "]");
    }
    scope_declare(parser, variable->name, (Symbol){.kind = SYMBOL_VARIABLE, .variable = variable});
    if (variable->space <= PTX_CONST && lexer_accept(lexer, "=")) {
        parse_initial(parser, variable, declaration.type, 0);
        if (variable->size == 0)
            variable->size = variable->initial->len;
        if (variable->initial->len > variable->size)
            lexer_fail(lexer, "%.60s has too many initial values", variable->name);
    }
    return variable;
}

bool parse_variables(Parser *parser, bool external) {
    static const char *const spaces[] = {[PTX_GLOBAL] = ".global",
                                         [PTX_CONST] = ".const",
                                         [PTX_SHARED] = ".shared",
                                         [PTX_LOCAL] = ".local",
                                         [PTX_PARAM] = ".param"};
    for (PtxSpace space = 0; space < G_N_ELEMENTS(spaces); space++) {
        if (!lexer_accept(&parser->lexer, spaces[space]))
            continue;
        const Declaration declaration = parse_declaration(parser, space, external);
        do
            parse_variable(parser, declaration);
        while (lexer_accept(&parser->lexer, ","));
        lexer_expect(&parser->lexer, ";");
        return true;
    }
    return false;
}

static void parse_parameters(Parser *parser, GPtrArray *parameters) {
    Lexer *lexer = &parser->lexer;
    if (!lexer_accept(lexer, "(") || lexer_accept(lexer, ")"))
        return;
    do {
        if (parameters->len == PTX_PARAMETER_LIMIT)
            lexer_fail(lexer, "a function has more than %d parameters", PTX_PARAMETER_LIMIT);
        lexer_expect(lexer, ".param");
        const Declaration declaration = parse_declaration(parser, PTX_PARAM, false);
        g_ptr_array_add(parameters, parse_variable(parser, declaration));
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ")");
}

/* .maxntid 16, 16, 1 bounds the product alone. */
static bool parse_block_bound(Lexer *lexer, PtxFunction *function) {
    if (!lexer_accept(lexer, ".maxntid") && !lexer_accept(lexer, ".reqntid"))
        return false;
    double threads = 1;
    do
        threads *= (double)lexer_expect_kind(lexer, TOKEN_INTEGER, "a count of threads").bits;
    while (lexer_accept(lexer, ","));
    if (threads >= 1 && threads < function->most_threads)
        function->most_threads = (uint32_t)threads;
    return true;
}

static void parse_function(Parser *parser, Token first, bool kernel) {
    Lexer *lexer = &parser->lexer;
    PtxFunction *function = ptx_add_function(parser->module);
    function->kernel = kernel;
    scope_open(parser);
    if (!kernel)
        parse_parameters(parser, function->results);
    function->name = parse_word(parser, "a function's name");
    parse_parameters(parser, function->parameters);
    /* Hints such as .minnctapersm 2. */
    while (lexer->token.kind == TOKEN_DIRECTIVE || lexer->token.kind == TOKEN_INTEGER ||
           lexer_at(lexer, ","))
        if (!parse_remark(parser) && !parse_block_bound(lexer, function))
            lexer_take(lexer);
    if (!lexer_accept(lexer, ";")) {
        function->defined = true;
        if (!g_hash_table_insert(parser->module->definitions, (char *)function->name, function))
            lexer_fail(lexer, "%.60s is defined twice", function->name);
        const Token brace = lexer->token;
        parse_body(parser, function);
        function->body = parse_span(parser, brace);
    }
    function->span = parse_span(parser, first);
    scope_close(parser);
}

static void parse_item(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const Token first = lexer->token;
    const GPtrArray *variables = parser->module->variables;
    const guint known = variables->len;
    if (parse_remark(parser))
        return;
    const bool external = lexer_accept(lexer, ".extern");
    while (lexer_accept(lexer, ".visible") || lexer_accept(lexer, ".weak") ||
           lexer_accept(lexer, ".common"))
        ;
    if (lexer_accept(lexer, ".address_size")) {
        lexer_expect(lexer, "64");
        parser->module->header.end = parse_span(parser, first).end;
    } else if (lexer_accept(lexer, ".entry")) {
        parse_function(parser, first, true);
    } else if (lexer_accept(lexer, ".func")) {
        parse_function(parser, first, false);
    } else if (parse_variables(parser, external)) {
        for (guint i = known; i < variables->len; i++)
            ((PtxVariable *)variables->pdata[i])->span = parse_span(parser, first);
    } else {
        lexer_expected(lexer, "a function or a variable");
    }
}

PtxModule *ptx_parse(const char *text, GError **error) {
    if (strnlen(text, PTX_TEXT_LIMIT + 1) > PTX_TEXT_LIMIT)
        return fail_null(error, ERROR_INPUT, "the PTX is longer than %d MB", PTX_TEXT_LIMIT >> 20);
    g_autoptr(PtxModule) module = ptx_module_new();
    g_autoptr(GPtrArray) scopes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    Parser parser = {.module = module, .scopes = scopes};
    module->text = g_strdup(text);
    module->span.end = (int)strlen(text);
    lexer_start(&parser.lexer, module->text);
    scope_open(&parser);
    while (parser.lexer.token.kind != TOKEN_END)
        parse_item(&parser);
    if (!parser.lexer.error)
        return g_steal_pointer(&module);
    g_propagate_error(error, parser.lexer.error);
    return NULL;
}
