/* Measures a method over a range. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/sweep_record.h"
#include "harness/sweep/plan.h"

typedef struct Sweeper Sweeper;

typedef struct {
    Range range;
    uint64_t samples; /* 0: every value, or 2^32 samples of a range that has more */
    uint64_t seed;
    Shard shard;
    bool mpfr;            /* score every point with MPFR */
    const GArray *inputs; /* uint64_t patterns to add to the hard inputs of samples; may be NULL */
    const GArray *limits; /* Limit values whose first failures are wanted; may be NULL */
    bool stop_at_failure; /* end once the first failure is known, leaving the tally incomplete */
    /* Only the plan's inputs, with no hard or special ones; and the largest first, so that a fault
     * shows at an ordinary angle. Of the tally, only `points`, `nonfinite` and `max_abs` are right.
     */
    bool plain;
    bool hasty;        /* a proof does little more work than its limits need, and less for those */
    double rtol;       /* see SweepRecord */
    Progress progress; /* may be NULL */
} SweepRequest;

#define DEFAULT_SEED 1

/* An empty record with the request's settings. */
SweepRecord *sweep_record_for(const Program *program, const SweepRequest *request);

/* Adds this shard's share of the hard inputs, less those that the plan draws. It may be NULL. */
bool sweep_add_hard_inputs(Sweeper *sweeper, const Plan *plan, Target target,
                           const SweepRequest *request, GError **error);

/* The record's scope is SCOPE_RANGE, and it has the special values. */
SweepRecord *sweep_run(Program *program, const SweepRequest *request, GError **error);

/* Appends a record for each of the methods: the program's own, or that at each of several values of
 * its parameter. */
bool sweep_series(Program *program, const GPtrArray *methods, const SweepRequest *request,
                  GPtrArray *records, GError **error);
