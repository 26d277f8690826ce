/* From a module with line information back to a submission's source. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/ptx/module.h"

/* The line that the instruction at this offset of the text came from. For code of CUDA's own
 * headers, it is the line that called that. */
SourceLine ptx_source_line(const PtxModule *module, int place);

/* The line on which a function opens. */
SourceLine ptx_first_line(const PtxModule *module, const PtxFunction *function);
