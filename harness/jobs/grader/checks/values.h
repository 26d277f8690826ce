/* The checks of the kernel's results. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

Mark judge_unwritten(const Observations *seen, Check check);
Mark judge_tier(const Observations *seen, Check check);
Mark judge_other_n(const Observations *seen, Check check);
Mark judge_parallel(const Observations *seen, Check check);
Mark judge_gpu(const Observations *seen, Check check);

/* Whether the runs of both tiers ended, and every result meets its tolerance. */
bool values_hold(const Exercise *exercise, const Observation *const tiers[TIER_COUNT]);

/* An angle with its right result. Evidence has the solution's too, if that is known. */
Evidence evidence_at(const Exercise *output, double angle, const double *result);
