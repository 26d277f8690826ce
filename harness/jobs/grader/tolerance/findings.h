/* A solution's worst inputs, as the sweeper finds them in tests and sweeps. */
#pragma once

#include "harness/jobs/grader/run/observe.h"
#include "harness/sweep/sweep.h"

typedef struct {
    Witness witness;
    const Exercise *output; /* that it was found in */
} Finding;

typedef struct {
    Finding worst;      /* the greatest absolute error */
    Finding excess;     /* the most that is left of an error after an rtol; without one, the same */
    bool faulted;       /* a sweep ended in a fault, */
    double fault_input; /* at this input; NaN if that is not known */
} Findings;

/* Adds the results for a tier, and gives their largest error; NaN if there are none. `findings` may
 * be NULL. */
double findings_add_tier(Findings *findings, const Observations *seen, int tier, double rtol);

/* Adds a sweep of the exercise's range, by the request's samples, seed, rtol and progress. A fault
 * at a known input is a finding, not a failure. *coverage, unless NULL, gets what was swept. */
bool findings_add_sweep(Findings *findings, const Rig *rig, const Setup *setup,
                        SweepRequest request, GraderRecord *coverage, GError **error);

/* Runs a solution on the inputs of memory_try_range, and keeps only a fault, as above. */
bool findings_try_memory(Findings *findings, const Observations *seen, SweepRequest request,
                         MemoryCheck *check, GError **error);

double finding_angle(const Finding *finding);

/* The result at a finding's angle, with its absolute error from MPFR. */
double finding_result(const Finding *finding, double *error);

/* By how much an error in the table's entries can grow on its way to a result: 1 for a solution
 * that reads or averages entries, and more for one that extrapolates; 0 without a table. Estimated
 * on the loose tier. */
double table_gain(const Observations *seen);
