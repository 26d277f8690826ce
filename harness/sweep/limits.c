#include "harness/sweep/limits.h"

#include "reference/exact.h"

#include <float.h>

const char *const LIMIT_TITLES[LIMIT_KINDS] = {[LIMIT_ULP] = "ULP error",
                                               [LIMIT_ULP_DISTANCE] = "ULP distance",
                                               [LIMIT_ABS] = "abs error",
                                               [LIMIT_REL] = "relative error",
                                               [LIMIT_CLOSE] = "abs error"};

double limit_measure(LimitKind kind, Score score) {
    if (kind == LIMIT_ULP_DISTANCE)
        return score.distance == INT64_MAX ? INFINITY : (double)score.distance;
    return score_measure(score, kind == LIMIT_ULP   ? MEASURE_ULP
                                : kind == LIMIT_REL ? MEASURE_REL
                                                    : MEASURE_ABS);
}

Text limit_text(const Limit *limit, const char *relation) {
    const Text relative =
        limit->kind == LIMIT_CLOSE ? text_printf(" + %.10g |exact|", limit->rtol) : (Text){""};
    return text_printf("%s %s %.10g%s", LIMIT_TITLES[limit->kind], relation, limit->value,
                       relative.text);
}

/* The most that the fast reference's absolute error can be in x's binade. A small sine is at most
 * its angle, and a small cosine is exactly 1 less a tail whose own error is relative. */
static double absolute_margin(Target target, uint64_t x) {
    const Format format = target.input->format;
    const double angle = 2 * fabs(bits_value(format, x | 1)) * (7 / unit_turn(target.unit));
    const double bound = reference_bound(target.type->format);
    if (target.fn->odd)
        return bound * fmin(angle, 1) + DBL_TRUE_MIN;
    return (angle < 0x1p-7 ? fmin(bound, 0x1p-48 * angle * angle) : bound) + DBL_TRUE_MIN;
}

/* Either relative kind, as |y - f| <= value + rtol |f|. */
static Limit as_close(const Limit *limit) {
    return limit->kind == LIMIT_REL ? (Limit){LIMIT_CLOSE, 0, .rtol = limit->value} : *limit;
}

/* An error e that is r of |f| exceeds rtol |f| by e (1 - rtol / r), which rises with both. */
static bool close_at_risk(Limit limit, Target target, uint64_t x, const Figures *figures) {
    const double bound = reference_bound(target.type->format);
    const double relative = (figures->max_rel + bound) * (1 + 0x1p-46);
    const double absolute = (figures_max_abs(figures) + absolute_margin(target, x)) * (1 + 0x1p-46);
    return relative > limit.rtol && absolute * (1 - limit.rtol / relative) >= limit.value;
}

bool limit_at_risk(const Limit *limit, const Reference *reference, uint64_t x,
                   const Figures *figures) {
    if (figures->points == 0 || figures->nonfinite)
        return figures->nonfinite != 0;
    if (limit->kind == LIMIT_ULP_DISTANCE)
        return (double)figures->max_distance > limit->value;

    if (limit->kind == LIMIT_REL || limit->kind == LIMIT_CLOSE)
        return close_at_risk(as_close(limit), reference->target, x, figures);

    /* |f| is at most 2^precision ULPs. The factor covers the score's roundings. */
    const Format format = reference->target.type->format;
    const bool in_ulps = limit->kind == LIMIT_ULP;
    const double margin = in_ulps ? ldexp(reference_bound(format), format.precision)
                                  : absolute_margin(reference->target, x);
    return ((in_ulps ? figures->max_ulps : figures_max_abs(figures)) + margin) * (1 + 0x1p-48) >
           limit->value;
}

