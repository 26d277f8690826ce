#include "reference/turns.h"

/* Sets `value` to the sine or cosine of t = (pi / 2) rest / period, rounded toward zero. |t| is at
 * most pi / 4, and the result must be irrational: then some precision decides its rounding.
 *
 * At w bits, each rounding is off by at most 2^-w of its result, and t takes three. Neither
 * function magnifies a relative error here, since t cot t <= 1 and t tan t < 0.79. With the
 * function's own rounding, y is off by under 5 * 2^-w of itself, and so by under 2^(exponent of y -
 * (w - 3)). */
static void irrational(mpfr_ptr value, bool sine, mpfr_srcptr rest, unsigned long period) {
    const mpfr_prec_t precision = mpfr_get_prec(value);
    mpfr_t t;
    mpfr_t y;
    mpfr_inits2(precision + 20, t, y, NULL);
    for (;;) {
        const mpfr_prec_t w = mpfr_get_prec(y);
        mpfr_const_pi(t, MPFR_RNDN);
        mpfr_mul(t, t, rest, MPFR_RNDN);
        mpfr_div_ui(t, t, period, MPFR_RNDN);
        mpfr_div_2ui(t, t, 1, MPFR_RNDN);
        /* 0 < 1 - cos t < t^2 / 2 < 2^-precision, which the loop would take long to find. */
        if (!sine && 2 * mpfr_get_exp(t) <= -precision) {
            mpfr_set_ui(y, 1, MPFR_RNDN);
            mpfr_nextbelow(y);
            break;
        }
        (sine ? mpfr_sin : mpfr_cos)(y, t, MPFR_RNDN);
        if (mpfr_can_round(y, w - 3, MPFR_RNDN, MPFR_RNDZ, precision))
            break;
        mpfr_set_prec(t, 2 * w);
        mpfr_set_prec(y, 2 * w);
    }
    mpfr_set(value, y, MPFR_RNDZ);
    mpfr_clears(t, y, NULL);
}

/* The same for any result; true if that is exact. By Niven's theorem the only rational ones are
 * sin 0, cos 0 and the sine of 30 degrees either way. */
static bool near_axis(mpfr_ptr value, bool sine, mpfr_srcptr rest, unsigned long period) {
    if (mpfr_zero_p(rest)) {
        mpfr_set_ui(value, sine ? 0 : 1, MPFR_RNDN);
    } else if (sine && period % 3 == 0 && mpfr_cmpabs_ui(rest, period / 3) == 0) {
        mpfr_set_si_2exp(value, mpfr_signbit(rest) ? -1 : 1, -1, MPFR_RNDN);
    } else {
        irrational(value, sine, rest, period);
        return false;
    }
    return true;
}

bool turns_evaluate(mpfr_ptr value, const Function *fn, mpfr_srcptr angle, unsigned long period) {
    if (!mpfr_number_p(angle)) {
        mpfr_set_nan(value);
        return true;
    }
    /* 4 angle = quarters * period + rest, exactly. For the rest is either a whole number below
     * 2^63, or a multiple of the last bit of 4 angle and no greater than 4 angle. */
    MPFR_DECL_INIT(divisor, 64);
    mpfr_t rest;
    long quarters;
    mpfr_init2(rest, mpfr_get_prec(angle) + 64);
    mpfr_set_ui(divisor, period, MPFR_RNDN);
    mpfr_mul_2ui(rest, angle, 2, MPFR_RNDN);
    mpfr_remquo(rest, &quarters, rest, divisor, MPFR_RNDN);

    /* With each quarter turn the sine becomes cos, -sin, -cos. The cosine is a quarter ahead. */
    const unsigned long axis = ((unsigned long)quarters + (fn->odd ? 0 : 1)) % 4;
    const bool zero_is_negative = fn->odd && mpfr_signbit(angle);
    const bool exact = near_axis(value, axis % 2 == 0, rest, period);
    if (mpfr_zero_p(value))
        mpfr_set_zero(value, zero_is_negative ? -1 : 1);
    else if (axis >= 2)
        mpfr_neg(value, value, MPFR_RNDN);
    mpfr_clear(rest);
    return exact;
}
