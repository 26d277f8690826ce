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
    size_t rows;    /* of that shape, among the first lines */
    size_t columns; /* a header may name more than the model fills */
    size_t picked[COLUMN_COUNT];
    Meaning meaning;    /* the functions and units that the model names */
    Slice head, header; /* the text above the first row, and its last line that names columns */
} Layout;

/* Finds the layout from the first lines, and what the labels say of the dump's function and unit.
 * `columns` is as in DumpOptions. */
bool layout_find(Slice text, const char *columns, Layout *layout, Dump *dump, GError **error);

/* Reads the input and the output, or says why the line is no row. */
bool layout_read(const Layout *layout, Slice line, const Format formats[COLUMN_COUNT],
                 Number numbers[COLUMN_COUNT], GError **error);

/* What another line is. A damaged row begins as the rows do, or has an output in a row's place. A
 * line may be a row if it has two numbers, one of which could be a sine or is called a result. */
typedef enum { HEADING, PLAIN_TEXT, MAYBE_ROW, DAMAGED_ROW } Likeness;
Likeness layout_likeness(const Layout *layout, Slice line);
