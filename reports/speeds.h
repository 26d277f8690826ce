/* Timings, and how they stand against errors. Different cards are never ranked together. */
#pragma once

#include "reports/dataset.h"

/* A method on the chart of accuracy against speed. */
typedef struct {
    const Cost *cost; /* it has an entry */
    const Unit *unit; /* of that entry's angles */
    double rate;      /* bound by arithmetic, on random angles */
    double error;     /* the largest absolute one over one period, or over the user's range */
    bool ranked;      /* timed on the dataset's card and swept over one period */
    bool front; /* ranked, and no other such point of its unit is as good in both and better in one
                 */
} Point;

const char *card_name(const ReportRun *run);

double cost_median(const Cost *cost, Bottleneck bound, Pattern pattern);

/* The rate by which methods are ranked, or 0 for NULL. */
double cost_typical(const Cost *cost);

/* The first timing of the catalogue's method or comparison on the dataset's card, or NULL. */
const Cost *cost_named(const Dataset *dataset, const char *name);

/* The entry's first timing on the dataset's card, or else on any, or NULL. */
const Cost *cost_of(const Dataset *dataset, const Entry *entry);

/* A Point for each timed entry that is shortlisted, or that the user timed; fastest first. */
GArray *speed_points(const Dataset *dataset);
