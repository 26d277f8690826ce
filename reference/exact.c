#include "reference/exact.h"

#include "reference/turns.h"

uint64_t exact_round(Format format, mpfr_srcptr value, mpfr_rnd_t direction) {
    if (mpfr_nan_p(value))
        return format_sign(format) - 1;
    const uint64_t sign = mpfr_signbit(value) ? format_sign(format) : 0;
    if (mpfr_zero_p(value))
        return sign;
    if (mpfr_inf_p(value) || mpfr_get_exp(value) - 1 > format_emax(format))
        return sign | format_infinity(format);

    const int64_t exponent = larger(mpfr_get_exp(value) - 1, format_emin(format));
    mpfr_t steps;
    mpfr_init2(steps, mpfr_get_prec(value));
    mpfr_mul_2si(steps, value, format.precision - 1 - exponent, MPFR_RNDN);
    const long whole = mpfr_get_si(steps, direction);
    mpfr_clear(steps);
    return sign | (((uint64_t)(exponent - format_emin(format)) << (format.precision - 1)) +
                   (uint64_t)(whole < 0 ? -whole : whole));
}

uint64_t exact_round_double(Format format, double value, mpfr_rnd_t direction) {
    MPFR_DECL_INIT(number, 53);
    mpfr_set_d(number, value, MPFR_RNDN);
    return exact_round(format, number, direction);
}

void exact_round_to_odd(mpfr_ptr value, int ternary) {
    if (ternary == 0 || mpfr_min_prec(value) == mpfr_get_prec(value))
        return;
    if (mpfr_signbit(value))
        mpfr_nextbelow(value);
    else
        mpfr_nextabove(value);
}

void exact_turn(mpfr_ptr turn, const Unit *unit) {
    if (unit->other) {
        mpfr_set(turn, unit->other->turn, MPFR_RNDN);
    } else if (unit->period) {
        mpfr_set_ui(turn, unit->period, MPFR_RNDN);
    } else {
        mpfr_const_pi(turn, MPFR_RNDN);
        mpfr_mul_2ui(turn, turn, 1, MPFR_RNDN);
    }
}

/* f of `angle` in units of 1/period turn, or in radians for period 0. True where that is exact. */
static bool evaluate(mpfr_ptr value, const Function *fn, mpfr_srcptr angle, unsigned long period) {
    const bool exact = period ? turns_evaluate(value, fn, angle, period)
                              : (fn->odd ? mpfr_sin : mpfr_cos)(value, angle, MPFR_RNDZ) == 0;
    exact_round_to_odd(value, !exact);
    return exact;
}

/* The same for any period. The angle has the sign of x throughout, as a zero of f must. */
static bool evaluate_by(mpfr_ptr value, const Function *fn, mpfr_srcptr x, const Period *period) {
    MPFR_DECL_INIT(twelfths, PERIOD_BITS);
    MPFR_DECL_INIT(whole, PERIOD_BITS);
    MPFR_DECL_INIT(miss, 64);
    mpfr_div(twelfths, x, period->turn, MPFR_RNDN);
    mpfr_mul_ui(twelfths, twelfths, 12, MPFR_RNDN);
    mpfr_rint(whole, twelfths, MPFR_RNDN);
    mpfr_sub(miss, twelfths, whole, MPFR_RNDN);
    const bool on_it = mpfr_regular_p(miss) && mpfr_get_exp(miss) < -PERIOD_CAP;
    return evaluate(value, fn, on_it ? whole : twelfths, 12);
}

bool exact_value(mpfr_ptr value, Target target, uint64_t x) {
    MPFR_DECL_INIT(angle, 53);
    mpfr_set_d(angle, bits_value(target.input->format, x), MPFR_RNDN);
    if (target.unit->other)
        return evaluate_by(value, target.fn, angle, target.unit->other);
    return evaluate(value, target.fn, angle, target.unit->period);
}

uint64_t exact_rounded(Target target, uint64_t x) {
    MPFR_DECL_INIT(value, 64);
    exact_value(value, target, x);
    return exact_round(target.type->format, value, MPFR_RNDN);
}

/* The exponent of the ULP of the exact `value`. */
static long ulp_exponent(Format format, mpfr_srcptr value) {
    if (mpfr_zero_p(value))
        return format_etiny(format);
    return larger(mpfr_get_exp(value) - format.precision, format_etiny(format));
}

/* Whether `difference`, which was computed from the inexact `value`, has 60 good bits. */
static bool resolved(mpfr_srcptr difference, mpfr_srcptr value) {
    return !mpfr_zero_p(difference) &&
           mpfr_get_exp(difference) > mpfr_get_exp(value) - mpfr_get_prec(value) + 60;
}

