/* Which methods of the catalogue give the results of a dump. */
#pragma once

#include "harness/jobs/check/assess.h"

typedef struct {
    GPtrArray *methods;   /* of the catalogue's Method: those with the same bits on every row */
    GPtrArray *to_digits; /* the others that agree on every row, as far as its digits show */
    GPtrArray *untried;   /* those that this backend cannot run */
    guint candidates;     /* of the output's type and function */
    guint compiled;       /* those of them that were run */
} Matches;

/* Why no match of this output could be found, or would mean anything; or NULL. */
const char *matches_why_not(const Assessment *assessment);

/* Compiling is slow, so tables, at their default size, and methods of another unit, as --unit
 * converts them, are tried only if no other agrees. Any NaN equals any other. */
Matches *matches_find(const Assessment *assessment, const Device *device, Progress progress,
                      GError **error);
void matches_free(Matches *matches);
