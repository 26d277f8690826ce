/* What a proof established of a method's errors, for every input of a range. */
#pragma once

#include "harness/results/field.h"
#include "harness/results/tally.h"

/* What one cause adds to the bound in ULPs, where that peaks. */
typedef struct {
    char *cause;
    double ulps;
} BoundTerm;

typedef struct {
    Range range; /* the sweep's, or the part of it around its least magnitude */
    union {      /* rounded up; infinite where there is none */
        struct {
            double max_ulp, max_abs, max_rel;
        };
        double maxima[MEASURE_COUNT];
    };
    double max_distance; /* the ULP distance; infinite where there is none */
    /* The first two measures in each binade of x; infinite in one that passes the range's end. A
     * file holds only those of the tally's binades that have points, each with the empty ones that
     * follow it. */
    double *binades[MEASURE_REL];
    bool stopped_early; /* more time might have lowered it */
    GStrv assumes;
    char *peak;    /* the inputs at which max_ulp is reached; may be NULL */
    GArray *terms; /* BoundTerm, the greatest first */
} Bound;

/* With no sentences, no bound on the distance, and zeros for the other figures. */
Bound *bound_new(Format input, Range range);
void bound_free(Bound *bound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bound, bound_free)

/* The bound on a measure over the tally's whole range; infinite if there is none. `bound` may be
 * NULL. */
double bound_over(const Bound *bound, const Tally *tally, Measure measure);
double bound_distance_over(const Bound *bound, const Tally *tally);

json_t *bound_to_json(const Bound *bound, const Tally *tally);

/* NULL where the field is absent. The tally's binades must have been read. */
Bound *bound_from_json(Field field, const Tally *tally);
