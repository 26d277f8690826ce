/* Sweeps as readable text, on stdout. */
#pragma once

#include "harness/cli/command.h"
#include "harness/results/results.h"

/* --details: adds the histogram, the binades and the special values. */
extern const Option OPTION_DETAILS;

/* All about one sweep. */
void print_sweep(const SweepRecord *record, const Environment *environment, bool details);

/* Prints the results as text or JSON and writes the file of -o, as the options ask. Gives the exit
 * status, which is STATUS_FAILED if a sweep broke a bound of the user's. */
int emit_results(const Arguments *arguments, const Results *results, GError **error);
