/* A file or standard input, whose first bytes can be looked at before it is read. */
#pragma once

#include "harness/support/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    char *name; /* for messages */
    FILE *stream;
    int64_t size; /* -1 unless it is a regular file, read from its start */
    char head[256];
    size_t head_size, head_used;
    GMappedFile *mapped; /* these two hold what input_text gives */
    char *decoded;
} Input;

/* "-" is standard input. An empty file is refused. */
Input *input_open(const char *path, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

bool input_starts_with(const Input *input, const char *magic);

/* Reads the next bytes. *count is less than `size` only at the end. */
bool input_read(Input *input, void *buffer, size_t size, size_t *count, GError **error);

/* Whether it begins as text does: with the byte-order mark of UTF-16, or without a zero byte. */
bool input_is_text(const Input *input);

/* All of the input as UTF-8, without a byte-order mark. It lasts as long as the input. */
bool input_text(Input *input, const char **text, size_t *size, GError **error);

/* Now and then, gives back the memory of the first `size` bytes of text. They stay readable. */
void input_release(const Input *input, size_t size);

/* Copies what is left to a spool, and gives that or -1. Stops soon after `most` bytes. */
int input_spool(Input *input, uint64_t most, uint64_t *size, GError **error);

/* The most bytes of text, and of any spool. */
#define SPOOL_LIMIT ((uint64_t)2 << 30)

/* A spool is a temporary file without a name. Gives the descriptor of an empty one, or -1. */
int spool_open(GError **error);
bool spool_write(int spool, const void *data, size_t size, GError **error);
