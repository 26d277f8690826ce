/* Fractions of a turn, against closed forms and against MPFR's radians at a far higher precision.
 */
#include "reference/turns.h"
#include "tests/reference/targets.h"

static const unsigned long PERIODS[] = {1, 2, 3, 7, 12, 360, 1000, 65536, ULONG_MAX};

/* Whether the result is exact. */
static bool evaluate(mpfr_ptr value, int fn, double angle, unsigned long period) {
    MPFR_DECL_INIT(x, 53);
    mpfr_set_d(x, angle, MPFR_RNDN);
    return turns_evaluate(value, &FUNCTIONS[fn], x, period);
}

static void assert_exactly(int fn, double angle, unsigned long period, double want) {
    MPFR_DECL_INIT(value, 24);
    g_assert_true(evaluate(value, fn, angle, period));
    g_assert_cmphex(double_bits(mpfr_get_d(value, MPFR_RNDN)), ==, double_bits(want));
}

static void test_rational(void) {
    static const double SINES[12] = {0, 0.5, NAN, 1, NAN, 0.5, 0, -0.5, NAN, -1, NAN, -0.5};
    for (int twelfths = 0; twelfths < 36; twelfths++) {
        const double sine = SINES[twelfths % 12];
        const double cosine = SINES[(twelfths + 3) % 12];
        for (int sign = -1; sign <= 1; sign += 2) {
            const double degrees = sign * 30.0 * twelfths;
            if (!isnan(sine))
                assert_exactly(FN_SIN, degrees, 360, sign * sine);
            if (!isnan(cosine))
                assert_exactly(FN_COS, degrees, 360, cosine);
        }
    }
    assert_exactly(FN_SIN, 0.25, 3, 0.5);
    assert_exactly(FN_SIN, -0x1p1023, 2, -0.0);
    assert_exactly(FN_COS, 0x1p1000, 3, -0.5); /* 4^500 leaves 1 when divided by 3 */

    MPFR_DECL_INIT(value, 24);
    evaluate(value, FN_COS, INFINITY, 360);
    g_assert_true(mpfr_nan_p(value));
}

/* Unreduced, the radians of any double are good to 2^-2900 here. No irrational result of these
 * tests comes nearer to a short number than 2^-2300, and every rational one does. */
static void compare(int fn, double angle, unsigned long period, mpfr_prec_t precision) {
    MPFR_DECL_INIT(wide, 4000);
    mpfr_const_pi(wide, MPFR_RNDN);
    mpfr_mul_d(wide, wide, angle, MPFR_RNDN);
    mpfr_mul_2ui(wide, wide, 1, MPFR_RNDN);
    mpfr_div_ui(wide, wide, period, MPFR_RNDN);
    (fn == FN_SIN ? mpfr_sin : mpfr_cos)(wide, wide, MPFR_RNDN);

    mpfr_t got;
    mpfr_t want;
    mpfr_inits2(precision, got, want, NULL);
    const bool exact = evaluate(got, fn, angle, period);
    mpfr_set(want, wide, MPFR_RNDZ);
    mpfr_sub(wide, wide, got, MPFR_RNDN);
    const bool equal = mpfr_zero_p(wide) || mpfr_get_exp(wide) < -2800;
    if (exact != equal || (!exact && !mpfr_equal_p(got, want)))
        g_error("%s of %a / %lu turns is wrong at %ld bits", FUNCTIONS[fn].name, angle, period,
                precision);
    mpfr_clears(got, want, NULL);
}

/* Every other angle is of any size, and the rest are within a few turns. */
static void test_random(void) {
    for (uint64_t i = 0; i < 4000; i++) {
        const uint64_t bits = random_bits(test_seed(), i);
        const unsigned long period = PERIODS[i % G_N_ELEMENTS(PERIODS)];
        const int exponent = i % 2 ? (int)(bits % 2090) - 1130 : ilogb((double)period) - 60;
        compare(i / 2 % 2 ? FN_SIN : FN_COS, ldexp((double)(int64_t)bits, exponent), period,
                2 + (mpfr_prec_t)(i % 257));
    }
}

/* Beside a rational result, the first precision that is tried does not decide the rounding. */
static void test_beside_rational(void) {
    for (int fn = 0; fn < FN_COUNT; fn++)
        for (int degrees = -360; degrees <= 360; degrees += 15)
            for (int shift = 0; shift <= 44; shift += 4) {
                compare(fn, degrees + ldexp(1, -shift), 360, 24);
                compare(fn, degrees - ldexp(1, -shift), 360, 24);
            }
}

/* IEEE 754 square roots are correctly rounded. */
static void test_step(void) {
    MPFR_DECL_INIT(value, 53);
    exact_at_step(value, &FUNCTIONS[FN_SIN], -1, 8);
    g_assert_cmpfloat(mpfr_get_d(value, MPFR_RNDN), ==, -sqrt(0.5));
    exact_at_step(value, &FUNCTIONS[FN_COS], 30, 360);
    g_assert_cmpfloat(mpfr_get_d(value, MPFR_RNDN), ==, sqrt(0.75));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/turns/rational", test_rational);
    g_test_add_func("/turns/random", test_random);
    g_test_add_func("/turns/beside-rational", test_beside_rational);
    g_test_add_func("/turns/step", test_step);
    return g_test_run();
}