Score exact_score(Target target, uint64_t x, uint64_t y) {
    const Format format = target.type->format;
    if (!bits_finite(format, y))
        return (Score){INFINITY, INFINITY, INT64_MAX, false, 1};

    MPFR_DECL_INIT(error, 64);
    mpfr_t value;
    mpfr_init2(value, format.precision + 72);
    for (;;) {
        const bool exact = exact_value(value, target, x);
        mpfr_d_sub(error, bits_value(format, y), value, MPFR_RNDN);
        if (exact || resolved(error, value))
            break;
        mpfr_set_prec(value, 4 * mpfr_get_prec(value));
    }

    const uint64_t rounded = exact_round(format, value, MPFR_RNDN);
    Score score = {.error = mpfr_get_d(error, MPFR_RNDN)};
    score.distance = score_distance(format, y, 1, bits_ordinal(format, rounded));
    mpfr_mul_2si(error, error, -ulp_exponent(format, value), MPFR_RNDN);
    score.ulps = fabs(mpfr_get_d(error, MPFR_RNDN));
    mpfr_mul_2si(value, value, -ulp_exponent(format, value), MPFR_RNDN);
    score.size = fabs(mpfr_get_d(value, MPFR_RNDN));
    mpfr_clear(value);
    return score;
}

/* Whether |y - f| > bound + rtol |f|, with the bound in ULPs or absolute. */
static bool exceeds(Target target, uint64_t x, uint64_t y, double bound, bool in_ulps,
                    double rtol) {
    const Format format = target.type->format;
    if (!bits_finite(format, y))
        return true;
    if (isinf(bound))
        return false;

    MPFR_DECL_INIT(limit, 53);
    MPFR_DECL_INIT(excess, 64);
    mpfr_t error; /* wide enough for each step with it to be exact */
    mpfr_t value;
    mpfr_inits2(128, value, error, NULL);
    for (;;) {
        const bool exact = exact_value(value, target, x);
        mpfr_set_prec(error, mpfr_get_prec(value) + 4400);
        mpfr_d_sub(error, bits_value(format, y), value, MPFR_RNDN);
        mpfr_abs(error, error, MPFR_RNDN);
        mpfr_set_d(limit, mpfr_signbit(value) ? rtol : -rtol, MPFR_RNDN);
        mpfr_fma(error, limit, value, error, MPFR_RNDN);
        mpfr_set_d(limit, bound, MPFR_RNDN);
        mpfr_mul_2si(limit, limit, in_ulps ? ulp_exponent(format, value) : 0, MPFR_RNDN);
        mpfr_sub(excess, error, limit, MPFR_RNDN);
        /* An irrational f ties with the bound only if an rtol of 1 has taken it out again. */
        if (exact || resolved(excess, value) || (rtol == 1 && mpfr_zero_p(excess)))
            break;
        mpfr_set_prec(value, 4 * mpfr_get_prec(value));
    }
    mpfr_clears(value, error, NULL);
    return mpfr_sgn(excess) > 0;
}

bool exact_exceeds(Target target, uint64_t x, uint64_t y, double bound, bool in_ulps) {
    return exceeds(target, x, y, bound, in_ulps, 0);
}

bool exact_not_close(Target target, uint64_t x, uint64_t y, double atol, double rtol) {
    return exceeds(target, x, y, atol, false, rtol);
}

double exact_difference(Target f, uint64_t a, Target g, uint64_t b) {
    MPFR_DECL_INIT(left, 256);
    MPFR_DECL_INIT(right, 256);
    exact_value(left, f, a);
    exact_value(right, g, b);
    mpfr_sub(left, left, right, MPFR_RNDN);
    return fabs(mpfr_get_d(left, MPFR_RNDN));
}

uint64_t exact_conversion(Format format, const Unit *from, const Unit *to) {
    MPFR_DECL_INIT(ratio, 256);
    MPFR_DECL_INIT(divisor, 256);
    exact_turn(ratio, to);
    exact_turn(divisor, from);
    mpfr_div(ratio, ratio, divisor, MPFR_RNDN);
    return exact_round(format, ratio, MPFR_RNDN);
}

void exact_at_step(mpfr_ptr value, const Function *fn, long step, unsigned long count) {
    MPFR_DECL_INIT(angle, 64);
    mpfr_t odd; /* with two more bits, rounding it again is as good as rounding f */
    mpfr_init2(odd, mpfr_get_prec(value) + 2);
    mpfr_set_si(angle, step, MPFR_RNDN);
    evaluate(odd, fn, angle, count);
    mpfr_set(value, odd, MPFR_RNDN);
    mpfr_clear(odd);
}

void exact_table(const Function *fn, float *table, size_t count) {
    MPFR_DECL_INIT(value, 24);
    for (size_t i = 0; i < count; i++) {
        exact_at_step(value, fn, (long)i, count);
        table[i] = mpfr_get_flt(value, MPFR_RNDN);
    }
}
