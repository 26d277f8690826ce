/* Which methods of the catalogue give the very bits of a dump. */
#pragma once

#include "harness/dumps/assess.h"

typedef struct {
    GPtrArray *methods; /* of the catalogue's Method: those that agree on every row */
    GPtrArray *untried; /* likewise: those that might, but which this backend cannot run */
    guint candidates;   /* of the dump's type and function */
    guint compiled;     /* the others were settled by the recorded run */
} Matches;

/* A method of another unit is tried as --unit converts it, and a table at its default size. Any NaN
 * equals any other. */
Matches *matches_find(const Dump *dump, const Assessment *assessment, const Device *device,
                      Progress progress, GError **error);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)
