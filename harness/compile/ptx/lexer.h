/* Splits PTX into tokens. */
#pragma once

#include "harness/support/error.h"

#include <stdint.h>

typedef enum {
    TOKEN_END,       /* also after any error */
    TOKEN_WORD,      /* a name or a whole opcode: %tid.x, ld.param.f32 */
    TOKEN_DIRECTIVE, /* .reg */
    TOKEN_INTEGER,
    TOKEN_F32, /* 0f3F800000 */
    TOKEN_F64, /* 0d3FF0000000000000, 1.0 */
    TOKEN_STRING,
    TOKEN_SIGN, /* one character of punctuation */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; /* not terminated */
    size_t length;
    uint64_t bits; /* of a number */
    unsigned line;
} Token;

/* The first error sticks and ends the tokens, so a parser need only look for it when done. */
typedef struct {
    Token token;           /* the current one */
    const char *taken_end; /* of the one before it */
    const char *rest;
    unsigned line;
    GError *error;
} Lexer;

void lexer_start(Lexer *lexer, const char *text);

/* Gives the current token and moves to the next. */
Token lexer_take(Lexer *lexer);

bool lexer_at(const Lexer *lexer, const char *text);

/* Takes the current token if it is `text`. */
bool lexer_accept(Lexer *lexer, const char *text);

/* These take a token, and fail unless it is the one described. */
void lexer_expect(Lexer *lexer, const char *text);
Token lexer_expect_kind(Lexer *lexer, TokenKind kind, const char *description);

/* Fails with "expected `description`", and says what stands there instead. */
void lexer_expected(Lexer *lexer, const char *description);
void lexer_fail(Lexer *lexer, const char *format, ...) G_GNUC_PRINTF(2, 3);
