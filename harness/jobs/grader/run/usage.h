/* What the graded kernels' code shows: how they come by their sine. */
#pragma once

#include "harness/jobs/grader/run/solution.h"

typedef struct {
    bool reads_table;
    SourceLine store; /* where a result is written */
    /* The sine of the hardware, and a function of CUDA's library. The text names what was found,
     * and is NULL if nothing was. */
    Remark hardware, library;
    bool library_unknown; /* the code does not compile with -G, which would tell */
} Usage;

/* `kernels` has their symbols. Fails only for the machine's sake. */
bool usage_read(Usage *usage, const Solution *solution, const Nvcc *nvcc, GStrv kernels,
                GError **error);
void usage_clear(Usage *usage);
