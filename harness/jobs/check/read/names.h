/* The names of a table's columns, and which of them are the input and the outputs. */
#pragma once

#include "harness/jobs/check/read/split.h"
#include "harness/support/error.h"

/* A string for each column, with a line from each header. It may be short, or NULL. */
typedef GPtrArray Names;

void names_add(Names *names, size_t column, Slice name);
Slice names_at(const Names *names, size_t column);

/* What to call an output: the first line of its name, or else "column 3". */
Excerpt names_title(const Names *names, size_t column);

enum { MOST_OUTPUTS = 16 };

/* The column of the input, and then those of the outputs. */
typedef struct {
    size_t count;
    size_t at[1 + MOST_OUTPUTS];
} Picks;

/* Reads --columns for a table of `count` columns. */
bool names_pick(const Names *names, size_t count, const char *columns, Picks *picks,
                GError **error);

/* The one column that is named as an input, and all that are named as outputs. None if the names
 * do not say as much. */
Picks names_suggest(const Names *names, size_t count);

/* "1 'x', 2 'y'", for a message. */
char *names_list(const Names *names, size_t count);
