/* MPFR's scores against closed forms. */
#include "tests/reference/targets.h"

#include <float.h>

static void test_scores(void) {
    static const struct {
        int fn, type, unit;
        double x, y, error, ulps;
        uint64_t distance;
    } CASES[] = {
        {FN_SIN, TYPE_F32, UNIT_DEG, 30, 0.5, 0, 0, 0},
        /* The ULP is that of the exact value, even for a result in the binade below. */
        {FN_SIN, TYPE_F32, UNIT_DEG, 30, 0.5 - 0x1p-25, -0x1p-25, 0.5, 1},
        {FN_SIN, TYPE_F16, UNIT_DEG, -30, 0.5, 1, 0x1p11, 0x7000},
        {FN_COS, TYPE_BF16, UNIT_TURN, 0.5, -1 + 0x1p-7, 0x1p-7, 1, 2},
        /* At a zero it is the smallest subnormal. */
        {FN_SIN, TYPE_F32, UNIT_DEG, 180, 0x3p-149, 0x3p-149, 3, 3},
        {FN_COS, TYPE_F64, UNIT_HALFTURN, 0.5, -0.0, 0, 0, 0},
        {FN_COS, TYPE_F64, UNIT_HALFTURN, 0.5, 1, 1, INFINITY, 0x3FF0000000000000},
        /* x - sin x = x^3/6 and 1 - cos x = x^2/2, in the halved ULP below a power of two. */
        {FN_SIN, TYPE_F32, UNIT_RAD, 0x1p-40, 0x1p-40, 0x1p-120 / 6, 0x1p-56 / 6, 0},
        {FN_SIN, TYPE_F32, UNIT_RAD, 0x1p-40, 0, -0x1p-40, 0x1p24, 87 << 23},
        {FN_COS, TYPE_F64, UNIT_RAD, 0x1p-400, 1, 0x1p-801, 0x1p-748, 0},
        /* sin(pi - d) = d, where d is what the double pi lacks. */
        {FN_SIN, TYPE_F64, UNIT_RAD, G_PI, 0, -0x1.1a62633145c07p-53, 0x1.1a62633145c07p52,
         0x3CA1A62633145C07},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Target target = target_numbered(CASES[i].fn, CASES[i].type, CASES[i].unit);
        const uint64_t x = bits_of(target, CASES[i].x);
        const uint64_t y = bits_of(target, CASES[i].y);
        const Score score = exact_score(target, x, y);
        assert_at(score.error == CASES[i].error, target, x, y);
        assert_at(score.ulps == CASES[i].ulps, target, x, y);
        assert_at(score.distance == CASES[i].distance, target, x, y);
    }
}

static void test_verdicts(void) {
    const Target sine = target_numbered(FN_SIN, TYPE_F32, UNIT_RAD);
    const uint64_t x = bits_of(sine, 0x1.8p-100); /* sin x is a hair below x */
    g_assert_true(exact_exceeds(sine, x, x, 0, true));
    g_assert_true(exact_exceeds(sine, x, x + 1, 1, true));
    g_assert_false(exact_exceeds(sine, x, x - 1, 1, true));
    g_assert_false(exact_exceeds(sine, x, 0, 0x1.8p-100, false));
    g_assert_false(exact_exceeds(sine, x, 0, INFINITY, false));
    g_assert_true(exact_exceeds(sine, x, bits_of(sine, NAN), INFINITY, false));

    const Target degrees = target_numbered(FN_SIN, TYPE_F32, UNIT_DEG);
    const uint64_t half = bits_of(degrees, 0.5);
    g_assert_false(exact_exceeds(degrees, bits_of(degrees, 30), half, 0, true));
    g_assert_false(exact_exceeds(degrees, bits_of(degrees, 30), half + 1, 1, true));
}

/* IEEE 754 square roots are correctly rounded. */
static void test_rounded(void) {
    const Target wide = target_numbered(FN_SIN, TYPE_F64, UNIT_DEG);
    const Target narrow = target_numbered(FN_COS, TYPE_F32, UNIT_TURN);
    g_assert_cmphex(exact_rounded(wide, double_bits(60)), ==, double_bits(sqrt(0.75)));
    g_assert_cmphex(exact_rounded(narrow, bits_of(narrow, 0.125)), ==,
                    bits_of(narrow, sqrtf(0.5F)));
    g_assert_cmphex(exact_rounded(wide, double_bits(-0.0)), ==, double_bits(-0.0));
    g_assert_cmphex(exact_rounded(wide, double_bits(180)), ==, 0);
    g_assert_true(bits_nan(wide.type->format, exact_rounded(wide, double_bits(INFINITY))));
}

static void test_round(void) {
    const Format half = TYPES[TYPE_F16].format;
    g_assert_cmphex(exact_round_double(half, 65519, MPFR_RNDN), ==, 0x7BFF);
    g_assert_cmphex(exact_round_double(half, 65520, MPFR_RNDN), ==, 0x7C00);
    g_assert_cmphex(exact_round_double(half, 0x1p-25, MPFR_RNDN), ==, 0);
    g_assert_cmphex(exact_round_double(half, 0x3p-25, MPFR_RNDN), ==, 2);
    g_assert_cmphex(exact_round_double(half, -DBL_MIN, MPFR_RNDD), ==, 0x8001);
    g_assert_cmphex(exact_round_double(half, -DBL_MIN, MPFR_RNDU), ==, 0x8000);
    g_assert_cmphex(exact_conversion(TYPES[TYPE_F32].format, &UNITS[UNIT_RAD], &UNITS[UNIT_TURN]),
                    ==, 0x3E22F983);
}

static void test_table(void) {
    float table[12];
    exact_table(&FUNCTIONS[FN_SIN], table, G_N_ELEMENTS(table));
    const float quarter[] = {0, 0.5F, sqrtf(0.75F), 1};
    for (size_t i = 0; i < G_N_ELEMENTS(quarter); i++) {
        g_assert_cmpfloat(table[i], ==, quarter[i]);
        g_assert_cmpfloat(table[6 + i], ==, -quarter[i]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/exact/scores", test_scores);
    g_test_add_func("/exact/verdicts", test_verdicts);
    g_test_add_func("/exact/rounded", test_rounded);
    g_test_add_func("/exact/round", test_round);
    g_test_add_func("/exact/table", test_table);
    return g_test_run();
}
