/* Test inputs for another program. */
#pragma once

#include "harness/results/range.h"

/* The inputs that a sweep with these samples would take, and the worst ones on record: distinct
 * uint64_t patterns in ascending order of value. */
GArray *emit_inputs(Target target, Range range, uint64_t samples, uint64_t seed, GError **error);
