/* Guesses what a student did wrong, from numbers alone. Each gives a sentence of advice. */
#pragma once

#include "harness/jobs/grader/exercise/suite.h"

/* From results, of which some miss the tier's tolerance. */
const char *likely_mistake(const Exercise *exercise, const Tier *tier, const double *results);
