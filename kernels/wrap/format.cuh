// For kernels that are compiled once for each type, with fixed flags. WIDTH and PRECISION give it.
#pragma once

#include "reference/bits.h"

// harness/compile/join.h launches with the same number.
constexpr int BLOCK = 256;

#define FORMAT (Format{WIDTH, PRECISION})