bool limit_broken(const Limit *limit, const Reference *reference, uint64_t x, uint64_t y,
                  Score score) {
    Figures point = figures_empty();
    figures_add(&point, reference->target.type->format, x, y, score);
    if (!limit_at_risk(limit, reference, x, &point))
        return false;
    if (limit->kind == LIMIT_REL || limit->kind == LIMIT_CLOSE) {
        const Limit close = as_close(limit);
        const bool zero = bits_magnitude(reference->target.type->format, y) == 0;
        /* A result of 0 is off by just |f|, and whole binades have it. */
        return !(zero && close.rtol >= 1) &&
               exact_not_close(reference->target, x, y, close.value, close.rtol);
    }
    return limit->kind == LIMIT_ULP_DISTANCE ||
           reference_exceeds(reference, x, y, limit->value, limit->kind == LIMIT_ULP);
}

bool limit_settled_below(const Limit *limit, Format format, uint64_t magnitude) {
    return limit->failure.found && bits_magnitude(format, limit->failure.x) < magnitude;
}

void limits_add_point(GArray *limits, const Reference *reference, uint64_t x, uint64_t y,
                      Score score) {
    const Format format = reference->target.input->format;
    FOR_EACH_VALUE(Limit, limit, limits) {
        if (!limit_settled_below(limit, format, bits_magnitude(format, x)) &&
            limit_broken(limit, reference, x, y, score))
            witness_merge(format, &limit->failure, &(Witness){true, x, y, 0});
    }
}

double excess_of(Format format, uint64_t y, double error, double rtol) {
    if (!isfinite(error))
        return INFINITY;
    return fmax(fabs(error) - rtol * fabs(bits_value(format, y) - error), 0);
}

void excess_add_point(Witness *witness, Target target, double rtol, uint64_t x, uint64_t y,
                      Score score) {
    const double key = score_key(excess_of(target.type->format, y, score.error, rtol));
    witness_merge(target.input->format, witness, &(Witness){true, x, y, key});
}

/* An error of e ULPs is at most e 2^(1 - precision) |f| where f is normal, and elsewhere at most e
 * of the least subnormal. */
static double excess_bound_by_ulps(Format format, double ulps, double largest, double rtol) {
    const double relative = ldexp(ulps, 1 - format.precision) * (1 + 0x1p-40);
    const double subnormal = fmin(largest, ldexp(ulps, format_etiny(format)));
    return fmax(relative > rtol ? largest * (1 - rtol / relative) : 0, subnormal);
}

/* Near a zero of f the ULPs give the tighter bound, and elsewhere the least |f| does. */
double excess_bound(const Reference *reference, uint64_t first, uint64_t last,
                    const Figures *figures, double rtol) {
    const Format format = reference->target.type->format;
    const Enclosure f = reference_enclose(reference, reference->scheme, first, last);
    const double least_f = fmax(fabs(f.centre) - f.radius, 0);
    const double roundings = 1 + 0x1p-48 * (1 + rtol); /* of excess_of */
    const double largest = figures_max_abs(figures);
    const double by_value = fmax(largest * roundings - rtol * least_f, 0);
    return fmin(by_value, excess_bound_by_ulps(format, figures->max_ulps, largest, rtol));
}

bool limit_proved(const Limit *limit, const SweepRecord *record) {
    const Tally *tally = record->tally;
    const double ulps = bound_over(record->bound, tally, MEASURE_ULP);
    if (limit->kind == LIMIT_ULP)
        return ulps <= limit->value;
    if (limit->kind == LIMIT_ULP_DISTANCE)
        return bound_distance_over(record->bound, tally) <= limit->value;

    const Limit close = as_close(limit);
    const double absolute = bound_over(record->bound, tally, MEASURE_ABS);
    const double relative = bound_over(record->bound, tally, MEASURE_REL);
    const double excess =
        excess_bound_by_ulps(tally->target.type->format, ulps, absolute, close.rtol);
    /* The factor covers the roundings of a normal excess, and the strict test a subnormal one's. */
    return absolute <= close.value || relative <= close.rtol ||
           excess * (1 + 0x1p-48) < close.value;
}

bool excess_could_win(Format format, const Witness *best, const Witness *rank) {
    Witness winner = *best;
    witness_merge(format, &winner, rank);
    return winner.key == rank->key && winner.x == rank->x;
}
