/* A file that can be read at any offset. What comes from a pipe is first copied to a spool. */
#pragma once

#include "harness/support/error.h"

#include <stdint.h>

#define STANDARD_INPUT "standard input"

typedef struct {
    char *name; /* for messages */
    int file;
    uint64_t size;
    char head[256]; /* the first bytes, and then zeros */
    size_t head_size;
    GMappedFile *mapped; /* these two hold what input_text gives */
    char *decoded;
} Input;

/* "-" is standard input. An empty file is refused. */
Input *input_open(const char *path, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

bool input_starts_with(const Input *input, const char *magic);

/* Whether it begins as text does: with the byte-order mark of UTF-16, or without a zero byte. */
bool input_is_text(const Input *input);

/* All of the input as UTF-8, without a byte-order mark. It lasts as long as the input. */
bool input_text(Input *input, const char **text, size_t *size, GError **error);

/* The most bytes of text, and of any spool. */
#define SPOOL_LIMIT ((uint64_t)2 << 30)

/* An empty spool, which is a temporary file that only messages have a name for. */
Input *input_spool(const char *name, GError **error);
bool input_append(Input *spool, const char *data, size_t size, GError **error);
