/* Test inputs for another program. */
#pragma once

#include "harness/results/range.h"

/* The inputs that a sweep with these samples would take, and the worst ones on record: distinct
 * uint64_t patterns in ascending order of value. */
GArray *emit_inputs(Target target, Range range, uint64_t samples, uint64_t seed, GError **error);

/* The bytes of a file called `name`: an array for .npy, raw little-endian values for .bin or .raw,
 * and otherwise a decimal on each line. NumPy lacks bfloat16, so that is widened to binary32. */
GString *emit_file(const char *name, const Type *type, const GArray *inputs);
