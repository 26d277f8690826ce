/* What the parser's two halves share: parser.c reads declarations, and body.c functions' bodies. */
#pragma once

#include "harness/compile/ptx/lexer.h"
#include "harness/compile/ptx/module.h"

typedef struct {
    enum { SYMBOL_VARIABLE, SYMBOL_REGISTER, SYMBOL_RANGE, SYMBOL_LABEL } kind;
    PtxType type;   /* of a register or a range of them */
    uint64_t index; /* of a register or a label's instruction; a range's count */
    const PtxVariable *variable;
} Symbol;

typedef struct {
    Lexer lexer;
    PtxModule *module;
    GPtrArray *scopes; /* innermost last; each maps names to Symbols */
} Parser;

/* From the start of a token to the end of the last one taken. */
PtxSpan parse_span(const Parser *parser, Token first);

/* Takes a word, and gives its text, which lasts as long as the module. */
const char *parse_word(Parser *parser, const char *description);

/* Takes a number with its sign, if one stands here. */
bool parse_number(Parser *parser, PtxOperand *number);

/* Takes any "+4", "+-4" or "-4". */
uint64_t parse_offset(Parser *parser);

/* Takes a declaration of variables, if one starts here. */
bool parse_variables(Parser *parser, bool external);

/* Takes a directive that changes nothing that is computed, if one starts here. */
bool parse_remark(Parser *parser);

/* Takes a function's statements, from its opening brace to the closing one. */
void parse_body(Parser *parser, PtxFunction *function);

void scope_open(Parser *parser);
void scope_close(Parser *parser);
void scope_declare(Parser *parser, const char *name, Symbol symbol);
