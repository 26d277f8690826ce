#include "harness/compile/ptx/lexer.h"

#include <errno.h>

void lexer_fail(Lexer *lexer, const char *format, ...) {
    g_autofree char *message = FORMATTED(format);
    if (!lexer->error)
        g_set_error(&lexer->error, SINESCOPE_ERROR, ERROR_INPUT, "line %u of the PTX: %s",
                    lexer->token.line, message);
    lexer->rest = "";
    lexer->token = (Token){.kind = TOKEN_END, .text = "", .line = lexer->line};
}

/* An unclosed comment is left, to be refused as a token. */
static void skip_blanks(Lexer *lexer) {
    for (const char *at = lexer->rest;; lexer->rest = at) {
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (close)
            for (; at < close + 2; at++)
                lexer->line += *at == '\n';
        else if (at[0] == '/' && at[1] == '/')
            at = strchrnul(at, '\n');
        else if (g_ascii_isspace(*at))
            lexer->line += *at++ == '\n';
        else
            return;
    }
}

static bool in_name(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static const char *word_end(const char *at, bool dotted) {
    for (;;)
        if (in_name(*at) || (dotted && *at == '.'))
            at++;
        else if (at[0] == ':' && at[1] == ':')
            at += 2;
        else
            return at;
}

/* Gives the number's end, or NULL if it is malformed. */
static const char *scan_number(Token *token) {
    const char *at = token->text;
    const char prefix = at[0] == '0' ? g_ascii_tolower(at[1]) : '\0';
    const char after_digits = g_ascii_tolower(at[strspn(at, "0123456789")]);
    char *end;
    errno = 0;
    if (prefix == 'f' || prefix == 'd') {
        token->kind = prefix == 'f' ? TOKEN_F32 : TOKEN_F64;
        if (strspn(at + 2, "0123456789abcdefABCDEF") != (prefix == 'f' ? 8 : 16))
            return NULL;
        token->bits = g_ascii_strtoull(at + 2, &end, 16);
    } else if (after_digits == '.' || after_digits == 'e') {
        token->kind = TOKEN_F64;
        const double value = g_ascii_strtod(at, &end);
        memcpy(&token->bits, &value, sizeof value);
        errno = 0; /* a subnormal is no error */
    } else {
        token->kind = TOKEN_INTEGER;
        token->bits =
            prefix == 'b' ? g_ascii_strtoull(at + 2, &end, 2) : g_ascii_strtoull(at, &end, 0);
        end += *end == 'U';
    }
    return errno || in_name(*end) ? NULL : end;
}

static const char *scan_string(const char *at) {
    for (at++; *at && *at != '\n'; at++) {
        if (*at == '"')
            return at + 1;
        at += at[0] == '\\' && at[1];
    }
    return NULL;
}

Token lexer_take(Lexer *lexer) {
    lexer->taken_end = lexer->rest;
    const Token taken = lexer->token;
    skip_blanks(lexer);
    const char *at = lexer->rest;
    const char *end = NULL;
    Token *token = &lexer->token;
    *token = (Token){.kind = TOKEN_END, .text = at, .line = lexer->line};
    if (!*at)
        return taken;
    if (g_ascii_isdigit(*at)) {
        end = scan_number(token);
    } else if (in_name(*at) || *at == '%' || *at == '.') {
        token->kind = *at == '.' ? TOKEN_DIRECTIVE : TOKEN_WORD;
        end = word_end(at + 1, *at != '.');
    } else if (*at == '"') {
        token->kind = TOKEN_STRING;
        end = scan_string(at);
    } else if (strchr("{}[]()<>,;:=+-@!|", *at)) {
        token->kind = TOKEN_SIGN;
        end = at + 1;
    }
    if (end) {
        token->length = (size_t)(end - at);
        lexer->rest = end;
    } else {
        g_autofree char *start = g_strndup(at, MIN(strcspn(at, "\n"), 20));
        g_autofree char *shown = g_strescape(start, NULL);
        lexer_fail(lexer, "cannot read '%s'", shown);
    }
    return taken;
}

void lexer_start(Lexer *lexer, const char *text) {
    *lexer = (Lexer){.rest = text, .line = 1};
    lexer_take(lexer);
}

bool lexer_at(const Lexer *lexer, const char *text) {
    return lexer->token.length == strlen(text) &&
           memcmp(lexer->token.text, text, lexer->token.length) == 0;
}

bool lexer_accept(Lexer *lexer, const char *text) {
    const bool found = lexer_at(lexer, text);
    if (found)
        lexer_take(lexer);
    return found;
}

void lexer_expected(Lexer *lexer, const char *description) {
    g_autofree char *found = g_strndup(lexer->token.text, MIN(lexer->token.length, 40));
    g_autofree char *shown = g_strescape(found, NULL);
    if (lexer->token.kind == TOKEN_END)
        lexer_fail(lexer, "expected %s, but the text ends", description);
    else
        lexer_fail(lexer, "expected %s, not '%s'", description, shown);
}

void lexer_expect(Lexer *lexer, const char *text) {
    if (!lexer_accept(lexer, text))
        lexer_expected(lexer, text_printf("'%s'", text).text);
}

Token lexer_expect_kind(Lexer *lexer, TokenKind kind, const char *description) {
    if (lexer->token.kind != kind)
        lexer_expected(lexer, description);
    return lexer_take(lexer);
}
