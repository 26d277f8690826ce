#include "harness/jobs/check/margin.h"

#include "reference/reference.h"

enum { TYPED_DIGITS = 4, GOOD_ULPS = 2 };

/* How far the value that was printed may lie from the one that was read; 0 if it is pinned.
 */
static double value_margin(Printed printed, Format format, uint64_t bits) {
    const uint64_t magnitude = bits_magnitude(format, bits);
    if (printed.style == PRINTED_IN_FULL || !bits_finite(format, bits) ||
        (printed.style == PRINTED_TO_DIGITS && !magnitude))
        return 0;
    const double gap = printed_gap(format, bits);
    int last = -printed.count;
    if (printed.style == PRINTED_TO_DIGITS)
        last += (int)floor(log10(bits_value(format, magnitude) + gap / 2)) + 1;
    const double step = printed_power(last);
    const double gap_below = printed_gap(format, magnitude - (magnitude > 0));
    return step < gap_below ? 0 : (step + gap) / 2;
}

/* An input that is off by d radians moves f by at most d (|f'| + d). */
static double input_margin(Printed printed, Target target, uint64_t x, double f) {
    const double angle =
        value_margin(printed, target.type->format, x) * (2 * G_PI / unit_turn(target.unit));
    return fmin(angle * fmin(sqrt(fmax(1 - f * f, 0)) + angle + 0x1p-25, 1), 2);
}

/* Inputs that were cut use a random share of their margins, so n of them all use less than s with a
 * chance of s^n. A typed input may still be i * 0.1f, a few ULPs from what its digits say. */
void margin_settle_inputs(Printed printed[COLUMN_COUNT], Target target, const GArray *sample) {
    const Format format = target.type->format;
    Printed *inputs = &printed[COLUMN_X];
    if (inputs->style == PRINTED_IN_FULL || inputs->digits > TYPED_DIGITS)
        return;
    double share = 0;
    double ulps = 0;
    int rows = 0;
    for (guint i = 0; i < sample->len; i++) {
        const Row row = g_array_index(sample, Row, i);
        const Score score = reference_score_fast(reference_for(target), row.x, row.y);
        const double margin =
            input_margin(*inputs, target, row.x, bits_value(format, row.y) - score.error);
        if (!bits_finite(format, row.y) || margin == 0)
            continue;
        share = fmax(share, fabs(score.error) / margin);
        ulps = fmax(ulps, score.ulps);
        rows++;
    }
    if (ulps <= GOOD_ULPS)
        inputs->style = PRINTED_IN_FULL;
    else if (share < 0.25 && pow(share, rows) < 1e-3)
        *inputs = (Printed){PRINTED_TO_DIGITS, printed_full_digits(format) - 2, inputs->digits};
}

double margin_at(const Printed printed[COLUMN_COUNT], Target target, Row row, double f) {
    return input_margin(printed[COLUMN_X], target, row.x, f) +
           value_margin(printed[COLUMN_Y], target.type->format, row.y);
}

bool margin_add(ErrorMargin *margin, const Printed printed[COLUMN_COUNT], Target target, Row row,
                Score *score) {
    const Format format = target.type->format;
    const bool cut = bits_finite(format, row.y) && (printed[COLUMN_X].style != PRINTED_IN_FULL ||
                                                    printed[COLUMN_Y].style != PRINTED_IN_FULL);
    const double f = cut ? fmin(fabs(bits_value(format, row.y) - score->error), 1) : 0;
    const double slack = cut ? margin_at(printed, target, row, f) : 0;
    if (slack > 0) {
        /* The true input may have had a greater f, and with it a greater ULP. */
        const double greatest = fmin(f + input_margin(printed[COLUMN_X], target, row.x, f), 1);
        const double error = fmax(fabs(score->error) - slack, 0);
        const double ulps = error / printed_gap(format, dump_round(format, greatest, NULL));
        margin->rows++;
        margin->abs = fmax(margin->abs, slack);
        margin->ulps = fmax(margin->ulps, slack / printed_gap(format, dump_round(format, f, NULL)));
        /* An error of u ULPs spans at least u / 2 steps, even where they double past a power of
         * two. */
        *score = (Score){error, ulps, (uint64_t)fmin(floor(ulps / 2), 0x1p62), false};
    }
    margin->own_abs = MAX(margin->own_abs, fabs(score->error));
    margin->own_ulps = MAX(margin->own_ulps, score->ulps);
    return slack > 0;
}

void margin_merge(ErrorMargin *into, const ErrorMargin *from) {
    *into = (ErrorMargin){into->rows + from->rows, fmax(into->abs, from->abs),
                          fmax(into->ulps, from->ulps), fmax(into->own_abs, from->own_abs),
                          fmax(into->own_ulps, from->own_ulps)};
}
