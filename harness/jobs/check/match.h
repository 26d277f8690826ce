/* Which methods of the catalogue give the results of a dump. */
#pragma once

#include "harness/jobs/check/assess.h"

typedef struct {
    GPtrArray *methods;   /* of the catalogue's Method: those with the same bits on every row */
    GPtrArray *to_digits; /* the others that agree on every row, as far as its digits show */
    GPtrArray *untried;   /* those that this backend cannot run */
    guint candidates;     /* of the dump's type and function */
} Matches;

/* Every candidate is compiled. A method of another unit is tried as --unit converts it, and a table
 * at its default size. Any NaN equals any other. */
Matches *matches_find(const Dump *dump, const Assessment *assessment, const Device *device,
                      Progress progress, GError **error);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)
