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

/* In an unnamed unit, inputs may lie exactly on a quarter turn, and so be listed with a box that
 * only comes very close to it. */
static bool may_list_others(const Domain *domain, const Box *box) {
    const Run t = box->sides[AXIS_T];
    return domain->target.unit->other && fmin(fabs(offset_at(t.lo)), fabs(offset_at(t.hi))) <
                                             0x1p-64 * unit_turn(domain->target.unit);
}

static bool agrees(const Assessment *found, double y, double least_error) {
    return isinf(found->errors[MEASURE_ABS]) ||
           (y >= found->least && y <= found->greatest && least_error <= found->errors[MEASURE_ABS]);
}

bool evaluator_try(Evaluator *self, const Box *box, const Assessment *found, Evaluation *evaluation,
                   GError **error) {
    const Format input = self->domain->target.input->format;
    const Format format = self->domain->target.type->format;
    const bool whole = box_list(self->lister, box, LISTING_LIMIT, self->inputs);
    const bool checked = found && !may_list_others(self->domain, box);
    const uint64_t *xs = (const uint64_t *)self->inputs->data;
    *evaluation = (Evaluation){self->inputs->len, whole, .first_unbounded = format_infinity(input)};
    if (evaluation->count &&
        !self->program->evaluate(self->program, xs, self->results, evaluation->count, error))
        return false;
    for (guint i = 0; i < evaluation->count; i++) {
        const uint64_t y = self->results[i];
        const double value = bits_value(format, y);
        const Score score = reference_score(self->program->reference, xs[i], y);
        double errors[ERROR_KINDS] = {[ERROR_DISTANCE] = (double)score.distance};
        double margins[ERROR_KINDS];
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            errors[measure] = score_measure(score, measure);
        find_margins(format, y, errors, margins);
        if (checked && !agrees(found, value, errors[MEASURE_ABS] - margins[MEASURE_ABS]))
            return fail(error, ERROR_INPUT, CONTRADICTION,
                        text_printf("at x = %s", number_hex(input, xs[i]).text).text);
        const bool bounded = fabs(value) <= LARGEST_RESULT;
        if (!bounded)
            evaluation->first_unbounded =
                MIN(evaluation->first_unbounded, bits_magnitude(input, xs[i]));
        for (int kind = 0; kind < ERROR_KINDS; kind++) {
            if (errors[kind] >= self->worst[kind].key)
                witness_merge(input, &self->worst[kind], &(Witness){true, xs[i], y, errors[kind]});
            if (bounded)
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
        if (box_fit(self->domain, &part) && !evaluator_try(self, &part, NULL, &unused, error))
            return false;
    }
    return true;
}

bool evaluator_finds_empty(Evaluator *self, const Box *box) {
    return box_list(self->lister, box, LISTING_LIMIT, self->inputs) && self->inputs->len == 0;
}
