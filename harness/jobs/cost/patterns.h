/* The inputs that methods are timed on. */
#pragma once

#include "harness/results/cost_record.h"

enum { WARP = 32, PATTERN_INPUTS = 1 << 13 };

/* Fills xs[0 .. PATTERN_INPUTS) with bit patterns; each run of 32 is one warp's. Steps are those of
 * the method's table, or whole degrees. */
void pattern_fill(const Method *method, Pattern pattern, uint64_t *xs);
