/* What the sweeps of one method, over the values of its parameter, say together. A single sweep is
 * a series too. */
#pragma once

#include "harness/results/sweep_record.h"

typedef struct {
    const SweepRecord *const *records; /* at least one; alike but for the parameter's value */
    size_t count;
} SweepSeries;

/* The series that begins with sweeps[start]. */
SweepSeries series_at(const GPtrArray *sweeps, size_t start);

/* The figures of all its points. */
Figures series_total(SweepSeries series);

/* The memory checks of all its sweeps. */
MemoryCheck series_memory(SweepSeries series);

/* These give the first record with the greatest error, of a measure or of a cause. */
const SweepRecord *series_worst(SweepSeries series, Measure measure);
const SweepRecord *series_worst_share(SweepSeries series, Cause cause);

/* The record whose limit number `index` fails at the least magnitude; NULL if none does. */
const SweepRecord *series_first_failure(SweepSeries series, guint index);

/* A sentence on which cause to mend, for a method with an angle. */
const char *series_advice(SweepSeries series);
