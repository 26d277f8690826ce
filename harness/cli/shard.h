/* --shard: which part of a job this process does. */
#pragma once

#include "harness/cli/command.h"
#include "harness/results/results.h"
#include "harness/sweep/sweep.h"

extern const Option OPTION_SHARD;

typedef struct {
    Shard shard;   /* the count is 0 without --shard */
    unsigned card; /* for DeviceChoice */
    bool launched; /* by --shard auto, so every shard has the same command line */
} Placement;

bool shard_placement(const Arguments *arguments, Placement *placement, GError **error);

/* Marks results as this request's shard, if it is one, with what `merge` must find alike in all:
 * the command, the request, and the methods down to their compiled code. */
bool shard_mark(Results *results, const char *command, const SweepRequest *request,
                const Device *device, const Method *const *methods, size_t count, GError **error);
