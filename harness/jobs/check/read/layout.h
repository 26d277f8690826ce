/* The rows of a text are its lines of the commonest shape: as many cells up to the last number, and
 * the same labels. */
#pragma once

#include "harness/jobs/check/read/dump.h"
#include "harness/jobs/check/read/names.h"

typedef struct {
    Splitter splitter;
    Slice model; /* one of the rows */
    Cells cells; /* the model's */
    guint shape;
    size_t rows;        /* of that shape, among the first lines */
    size_t columns;     /* a header may name more than the model fills */
    Slice head, header; /* the text above the first row, and its last line that names columns */
    Names *names;
    Meaning title; /* of the head's last line of words */
    int places;    /* where rows name a sine or cosine: see tags.h */
    Picks picks;
    size_t reach; /* the columns up to the last that is picked */
} Layout;

/* Finds the layout from the first lines, and picks the columns as the dump's options say. */
Layout *layout_find(Slice text, Dump *dump, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* The function and the unit that a row and the header name for the output of one column. */
Target layout_target(const Layout *layout, Slice row, size_t column);

/* Reads the input and that output, or says why the line is no row. */
bool layout_read(const Layout *layout, Slice line, size_t column,
                 const Format formats[COLUMN_COUNT], Number numbers[COLUMN_COUNT], GError **error);
