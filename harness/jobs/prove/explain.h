/* A proof in words. */
#pragma once

#include "harness/jobs/prove/search.h"

/* Sets the bound's `peak` and `terms`. */
void explain_peak(const Proof *proof, const MethodSteps *steps, Bound *bound);

/* Why the reach ends where it does. */
char *explain_reach(const Proof *proof, const MethodSteps *steps);
