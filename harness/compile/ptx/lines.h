/* From a module with line information back to the source. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/ptx/module.h"

/* The line that the instruction at this offset of the text came from. For code of CUDA's own
 * headers, it is the line that called that. */
SourceLine ptx_source_line(const PtxModule *module, int place);

/* The line of a user's file that an instruction of the module came from, if `lined` is the same
 * code with line information. */
SourceLine ptx_user_line(const PtxModule *module, const PtxInstruction *instruction,
                         const PtxModule *lined);

/* The line on which a function opens. */
SourceLine ptx_first_line(const PtxModule *module, const PtxFunction *function);
