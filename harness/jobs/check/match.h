/* Which methods of the catalogue give the results of a dump. */
#pragma once

#include "harness/jobs/check/assess.h"

typedef struct {
    GPtrArray *methods;   /* of the catalogue's Method: those with the same bits on every row */
    GPtrArray *to_digits; /* the others that agree on every row, as far as its digits show */
    GPtrArray *untried;   /* those that this backend cannot run */
    guint candidates;     /* of the dump's type and function */
    guint compiled;       /* those of them that were run */
} Matches;

/* Compiling is slow, so tables, at their default size, and methods of another unit, as --unit
 * converts them, are tried only if no other agrees. Any NaN equals any other. */
Matches *matches_find(const Dump *dump, const Assessment *assessment, const Device *device,
                      Progress progress, GError **error);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)
