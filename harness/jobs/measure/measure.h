/* The standard measurement of a list of methods, which the report is drawn from. */
#pragma once

#include "harness/results/results.h"
#include "harness/sweep/sweep.h"

/* Results without sweeps, whose environment describes the backend. */
Results *measure_results_new(const Device *device);

typedef struct {
    const Device *device;
    const GPtrArray *methods;
    /* They are the catalogue, and no choice of the user's: the comparisons are timed too. */
    bool catalogue;
    bool whole_mains; /* the main float32 methods get every float, whatever the request's samples */
    bool table_series; /* also sweep the plain tables at other sizes */
    /* NULL; or for each of TYPES, the range to sweep in place of the usual two. */
    const Range *ranges;
    SweepRequest request;                  /* its progress is told of the whole job */
    const GPtrArray *known;                /* of Results, whose worst inputs join the samples */
    void (*note)(const char *format, ...); /* told of caveats, and of methods that are not timed */
} MeasureJob;

/* Appends the sweeps and, on a GPU, the costs. A shard takes whole sweeps and timings, in runs, so
 * that the shards in order are the single run. */
bool measure_job_run(const MeasureJob *job, Results *results, GError **error);
