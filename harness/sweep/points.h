/* Scores results one by one, where the inputs follow no plan. */
#pragma once

#include "harness/results/sweep_record.h"

enum { PART_ROWS = 1 << 15 };

/* A run of inputs and their results. */
typedef struct {
    size_t count;
    uint64_t xs[PART_ROWS], ys[PART_ROWS];
} Rows;

typedef struct {
    const uint64_t *xs, *ys; /* each x is finite */
    size_t count;
    const double *weights; /* in the RMS error; NULL: 1 each */
    Score *scores;         /* NULL, or room for each point's */
} Points;

/* Adds them to the record's tally, limits and excess. Its `mpfr` picks the reference. */
void points_score(SweepRecord *record, const Points *points);
