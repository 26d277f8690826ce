// For kernels that are compiled once for each Scheme, with fixed flags. WIDTH and PRECISION give
// the type of the results; INPUT_WIDTH, INPUT_PRECISION, INPUT_KIND and GUARDED give the rest.
#pragma once

#include "reference/bits.h"

// harness/compile/join.h launches with the same number.
constexpr int BLOCK = 256;

#define FORMAT (Format{WIDTH, PRECISION, FORMAT_FLOAT})
#define INPUT (Format{INPUT_WIDTH, INPUT_PRECISION, FormatKind(INPUT_KIND)})
