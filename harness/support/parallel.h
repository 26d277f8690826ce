/* A loop on all cores. */
#pragma once

#include "harness/support/error.h"

/* Told how far some work has come, from 0 to 1. */
typedef void (*Progress)(const char *label, double fraction);

/* A Progress for each in turn of `count` equal parts of some work, which tells `whole` of it all.
 * `whole` may be NULL. It serves this thread until the next call. */
Progress progress_of_parts(Progress whole, size_t count);

typedef struct {
    bool (*task)(size_t index, void *data, GError **error);
    void *data;
    Progress progress; /* may be NULL */
    const char *label;
} Loop;

/* Runs the task for each index below `count`, starting them in order. Of several failures it gives
 * that of the least index, whatever the timing, and starts no task after that one. */
bool parallel_for(size_t count, Loop loop, GError **error);
