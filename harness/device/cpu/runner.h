/* Runs the warps of a block in turn, from barrier to barrier, and does for them what translated
 * code leaves to the host: meetings, and accesses that need care. */
#pragma once

#include "harness/compile/steps/objects.h"
#include "harness/device/cpu/races.h"

typedef struct {
    Pass pass;
    const Routine *routine;
    const GArray *objects;
    Warp *warps[WARP_LIMIT]; /* states, made as they are needed */

    Races *races;        /* of the launch; NULL if no memory is watched */
    bool fenced;         /* as in Code */
    bool has_footprints; /* some of the regions do */

    /* For each thread of the block, its writes to a counted region, but for those that repeat the
     * place of the one before. The caller sets and clears them. */
    struct WriteCount {
        uint64_t last;
        uint32_t count;
    } * writes;
} Runner;

/* It borrows all. The caller sets the rest of the pass. */
Runner *runner_new(const Routine *routine, const GArray *objects, const Region *regions,
                   bool fenced);
void runner_free(Runner *runner);

/* Runs the first `threads` of the block of this number. After a fault, it gives false and the pass
 * has the fault. */
bool runner_run(Runner *runner, uint32_t block, uint32_t threads);
