/* Which columns of a table are the input and the output. */
#pragma once

#include "harness/jobs/check/dump.h"
#include "harness/jobs/check/split.h"

/* A string for each column, with a line from each header; empty if there are none. */
typedef GPtrArray Names;

void names_add(Names *names, size_t column, Slice name);

static inline Slice names_at(const Names *names, size_t column) {
    return slice_of(names && column < names->len ? names->pdata[column] : "");
}

/* Reads --columns for a table of `count` columns. `names` may be NULL. */
bool columns_pick(const char *columns, size_t count, const Names *names,
                  size_t picked[COLUMN_COUNT], GError **error);

/* Sentences that ask for --columns. They suggest a pair only if the names leave no other. The table
 * has so many `rows`, and `commas` part its columns. */
char *columns_advice(size_t count, const Names *names, size_t rows, bool commas);
