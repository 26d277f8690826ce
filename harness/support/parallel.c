#include "harness/support/parallel.h"

#include <stdatomic.h>

bool parallel_for(size_t count, Loop loop, GError **error) {
    atomic_size_t first_failed = count;
    size_t done = 0;
    GError *failure = NULL;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t index = 0; index < count; index++) {
        if (index > first_failed)
            continue;
        g_autoptr(GError) own = NULL;
        const bool succeeded = loop.task(index, loop.data, &own);
        if (succeeded && !loop.progress)
            continue;
#pragma omp critical(parallel_for)
        if (succeeded) {
            loop.progress(loop.label, (double)++done / (double)count);
        } else if (index < first_failed) {
            first_failed = index;
            g_clear_error(&failure);
            failure = g_steal_pointer(&own);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return first_failed == count;
}
