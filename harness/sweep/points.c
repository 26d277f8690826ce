#include "harness/sweep/points.h"

#include "harness/sweep/limits.h"
#include "reference/exact.h"

void points_score(SweepRecord *record, const Points *points) {
    const Target target = record->tally->target;
    const Reference *reference = reference_for(target);
    const uint64_t *xs = points->xs;
    const uint64_t *ys = points->ys;
    g_autofree Score *own = points->scores ? NULL : g_new(Score, points->count);
    Score *scores = points->scores ? points->scores : own;
#pragma omp parallel for schedule(dynamic, 64) if (points->count > 1024)
    for (size_t i = 0; i < points->count; i++)
        scores[i] = record->mpfr ? exact_score(target, xs[i], ys[i])
                                 : reference_score(reference, xs[i], ys[i]);
    for (size_t i = 0; i < points->count; i++) {
        tally_add_point(record->tally, xs[i], ys[i], scores[i],
                        points->weights ? points->weights[i] : 1);
        limits_add_point(record->limits, reference, xs[i], ys[i], scores[i]);
        if (record->rtol > 0)
            excess_add_point(&record->max_excess, target, record->rtol, xs[i], ys[i], scores[i]);
    }
}
