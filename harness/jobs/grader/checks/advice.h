/* Puts a failure into words for a student: the input, the result, and the likely mistake. */
#pragma once

#include "harness/jobs/grader/exercise/suite.h"
#include "harness/jobs/grader/run/solution.h"
#include "harness/support/numbers.h"

/* "-90 degrees". */
Text advice_angle(const Exercise *exercise, double angle);

/* "sine" or "cosine". */
const char *advice_function(const Exercise *exercise);

/* An angle with its right result. Evidence has the solution's too, if that is known. */
Evidence advice_evidence(const Exercise *exercise, double angle, const double *result);

/* Records a kernel's fault in a run of n angles, under the check that it belongs to. */
void advise_on_fault(const Solution *solution, const KernelRun *run, Verdict *verdict);

/* Records the first result of a launch that was never written, if any. */
void advise_on_unwritten(const Solution *solution, const double *angles, const double *results,
                         int n, Verdict *verdict);

/* Records under `check` a result that misses the tier's tolerance, if any does. `lead` opens the
 * reason's first sentence: "For". */
void advise_on_values(const Exercise *exercise, const Tier *tier, const double *results,
                      Check check, const char *lead, Verdict *verdict);

/* Guesses what a solution did wrong from its results alone, of which some miss the tier's
 * tolerance. Gives a sentence of advice. */
const char *likely_mistake(const Exercise *exercise, const Tier *tier, const double *results);
