/* Scores results one by one, where the inputs follow no plan. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/sweep_record.h"

typedef struct {
    const uint64_t *xs, *ys; /* each x is finite */
    size_t count;
    const double *weights; /* in the RMS error; NULL: 1 each */
    Score *scores;         /* NULL, or room for each point's */
    Program *program;      /* NULL, or one that may excuse some of the errors */
} Points;

/* Adds them to the record's tally, limits and excess. Its `mpfr` picks the reference. */
void points_score(SweepRecord *record, const Points *points);
