/* The fast reference's tables for one target, and scoring with them on the host. */
#pragma once

#include "reference/figures.h"
#include "reference/target.h"

#include <float.h>

typedef struct Reference {
    const struct Reference *older; /* the one made before it */
    Target target;
    Scheme scheme;
    Nodes nodes;
    Reduction reductions[]; /* one for each finite exponent field */
} Reference;

/* The tables for a target. They are made from MPFR on first
 * use and last as long as the process. May be called from several threads. */
const Reference *reference_for(Target target);

/* The length of Reference.reductions. */
size_t reference_fields(Format format);

/* The relative error bound of the fast reference for a format. */
double reference_bound(Format format);

/* An interval of reals. */
typedef struct {
    double centre, radius;
} Enclosure;

/* One that holds f(|x|) for every x from `first` to `last`, which are finite and have one sign: f
 * moves by no more than the angle does. The small terms cover the reference's error and underflow.
 */
PORTABLE Enclosure reference_enclose(const Reference *reference, Scheme scheme, uint64_t first,
                                     uint64_t last) {
    const Format format = scheme.input;
    const Reduction *reduction = &reference->reductions[bits_field(format, first)];
    const Estimate f = fast_estimate(scheme, &reference->nodes, reduction, first);
    const double centre = score_scale(f.head + f.tail, reduction->scale);
    const double length = bits_finite_value(format, last) - bits_finite_value(format, first);
    const double angle = fabs(length) * (2 * M_PI / unit_turn(reference->target.unit));
    return (Enclosure){centre, angle + 0x1p-40 * (angle + fabs(centre)) + DBL_MIN};
}

/* Scores y as the result for the finite x by the fast reference alone; the score may be open. */
Score reference_score_fast(const Reference *reference, uint64_t x, uint64_t y);

/* The same, but MPFR scores the point if it is open. */
Score reference_score(const Reference *reference, uint64_t x, uint64_t y);

/* Whether the error of y, in ULPs or absolute, is greater than `bound`. The answer is exact: MPFR
 * gives it wherever the fast reference's bound does not. */
bool reference_exceeds(const Reference *reference, uint64_t x, uint64_t y, double bound,
                       bool in_ulps);
