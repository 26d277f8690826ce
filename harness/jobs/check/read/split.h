/* A line of text as cells, and what the words among them mean. */
#pragma once

#include "harness/data/words.h"

enum { CELL_LIMIT = 1024 };

/* A set of things that words say. Function f is bit f, and unit u is bit FN_COUNT + u. */
typedef unsigned Meaning;
enum {
    MEANS_FUNCTION = (1 << FN_COUNT) - 1,
    MEANS_UNIT = ((1 << UNIT_COUNT) - 1) << FN_COUNT,
    MEANS_INPUT = 1 << (FN_COUNT + UNIT_COUNT),
    MEANS_OUTPUT = MEANS_INPUT << 1,
    MEANS_INDEX = MEANS_INPUT << 2,
    MEANS_REFERENCE = MEANS_INPUT << 3, /* an output that others are held to */
    MEANS_STATISTIC = MEANS_INPUT << 4, /* "y_err" and "gpu_ms" are no outputs */
};

/* Any word of the text may name a function or a unit, but only the first a column's role. */
Meaning text_meaning(Slice text);

/* A separator parts a line into cells; ' ' stands for any run of blanks. Without one, the cells are
 * the line's numbers, and the word before each is its label. */
typedef struct {
    char separator;
    bool decimal_commas; /* a comma before a digit parts nothing */
} Splitter;

typedef struct {
    size_t count;    /* up to the last that is not empty; at most CELL_LIMIT */
    size_t filled;   /* those that are not empty, and any words that label nothing */
    guint bracketed; /* a bit for each number that ")" follows, as spreadsheets mark negatives */
    Slice texts[CELL_LIMIT];
    Slice labels[CELL_LIMIT]; /* only without a separator */
} Cells;

void line_split(Slice line, Splitter splitter, Cells *cells);

/* Whether a number's label is followed by this bracket, as in sin(1) or x[1]. */
static inline bool label_opens(const Cells *cells, size_t index, char bracket) {
    const Slice label = cells->labels[index];
    return label.size && label.start[label.size] == bracket;
}

/* An empty cell where there is none. */
static inline Slice cells_at(const Cells *cells, size_t index) {
    return index < cells->count ? cells->texts[index] : slice_of("");
}
