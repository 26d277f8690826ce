/* Finds an exercise's tolerances and hidden tests from its solutions. */
#pragma once

#include "harness/jobs/grader/class.h"
#include "harness/jobs/grader/survey.h"

typedef struct {
    Class *class;       /* the accepted solutions, then the rejected ones */
    Surveyed *surveyed; /* for each; a wrong one's `solution` is its padded twin if it strays */
    GPtrArray *twins;
    Suite *suite;
    GraderRecord *record;
} Derivation;

/* Fails if a solution does not compile, or if none of the accepted ones is sound. Any other wrong
 * verdict shows in the record. */
Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SurveyRequest *request, GError **error);
void derivation_free(Derivation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Derivation, derivation_free)

/* A solution's result at one angle, with its absolute error from MPFR. NaN and infinity if there is
 * no result. */
float derivation_result(const Solution *solution, float angle, double *error);
