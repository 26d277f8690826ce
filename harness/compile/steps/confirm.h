/* Holds the predictions of fuse.h to the machine code that ptxas makes. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/steps/code.h"

/* The ptxas to ask, and what about. */
typedef struct {
    const Nvcc *nvcc; /* NULL: none is asked, and the rules are trusted */
    int arch;
    bool method; /* the module is a method's, and has no kernel yet */
    Doubtful doubtful;
} Assembler;

/* Rewrites the module's code as ptxas does. Where that cannot be confirmed, it follows the rules
 * and sets the code's caveat; or, for fusions, does as `doubtful` says, with no caveat. Fails only
 * if nvcc cannot run. */
bool fuse_and_confirm(Code *code, const PtxModule *module, Assembler assembler, GError **error);
