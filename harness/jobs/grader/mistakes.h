/* Guesses what a solution did wrong, from its results alone. */
#pragma once

#include "harness/jobs/grader/suite.h"

/* A sentence of advice, for results of which some miss the tier's tolerance. */
const char *likely_mistake(const Exercise *exercise, const Tier *tier, const float *results);
