#include "harness/compile/ptx/parser.h"

static unsigned add_register(PtxFunction *function, PtxType type) {
    g_array_append_val(function->registers, type);
    return function->registers->len - 1;
}

/* %r<9> is declared under the key "%r<". Its registers come to be when first used, so that a huge
 * range costs nothing. */
static const Symbol *look_up(Parser *parser, PtxFunction *function, const char *name) {
    size_t stem = strlen(name);
    while (stem > 0 && g_ascii_isdigit(name[stem - 1]))
        stem--;
    const uint64_t number = name[stem] ? g_ascii_strtoull(name + stem, NULL, 10) : UINT64_MAX;
    g_autofree char *key = g_strdup_printf("%.*s<", (int)stem, name);
    for (guint i = parser->scopes->len; i-- > 0;) {
        GHashTable *scope = parser->scopes->pdata[i];
        const Symbol *symbol = g_hash_table_lookup(scope, name);
        if (symbol)
            return symbol;
        const Symbol *range = g_hash_table_lookup(scope, key);
        if (range && number < range->index) {
            Symbol *fresh = g_new(Symbol, 1);
            *fresh =
                (Symbol){.kind = SYMBOL_REGISTER, .index = add_register(function, range->type)};
            g_hash_table_insert(scope, g_strdup(name), fresh);
            return fresh;
        }
    }
    return NULL;
}

static void parse_registers(Parser *parser, PtxFunction *function) {
    Lexer *lexer = &parser->lexer;
    const Token directive = lexer_expect_kind(lexer, TOKEN_DIRECTIVE, "a type");
    const PtxType type =
        directive.length ? ptx_type_named(directive.text + 1, directive.length - 1) : PTX_OTHER;
    if (type == PTX_OTHER && lexer->token.kind == TOKEN_DIRECTIVE) /* .v4 .f32 */
        lexer_take(lexer);
    do {
        const char *name = parse_word(parser, "a register's name");
        if (lexer_accept(lexer, "<")) {
            const uint64_t count = lexer_expect_kind(lexer, TOKEN_INTEGER, "a count").bits;
            g_autofree char *key = g_strconcat(name, "<", NULL);
            scope_declare(parser, key, (Symbol){SYMBOL_RANGE, type, count, NULL});
            lexer_expect(lexer, ">");
        } else {
            scope_declare(parser, name,
                          (Symbol){SYMBOL_REGISTER, type, add_register(function, type), NULL});
        }
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ";");
}

/* A number or a name. A label stays a name until its scope ends, as it may come later. */
static PtxOperand parse_atom(Parser *parser, PtxFunction *function) {
    const Token first = parser->lexer.token;
    PtxOperand operand;
    if (parse_number(parser, &operand)) {
        operand.span = parse_span(parser, first);
        return operand;
    }
    operand = (PtxOperand){.kind = OPERAND_NAME, .negated = lexer_accept(&parser->lexer, "!")};
    operand.name = parse_word(parser, "an operand");
    const Symbol *symbol = look_up(parser, function, operand.name);
    if (symbol && symbol->kind != SYMBOL_LABEL) {
        operand.kind = symbol->variable ? OPERAND_VARIABLE : OPERAND_REGISTER;
        operand.index = (unsigned)symbol->index;
        operand.variable = symbol->variable;
    }
    operand.bits = parse_offset(parser);
    operand.span = parse_span(parser, first);
    return operand;
}

static void add_to_list(PtxFunction *function, PtxOperand *list, PtxOperand item) {
    g_array_append_val(function->operands, item);
    list->count++;
}

