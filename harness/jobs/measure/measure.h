/* The standard measurement of a method, which the report is drawn from. */
#pragma once

#include "harness/results/results.h"
#include "harness/sweep/sweep.h"

/* Results without sweeps, whose environment describes the backend. */
Results *measure_results_new(const Device *device);

/* Copies of those of the methods that are plain tables in constant memory, at a series of sizes. */
GPtrArray *measure_table_series(const GPtrArray *methods);

/* Appends a sweep of SCOPE_TABLE_SIZE over one period, for a method of that series. */
bool measure_table_size(Program *program, const SweepRequest *request, Results *results,
                        GError **error);

/* Appends two sweeps to `results`: one period around zero, and the whole type. The request's range,
 * shard and limits are not used. */
bool measure_method(Program *program, const SweepRequest *request, Results *results,
                    GError **error);
