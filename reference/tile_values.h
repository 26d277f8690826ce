/* The fast reference's values on the host, for inputs in any order. */
#pragma once

#include "reference/reference.h"
#include "reference/vectors.h"

/* Sets values[i] to f(xs[i]), with an absolute error under the reference's bound. An input that is
 * not finite counts as 0. */
void tile_values(VectorLevel level, const Reference *reference, const uint64_t *xs, size_t count,
                 Pair *values);
