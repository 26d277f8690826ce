/* Which columns of a table are the input and the output. */
#pragma once

#include "harness/jobs/check/dump.h"
#include "harness/jobs/check/split.h"

/* All zero is none. */
typedef struct {
    char *texts[CELL_LIMIT]; /* for each column, a line from each header */
    bool any;
} Names;

void names_add(Names *names, size_t column, Slice name);
Meaning names_meaning(const Names *names, size_t column);
void names_clear(Names *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)

/* Reads --columns for a table of `count` columns. */
bool columns_pick(const char *columns, size_t count, const Names *names,
                  size_t picked[COLUMN_COUNT], GError **error);

/* Sentences that ask for --columns. They suggest a pair only if the names leave no other. `commas`
 * part the columns. */
char *columns_advice(size_t count, const Names *names, bool commas);
