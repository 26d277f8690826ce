/* Finds an exercise's tolerances and hidden tests from its solutions. */
#pragma once

#include "harness/jobs/grader/checks/verdict.h"
#include "harness/jobs/grader/tolerance/findings.h"

typedef struct {
    const Source *source;
    Solution *solution;
    Observations *seen; /* on the latest tests */
    Verdict *verdict;
    Findings findings;
    const SolutionRecord *record; /* NULL for a rejected one that these settings make right */
} SweptSolution;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    size_t count;
    SweptSolution *swept; /* the accepted solutions, then the rejected ones */
    Suite *suite;
    GraderRecord *record;
    GPtrArray *remarks; /* strings, for the author */
} Derivation;

/* Of the request, it takes the samples, seed, rtol and progress.
 * Fails if a solution cannot be graded, or if none of the accepted ones is sound. Any other wrong
 * verdict shows in the record. */
Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SweepRequest *request, GError **error);
void derivation_free(Derivation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Derivation, derivation_free)
