#include "harness/jobs/check/margin.h"

#include "reference/reference.h"

enum { GOOD_ULPS = 2 };

Point point_of(Target target, Row row) {
    return (Point){row, bits_value(target.input->format, row.x),
                   bits_value(target.type->format, row.y),
                   reference_score_fast(reference_for(target), row.x, row.y).error, 0};
}

double spacing_at(Format format, double value) {
    return bits_spacing(format, nearest_bits(format, value));
}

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
    const double step = power_of_ten(last);
    const double gap_below = bits_spacing(format, magnitude - (magnitude > 0));
    return step < gap_below ? 0 : (step + gap) / 2;
}

/* An input that is off by d radians moves f by at most d (|f'| + d). */
static double effect(Target target, double shift, double f) {
    const double angle = shift * (2 * G_PI / unit_turn(target.unit));
    return fmin(angle * fmin(sqrt(fmax(1 - f * f, 0)) + angle + 0x1p-25, 1), 2);
}

static double input_margin(Printed printed, Target target, uint64_t x, double f) {
    return effect(target, value_margin(printed, target.input->format, x), f);
}

void margin_settle_inputs(Printed printed[COLUMN_COUNT], bool rounded, Format held, Target target,
                          const GArray *sample) {
    const Format format = target.type->format;
    Printed *inputs = &printed[COLUMN_X];
    if (!rounded && (inputs->style == PRINTED_IN_FULL || inputs->digits > TYPED_DIGITS))
        return;
    bool good = true;    /* the errors are those of a good function */
    bool shifted = true; /* or they would be, if the program's inputs were not quite these */
    double shift = 0;
    double share = 0;
    int rows = 0;
    FOR_EACH_VALUE(const Point, point, sample) {
        const double f = point->y - point->error;
        const double gap = spacing_at(held, point->x);
        /* It may have had the decimal as a double, or have added up half-ULPs in x += 0.1f. */
        shift = gap / 2 + (rounded ? 0 : shift);
        if (!isfinite(point->y))
            continue;
        const double excess = fabs(point->error) - GOOD_ULPS * spacing_at(format, f);
        const double margin = input_margin(*inputs, target, point->row.x, f);
        good &= excess <= 0;
        shifted &= excess <=
                   effect(target, shift, f) + value_margin(printed[COLUMN_Y], format, point->row.y);
        share = margin > 0 ? fmax(share, fabs(point->error) / margin) : share;
        rows += margin > 0;
    }
    /* An input that was cut uses a random share of its margin, which may be four times too wide.
     * So n of them all use less than s with a chance of at most (4 s)^n. */
    const bool never_cut = pow(4 * share, rows) < 1e-3;
    if (good || (!shifted && never_cut))
        inputs->style = PRINTED_IN_FULL;
    else if (shifted && rounded)
        *inputs =
            (Printed){PRINTED_TO_DIGITS, full_digits(target.input->format) - 3, inputs->digits};
}

double margin_at(const Printed printed[COLUMN_COUNT], Target target, Row row, double f) {
    return input_margin(printed[COLUMN_X], target, row.x, f) +
           value_margin(printed[COLUMN_Y], target.type->format, row.y);
}

/* An error where the function is `f`. It spans `steps` values of the type for each ULP. */
static Score score_at(Format format, double error, double f, double steps) {
    const double ulp = spacing_at(format, f);
    return (Score){error, error / ulp, (uint64_t)fmin(error / ulp * steps, 0x1p62), false, f / ulp};
}

bool margin_add(ErrorMargin *margin, const Printed printed[COLUMN_COUNT], Target target, Row row,
                Score score, ScoreRange *range) {
    const Format format = target.type->format;
    const bool cut = bits_finite(format, row.y) && (printed[COLUMN_X].style != PRINTED_IN_FULL ||
                                                    printed[COLUMN_Y].style != PRINTED_IN_FULL);
    const double f = cut ? fmin(fabs(bits_value(format, row.y) - score.error), 1) : 0;
    const double of_input = cut ? input_margin(printed[COLUMN_X], target, row.x, f) : 0;
    const double of_output = cut ? value_margin(printed[COLUMN_Y], format, row.y) : 0;
    const double slack = of_input + of_output;
    *range = (ScoreRange){score, score};
    if (slack > 0) {
        margin->rows++;
        margin->abs = fmax(margin->abs, slack);
        margin->ulps = fmax(margin->ulps, slack / spacing_at(format, f));
        /* The true input may have had a greater f, and steps double past a power of two. */
        range->least =
            score_at(format, fmax(fabs(score.error) - slack, 0), fmin(f + of_input, 1), 0.5);
    }
    /* Outputs within a digit of full length are how the shortest text that reads back looks. */
    if (of_output > 0 && printed[COLUMN_Y].digits < full_digits(format) - 1)
        range->most = score_at(format, fabs(score.error) + of_output, f, 2);
    const double own = fabs(range->least.error);
    margin->own_abs = MAX(margin->own_abs, own);
    margin->own_ulps = MAX(margin->own_ulps, range->least.ulps);
    margin->most_abs = MAX(margin->most_abs, fabs(range->most.error));
    margin->most_ulps = MAX(margin->most_ulps, range->most.ulps);
    double *largest = &margin->by_binade[binade_of(target.input->format, row.x)];
    *largest = MAX(*largest, bits_finite(format, row.y) ? own : 0);
    return slack > 0;
}

void margin_merge(ErrorMargin *into, const ErrorMargin *from) {
    into->rows += from->rows;
    into->abs = fmax(into->abs, from->abs);
    into->ulps = fmax(into->ulps, from->ulps);
    into->own_abs = fmax(into->own_abs, from->own_abs);
    into->own_ulps = fmax(into->own_ulps, from->own_ulps);
    into->most_abs = fmax(into->most_abs, from->most_abs);
    into->most_ulps = fmax(into->most_ulps, from->most_ulps);
    for (size_t i = 0; i < G_N_ELEMENTS(into->by_binade); i++)
        into->by_binade[i] = fmax(into->by_binade[i], from->by_binade[i]);
}
