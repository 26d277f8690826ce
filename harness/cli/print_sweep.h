/* Sweeps as readable text, on stdout. */
#pragma once

#include "harness/cli/command.h"
#include "harness/results/results.h"
#include "harness/results/series.h"

/* --details: adds the histogram, the binades and the special values. */
extern const Option OPTION_DETAILS;

/* "at x = 5, k = 2". */
Text place_text(const SweepRecord *record, uint64_t x);

/* One summary of a sweep, or of a series. */
void print_series(SweepSeries series, const Environment *environment, bool details);

/* Tells of the sweeps' faults at inputs that are not finite, and whether there are any. */
bool print_faults(const GPtrArray *sweeps);

/* Prints the results as text or JSON and writes the file of -o, as the options ask. Gives the exit
 * status, which is STATUS_FAILED if a sweep broke a bound of the user's, or has a fault. */
int emit_figures(const Arguments *arguments, const Results *results, GError **error);

/* The same; and short of a failure, a bound without a verdict is an error. */
int emit_results(const Arguments *arguments, const Results *results, GError **error);

/* A sentence on the memory check of some code, if one applies. */
void print_memory_check(const char *subject, MemoryCheck check);
