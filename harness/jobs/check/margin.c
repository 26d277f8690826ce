#include "harness/jobs/check/margin.h"

#include "reference/reference.h"

enum { TYPED_DIGITS = 4, GOOD_ULPS = 2 };

/* How far the value that was printed may lie from the one that was read; 0 if it is pinned. */
static double value_margin(Printed printed, Format format, uint64_t bits) {
    const uint64_t magnitude = bits_magnitude(format, bits);
    if (printed.style == PRINTED_IN_FULL || !bits_finite(format, bits) ||
        (printed.style == PRINTED_TO_DIGITS && !magnitude))
        return 0;
    const double gap = bits_spacing(format, bits);
    int last = -printed.count;
    if (printed.style == PRINTED_TO_DIGITS)
        last += (int)floor(log10(bits_value(format, magnitude) + gap / 2)) + 1;
    const double step = printed_power(last);
    const double gap_below = bits_spacing(format, magnitude - (magnitude > 0));
    return step < gap_below ? 0 : (step + gap) / 2;
}

/* An input that is off by d radians moves f by at most d (|f'| + d). */
static double input_margin(Printed printed, Target target, uint64_t x, double f) {
    const double angle =
        value_margin(printed, target.input->format, x) * (2 * G_PI / unit_turn(target.unit));
    return fmin(angle * fmin(sqrt(fmax(1 - f * f, 0)) + angle + 0x1p-25, 1), 2);
}

/* The error of an output, were its input `x`. */
static double error_at(Target target, double x, double y) {
    const Target wide = target_of(target.fn, &TYPES[TYPE_F64], target.unit);
    return reference_score_fast(reference_for(wide), double_bits(x), double_bits(y)).error;
}

/* The least error of a row whose input is anywhere within `reach` of x; or if `whole`, at any value
 * of the type there. Over so short a stretch, f is a straight line. */
static double least_error(Target target, double x, double y, double reach, bool whole) {
    const Format format = target.input->format;
    const double below = error_at(target, x - reach, y);
    const double share = below / (below - error_at(target, x + reach, y));
    const double best = x + reach * (2 * fmin(fmax(share, 0), 1) - 1);
    if (reach > 1e-3 * unit_turn(target.unit))
        return 0;
    return fabs(error_at(target, whole ? bits_value(format, dump_round(format, best)) : best, y));
}

/* Whether the errors may be those of inputs a little off the ones that were read: each row's would
 * then be that of a good function, or far below the `worst`. A loop such as x += 0.1f adds up half
 * an ULP at each step; otherwise the program may have had the decimal as a double. */
static bool shifts_explain(const Printed printed[COLUMN_COUNT], Target target, const GArray *sample,
                           double worst, bool loop) {
    const Format format = target.type->format;
    double drift = 0;
    for (guint i = 0; i < sample->len; i++) {
        const Row row = g_array_index(sample, Row, i);
        const double gap = bits_spacing(target.input->format, row.x);
        drift += gap / 2;
        const double error =
            least_error(target, bits_value(target.input->format, row.x), bits_value(format, row.y),
                        loop ? gap + drift : gap / 2, loop);
        if (bits_finite(format, row.y) &&
            error > fmax(GOOD_ULPS * bits_spacing(format, row.y), worst / 4) +
                        value_margin(printed[COLUMN_Y], format, row.y))
            return false;
    }
    return true;
}

/* Inputs that were cut use a random share of their margins, so n of them all use less than s with a
 * chance of s^n. */
void margin_settle_inputs(Printed printed[COLUMN_COUNT], bool rounded, Target target,
                          const GArray *sample) {
    const Format format = target.type->format;
    Printed *inputs = &printed[COLUMN_X];
    if (!rounded && (inputs->style == PRINTED_IN_FULL || inputs->digits > TYPED_DIGITS))
        return;
    double share = 0;
    double ulps = 0;
    double worst = 0;
    int rows = 0;
    for (guint i = 0; i < sample->len; i++) {
        const Row row = g_array_index(sample, Row, i);
        const Score score = reference_score_fast(reference_for(target), row.x, row.y);
        const double margin =
            input_margin(*inputs, target, row.x, bits_value(format, row.y) - score.error);
        if (!bits_finite(format, row.y))
            continue;
        share = margin > 0 ? fmax(share, fabs(score.error) / margin) : share;
        rows += margin > 0;
        ulps = fmax(ulps, score.ulps);
        worst = fmax(worst, fabs(score.error));
    }
    const bool shifted =
        ulps > GOOD_ULPS && (shifts_explain(printed, target, sample, worst, false) ||
                             (!rounded && shifts_explain(printed, target, sample, worst, true)));
    if (shifted && rounded)
        *inputs = (Printed){PRINTED_TO_DIGITS, printed_full_digits(target.input->format) - 3,
                            inputs->digits};
    else if (!shifted && (ulps <= GOOD_ULPS || (share < 0.25 && pow(share, rows) < 1e-3)))
        inputs->style = PRINTED_IN_FULL;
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
        const double ulp = bits_spacing(format, dump_round(format, greatest));
        const double ulps = error / ulp;
        margin->rows++;
        margin->abs = fmax(margin->abs, slack);
        margin->ulps = fmax(margin->ulps, slack / bits_spacing(format, dump_round(format, f)));
        /* An error of u ULPs spans at least u / 2 steps, even where they double past a power of
         * two. */
        *score =
            (Score){error, ulps, (uint64_t)fmin(floor(ulps / 2), 0x1p62), false, greatest / ulp};
    }
    margin->own_abs = MAX(margin->own_abs, fabs(score->error));
    margin->own_ulps = MAX(margin->own_ulps, score->ulps);
    double *largest = &margin->by_binade[binade_of(target.input->format, row.x)];
    *largest = MAX(*largest, bits_finite(format, row.y) ? fabs(score->error) : 0);
    return slack > 0;
}

void margin_merge(ErrorMargin *into, const ErrorMargin *from) {
    into->rows += from->rows;
    into->abs = fmax(into->abs, from->abs);
    into->ulps = fmax(into->ulps, from->ulps);
    into->own_abs = fmax(into->own_abs, from->own_abs);
    into->own_ulps = fmax(into->own_ulps, from->own_ulps);
    for (size_t i = 0; i < G_N_ELEMENTS(into->by_binade); i++)
        into->by_binade[i] = fmax(into->by_binade[i], from->by_binade[i]);
}
