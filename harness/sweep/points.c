#include "harness/sweep/points.h"

#include "harness/sweep/limits.h"
#include "reference/exact.h"

static void test_limits(GArray *limits, Program *program, const Reference *reference, Witness point,
                        Score score) {
    Score certain = score;
    if (!program || !program->excuse || !program->excuse(program, point.x, point.y, &certain)) {
        limits_add_point(limits, reference, point.x, point.y, score);
        return;
    }
    for (guint i = 0; i < limits->len; i++) {
        Limit *limit = &g_array_index(limits, Limit, i);
        const double f = fabs(bits_value(reference->scheme.result, point.y) - score.error);
        const double greatest_f = f + (fabs(score.error) - fabs(certain.error));
        if (limit_measure(limit->kind, certain) >
            limit->value + (limit->rtol ? limit->rtol * greatest_f : 0))
            witness_merge(reference->target.input->format, &limit->failure, &point);
        else if (!limit->excused)
            limit->excused = limit_broken(limit, reference, point.x, point.y, score);
    }
}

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
        test_limits(record->limits, points->program, reference, (Witness){true, xs[i], ys[i], 0},
                    scores[i]);
        if (record->rtol > 0)
            excess_add_point(&record->max_excess, target, record->rtol, xs[i], ys[i], scores[i]);
    }
}
