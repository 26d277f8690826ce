/* Searches for a method's worst input where there are too many to sweep. */
#pragma once

#include "harness/sweep/sweep.h"

typedef struct {
    /* `samples` is the most points to try, shared among the shards; 0 leaves it to the time.
     * Without a time, the result depends on the seed alone. */
    SweepRequest sweep;
    double seconds;   /* 0 for no limit */
    bool unguided;    /* plain random search, to compare with */
    bool search_only; /* no known input is tried: what it reports, it found */
} HuntRequest;

/* The record's scope is SCOPE_HUNT. The hard inputs and the special values come
 * on top of the search's points. */
SweepRecord *hunt_run(Program *program, const HuntRequest *request, GError **error);
