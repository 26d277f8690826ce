/* A solution's worst inputs, as the sweeper finds them in tests and sweeps. */
#pragma once

#include "harness/jobs/grader/solution.h"
#include "harness/jobs/grader/suite.h"
#include "harness/sweep/sweep.h"

typedef struct {
    Witness worst;     /* the greatest absolute error */
    Witness excess;    /* the most that is left of an error after an rtol; without one, the same */
    bool faulted;      /* a sweep ended in a fault, */
    float fault_input; /* at this input; NaN if that is not known */
} Findings;

/* Adds the results for a tier, and gives their largest error; NaN after a fault. `findings` may be
 * NULL. */
double findings_add_tier(Findings *findings, const Solution *solution, const Tier *tier,
                         double rtol);

/* Adds a sweep of the exercise's range, by the request's samples, seed, rtol and progress. A fault
 * at a known input is a finding, not a failure. *coverage, unless NULL, gets what was swept. */
bool findings_add_sweep(Findings *findings, const Solution *solution, SweepRequest request,
                        GraderRecord *coverage, GError **error);
