/* What `check` found, as JSON. */
#pragma once

#include "harness/jobs/check/diagnosis.h"
#include "harness/results/results.h"

/* Of one output, or of a table over k, for which its worst column stands. */
typedef struct {
    const Assessment *assessment;
    Matches *matches;      /* NULL if matching was not tried */
    const char *unmatched; /* then, why not */
} Finding;

typedef struct {
    GPtrArray *assessments; /* for each output of the dump */
    GArray *findings;       /* of Finding */
    json_t *diagnoses;      /* of them all */
} Check;

/* An array of sentences on how the rows were read. */
json_t *finding_notes(const Finding *finding);

/* The one that stands for all: the first with an undecided bound, or else the least accurate. */
const Assessment *check_lead(const GPtrArray *assessments);

/* A results file with the environment of `results`, the outputs' sweeps, and the members that
 * docs/check.md lists. Call it once: it also writes the diagnoses into the sweeps. */
json_t *check_json(const Check *check, Results *results);
