/* Finds an exercise's tolerances and hidden tests from its solutions. */
#pragma once

#include "harness/jobs/grader/class.h"
#include "harness/sweep/sweep.h"

typedef struct {
    Witness witness;
    const Exercise *output; /* that it was found in */
} Finding;

/* A solution's worst inputs, as the sweeper finds them in tests and sweeps. */
typedef struct {
    Finding worst;      /* the greatest absolute error */
    Finding excess;     /* the most that is left of an error after an rtol; without one, the same */
    bool faulted;       /* a sweep ended in a fault, */
    double fault_input; /* at this input; NaN if that is not known */
} Findings;

/* Adds the results for a tier, and gives their largest error; NaN after a fault. `findings` may be
 * NULL. */
double findings_add_tier(Findings *findings, const Solution *solution, const Tier *tier,
                         double rtol);

/* Adds a sweep of the exercise's range, by the request's samples, seed, rtol and progress. A fault
 * at a known input is a finding, not a failure. *coverage, unless NULL, gets what was swept. */
bool findings_add_sweep(Findings *findings, const Solution *solution, SweepRequest request,
                        GraderRecord *coverage, GError **error);

/* Runs a solution on the inputs of memory_try_range, and keeps only a fault, as above. */
bool findings_try_memory(Findings *findings, const Solution *solution, SweepRequest request,
                         MemoryCheck *check, GError **error);

typedef struct {
    const Solution *solution; /* NULL if it cannot run; `padded` if there is one */
    Solution *padded;         /* of a wrong one that reads out of bounds: see solution_padded */
    Findings findings;
    const SolutionRecord *record; /* NULL for a rejected one that these settings make right */
} SweptSolution;

typedef struct {
    Class *class;         /* the accepted solutions, then the rejected ones */
    SweptSolution *swept; /* for each */
    Suite *suite;
    GraderRecord *record;
    GPtrArray *remarks; /* strings, for the author */
} Derivation;

/* Of the request, it takes the samples, seed, rtol and progress.
 * Fails if a solution does not compile, or if none of the accepted ones is sound. Any other wrong
 * verdict shows in the record. */
Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SweepRequest *request, GError **error);
void derivation_free(Derivation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Derivation, derivation_free)

/* A solution's result at a finding's angle, with its absolute error from MPFR. NaN and infinity if
 * there is no result. */
double finding_result(const Finding *finding, const Solution *solution, double *error);

double finding_angle(const Finding *finding);
