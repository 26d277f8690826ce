/* The rows of a text are its lines of the commonest shape: as many cells up to the last number, and
 * the same labels. Other text may stand above and below them, unless it looks like a row. */
#pragma once

#include "harness/jobs/check/dump.h"
#include "harness/jobs/check/split.h"

typedef struct {
    Splitter splitter;
    Slice model; /* one of the rows */
    Cells cells; /* the model's */
    guint shape;
    size_t columns; /* a header may name more than the model fills */
    size_t picked[COLUMN_COUNT];
    Meaning meaning; /* the functions and units that the model names */
    Slice head;      /* the text above the first row */
    size_t head_lines;
} Layout;

/* Finds the layout from the first lines, and what the labels say of the dump's function and unit.
 * `columns` is as in DumpOptions. Messages do not name the file. */
bool layout_find(Slice text, const char *columns, Layout *layout, Dump *dump, GError **error);

/* Reads the input and the output, or says why the line is no row. */
bool layout_read(const Layout *layout, Slice line, Number numbers[COLUMN_COUNT], GError **error);

/* Notes that line `number`, which is no row, is skipped. Fails instead, saying what is wrong with
 * it, if it looks like a row or stands `among_rows`. An all-zero layout stands for any. */
bool layout_skip(const Layout *layout, Slice line, size_t number, bool among_rows, Dump *dump,
                 GError **error);
