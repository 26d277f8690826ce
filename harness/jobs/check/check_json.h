/* What `check` found, as JSON. */
#pragma once

#include "harness/jobs/check/diagnosis.h"
#include "harness/results/results.h"
#include "harness/results/series.h"

typedef struct {
    const Dump *dump;
    SweepSeries series;           /* a sweep for each column of outputs */
    const Assessment *assessment; /* of the column with the greatest absolute error */
    const Matches *matches;       /* NULL if matching was not tried */
    const char *unmatched;        /* then, why not */
    json_t *diagnoses;
} Check;

/* An array of sentences on how the rows were read. */
json_t *check_notes(const Check *check);

/* A results file with the environment of `results`, the dump's sweeps, and the members that
 * docs/check.md lists. Call it once: it also writes the diagnoses into the sweep. */
json_t *check_json(const Check *check, Results *results);