static PtxOperand parse_unbracketed(Parser *parser, PtxFunction *function) {
    Lexer *lexer = &parser->lexer;
    PtxOperand list = {.kind = OPERAND_LIST, .index = function->operands->len};
    const char *close = lexer_accept(lexer, "{") ? "}" : lexer_accept(lexer, "(") ? ")" : NULL;
    if (close) {
        if (!lexer_at(lexer, close))
            do
                add_to_list(function, &list, parse_atom(parser, function));
            while (lexer_accept(lexer, ","));
        lexer_expect(lexer, close);
    } else {
        const PtxOperand first = parse_atom(parser, function);
        if (!lexer_at(lexer, "|"))
            return first;
        add_to_list(function, &list, first);
    }
    if (lexer_accept(lexer, "|"))
        add_to_list(function, &list, parse_atom(parser, function));
    return list;
}

static PtxOperand parse_operand(Parser *parser, PtxFunction *function) {
    Lexer *lexer = &parser->lexer;
    if (!lexer_accept(lexer, "["))
        return parse_unbracketed(parser, function);
    PtxOperand operand = parse_atom(parser, function);
    while (lexer_accept(lexer, ",")) /* a texture's coordinates stand for the whole */
        operand = parse_unbracketed(parser, function);
    lexer_expect(lexer, "]");
    operand.bracketed = true;
    return operand;
}

static void parse_instruction(Parser *parser, PtxFunction *function, PtxInstruction instruction,
                              Token first) {
    Lexer *lexer = &parser->lexer;
    /* Held back, since the items of lists go into the function's operands first. */
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    if (!lexer_at(lexer, ";"))
        do {
            const PtxOperand operand = parse_operand(parser, function);
            g_array_append_val(operands, operand);
        } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ";");
    instruction.span = parse_span(parser, first);
    instruction.first = function->operands->len;
    instruction.count = operands->len;
    g_array_append_vals(function->operands, operands->data, operands->len);
    g_array_append_val(function->instructions, instruction);
}

static void parse_statement(Parser *parser, PtxFunction *function) {
    Lexer *lexer = &parser->lexer;
    PtxInstruction instruction = {".branchtargets", lexer->token.line, .guard = -1};
    if (lexer_at(lexer, instruction.opcode)) {
        parse_instruction(parser, function, instruction, lexer_take(lexer));
        return;
    }
    if (lexer_accept(lexer, "@")) {
        const PtxOperand guard = parse_atom(parser, function);
        instruction.guard = (int)function->operands->len;
        g_array_append_val(function->operands, guard);
    }
    const Token first = lexer->token;
    instruction.opcode = parse_word(parser, "an instruction");
    if (instruction.guard < 0 && lexer_accept(lexer, ":"))
        scope_declare(parser, instruction.opcode,
                      (Symbol){.kind = SYMBOL_LABEL, .index = function->instructions->len});
    else
        parse_instruction(parser, function, instruction, first);
}

static void resolve_labels(Parser *parser, PtxFunction *function, guint first) {
    GHashTable *scope = parser->scopes->pdata[parser->scopes->len - 1];
    for (guint i = first; i < function->operands->len; i++) {
        PtxOperand *operand = &g_array_index(function->operands, PtxOperand, i);
        const Symbol *symbol =
            operand->kind == OPERAND_NAME ? g_hash_table_lookup(scope, operand->name) : NULL;
        if (symbol && symbol->kind == SYMBOL_LABEL) {
            operand->kind = OPERAND_LABEL;
            operand->index = (unsigned)symbol->index;
        }
    }
}

void parse_body(Parser *parser, PtxFunction *function) {
    Lexer *lexer = &parser->lexer;
    const guint first = function->operands->len;
    lexer_expect(lexer, "{");
    scope_open(parser);
    while (lexer->token.kind != TOKEN_END && !lexer_at(lexer, "}")) {
        if (lexer_at(lexer, "{"))
            parse_body(parser, function);
        else if (lexer_accept(lexer, ".reg"))
            parse_registers(parser, function);
        else if (!lexer_accept(lexer, ";") && !parse_remark(parser) &&
                 !parse_variables(parser, lexer_accept(lexer, ".extern")))
            parse_statement(parser, function);
    }
    lexer_expect(lexer, "}");
    resolve_labels(parser, function, first);
    scope_close(parser);
}
