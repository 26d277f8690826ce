/* --shard: which part of a job this process does. */
#pragma once

#include "harness/cli/command.h"
#include "harness/sweep/sweep.h"

extern const Option OPTION_SHARD;

typedef struct {
    Shard shard;   /* the count is 0 without --shard */
    unsigned card; /* for DeviceChoice */
    bool launched; /* by --shard auto, so every shard has the same command line */
} Placement;

bool shard_placement(const Arguments *arguments, Placement *placement, GError **error);
