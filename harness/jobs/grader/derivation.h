/* Finds an exercise's tolerances and hidden tests from its solutions. */
#pragma once

#include "harness/jobs/grader/class.h"
#include "harness/jobs/grader/findings.h"

typedef struct {
    const Solution *solution; /* NULL if it cannot run */
    Solution *twin; /* of a wrong one that reads out of bounds: see solution_padded. It is then
                       `solution` too */
    Findings findings;
} Subject;

typedef struct {
    Class *class;      /* the accepted solutions, then the rejected ones */
    Subject *subjects; /* for each */
    Suite *suite;
    GraderRecord *record;
} Derivation;

/* Of the request, it takes the samples, seed, rtol and progress.
 * Fails if a solution does not compile, or if none of the accepted ones is sound. Any other wrong
 * verdict shows in the record. */
Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SweepRequest *request, GError **error);
void derivation_free(Derivation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Derivation, derivation_free)

/* A solution's result at one angle, with its absolute error from MPFR. NaN and infinity if there is
 * no result. */
float derivation_result(const Solution *solution, float angle, double *error);
