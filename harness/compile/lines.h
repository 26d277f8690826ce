/* Finds where in a submission's source a linked program was. */
#pragma once

#include "harness/compile/nvcc.h"

/* `program` is an open file, and `frames` are offsets in it, the innermost first, up to any 0.
 * Gives the first of the submission's own lines, or line 0, also where addr2line cannot be run. */
SourceLine line_of_stack(int program, const uint64_t *frames, size_t count);
