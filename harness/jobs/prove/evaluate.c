#include "harness/jobs/prove/evaluate.h"

#include "harness/jobs/prove/listing.h"
#include "harness/support/numbers.h"

/* A box may have more inputs than its width suggests. */
enum { LISTING_LIMIT = 4 * LISTED_INPUTS, SAMPLED_PARTS = 16 };

struct Evaluator {
    const Domain *domain;
    Program *program;
    Witness *worst;
    Lister *lister;
    GArray *inputs;
    uint64_t results[LISTING_LIMIT];
};

Evaluator *evaluator_new(const Domain *domain, Program *program, Witness worst[ERROR_KINDS]) {
    Evaluator *self = g_new(Evaluator, 1);
    *self = (Evaluator){domain, program, worst, lister_new(domain),
                        .inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    return self;
}

void evaluator_free(Evaluator *self) {
    lister_free(self->lister);
    g_array_unref(self->inputs);
    g_free(self);
}

/* How far a score may be from the truth. The reference is off by at most `bound` |f|, where |f| is
 * at most 2^precision ULPs, and at most |y| plus the error. A distance is exact, until it becomes a
 * double. The second part covers the score's own roundings. */
static void find_margins(Format format, uint64_t y, const double *errors, double *margins) {
    const double bound = reference_bound(format);
    margins[MEASURE_ULP] = bound * (double)(2 * format_min_normal(format));
    margins[MEASURE_ABS] =
        bound * (fabs(bits_value(format, y)) + errors[MEASURE_ABS]) + DBL_TRUE_MIN;
    margins[MEASURE_REL] = bound * (1 + errors[MEASURE_REL]);
    margins[ERROR_DISTANCE] = 0;
    for (int kind = 0; kind < ERROR_KINDS; kind++)
        if (kind != ERROR_DISTANCE || errors[kind] >= 0x1p53)
            margins[kind] += 0x1p-46 * (errors[kind] + margins[kind]);
}

bool evaluator_try(Evaluator *self, const Box *box, double bound, Evaluation *evaluation,
                   GError **error) {
    const Format input = self->domain->target.input->format;
    const Format format = self->domain->target.type->format;
    *evaluation = (Evaluation){box_list(self->lister, box, LISTING_LIMIT, self->inputs),
                               .first_nonfinite = format_infinity(input)};
    const uint64_t *xs = (const uint64_t *)self->inputs->data;
    if (self->inputs->len &&
        !self->program->evaluate(self->program, xs, self->results, self->inputs->len, error))
        return false;
    for (guint i = 0; i < self->inputs->len; i++) {
        const uint64_t y = self->results[i];
        const Score score = reference_score(self->program->reference, xs[i], y);
        double errors[ERROR_KINDS] = {[ERROR_DISTANCE] = (double)score.distance};
        double margins[ERROR_KINDS];
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            errors[measure] = score_measure(score, measure);
        find_margins(format, y, errors, margins);
        if (errors[MEASURE_ABS] > bound + (bits_finite(format, y) ? margins[MEASURE_ABS] : 0))
            return fail(error, ERROR_INPUT, CONTRADICTION, number_hex(input, xs[i]).text);
        if (!bits_finite(format, y))
            evaluation->first_nonfinite =
                MIN(evaluation->first_nonfinite, bits_magnitude(input, xs[i]));
        for (int kind = 0; kind < ERROR_KINDS; kind++) {
            if (errors[kind] >= self->worst[kind].key)
                witness_merge(input, &self->worst[kind], &(Witness){true, xs[i], y, errors[kind]});
            if (bits_finite(format, y))
                evaluation->errors[kind] =
                    fmax(evaluation->errors[kind], errors[kind] + margins[kind]);
        }
    }
    return true;
}

bool evaluator_sample(Evaluator *self, const Box *box, GError **error) {
    const double lo = offset_at(box->sides[AXIS_T].lo);
    const double width = offset_at(box->sides[AXIS_T].hi) - lo;
    const double share =
        fmin(LISTED_INPUTS / box_population(self->domain, box), 1.0 / SAMPLED_PARTS);
    for (int i = 0; i < SAMPLED_PARTS; i++) {
        const double start = lo + width * i / SAMPLED_PARTS;
        Box part = *box;
        part.sides[AXIS_T] = (Run){offset_ordinal(start), offset_ordinal(start + width * share)};
        Evaluation unused;
        if (box_fit(self->domain, &part) && !evaluator_try(self, &part, INFINITY, &unused, error))
            return false;
    }
    return true;
}

bool evaluator_finds_empty(Evaluator *self, const Box *box) {
    return box_list(self->lister, box, LISTING_LIMIT, self->inputs) && self->inputs->len == 0;
}
