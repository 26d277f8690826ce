/* A text file of an exercise or a student, whatever editor saved it. */
#pragma once

#include "harness/support/error.h"

enum { SOURCE_LIMIT = 1 << 20 };

typedef struct {
    char *name; /* for messages */
    char *path; /* NULL for a file that is built into the program */
    char *text; /* UTF-8, without a byte order mark; lines end in \n */
} Source;

/* Fails with ERROR_INPUT for a file of more than `limit` bytes, and for one that is not text. */
Source *source_read(const char *path, size_t limit, GError **error);

Source *source_from_asset(const char *asset);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* A checksum that leaves out blank lines and the spaces around lines. */
char *source_checksum(const Source *source);

/* The comment on the first line, or NULL. */
char *source_summary(const Source *source);
