/* Scores and verdicts of the fast reference against those of MPFR. */
#include "tests/reference/scores.h"

#include <float.h>

static void test_scores(const void *index) {
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    g_autoptr(GArray) inputs = inputs_for(target, 3000);
    guint open = 0;
    for (guint i = 0; i < inputs->len; i++) {
        const uint64_t chance = random_bits(3, i);
        const uint64_t x = with_some_sign(format, g_array_index(inputs, uint64_t, i), chance);
        open += check_score(target, x, result_of_kind(format, exact_rounded(target, x), chance));
    }
    g_test_message("%u of %u points are open", open, inputs->len);
    g_assert_cmpuint(open, <, inputs->len / 100);
}

static void check_verdict(Target target, uint64_t x, uint64_t y, double bound, bool in_ulps) {
    assert_at(reference_exceeds(reference_for(target), x, y, bound, in_ulps) ==
                  exact_exceeds(target, x, y, bound, in_ulps),
              target, x, y);
}

static void test_verdicts(const void *index) {
    static const double BOUNDS[] = {0, 0.5, 1, 2, 1e-7, 1e-300, DBL_MAX, INFINITY};
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    g_autoptr(GArray) inputs = inputs_for(target, 0);
    for (guint i = 0; i < inputs->len; i += 1 + inputs->len / 1000) {
        const uint64_t chance = random_bits(4, i);
        const uint64_t x = with_some_sign(format, g_array_index(inputs, uint64_t, i), chance);
        const uint64_t y = result_of_kind(format, exact_rounded(target, x), chance);
        const bool in_ulps = chance >> 32 & 1;
        const Score score = exact_score(target, x, y);
        check_verdict(target, x, y, BOUNDS[(chance >> 40) % G_N_ELEMENTS(BOUNDS)], in_ulps);
        check_verdict(target, x, y, in_ulps ? score.ulps : fabs(score.error), in_ulps);
    }
}

/* The ends of a run are where f can be farthest from its first value. */
static void test_enclosures(const void *index) {
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    g_autoptr(GArray) inputs = inputs_for(target, 0);
    for (guint i = 0; i < inputs->len; i += 1 + inputs->len / 300) {
        const uint64_t first = g_array_index(inputs, uint64_t, i);
        const uint64_t last = MIN(first + i % 100, format_infinity(format) - 1);
        const Enclosure f =
            reference_enclose(reference_for(target), reference_for(target)->scheme, first, last);
        MPFR_DECL_INIT(gap, 128);
        exact_value(gap, target, last);
        mpfr_sub_d(gap, gap, f.centre, MPFR_RNDN);
        assert_at(fabs(mpfr_get_d(gap, MPFR_RNDA)) <= f.radius, target, first, last);
    }
}

/* Inputs like these come by the billion, so the fast reference must settle them. */
static void check_settled(Target target, double angle) {
    const Format format = target.type->format;
    const uint64_t x = bits_of(target, angle);
    const uint64_t rounded = exact_rounded(target, x);
    for (int steps = -1; steps <= 1; steps++) {
        const uint64_t y = stepped(format, rounded, steps);
        assert_at(!check_score(target, x, y), target, x, y);
        for (int halves = 0; halves <= 4; halves++)
            check_verdict(target, x, y, halves / 2.0, true);
    }
}

static void test_tiny_arguments(const void *index) {
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    check_settled(target, 0);
    for (int exponent = format_etiny(format); exponent < -format.precision / 2 - 3;
         exponent += format_is_wide(format) ? 17 : 1)
        check_settled(target, ldexp(1, exponent));
}

static void test_exact_cases(void) {
    for (int i = 0; i < TARGET_COUNT; i++) {
        const Target target = target_at(i);
        const double turn = (double)target.unit->period;
        if (turn == 0)
            continue;
        for (int quarters = -8; quarters <= 8; quarters++)
            check_settled(target, quarters * turn / 4);
        for (int twelfths = -12; turn == 360 && twelfths <= 12; twelfths++)
            check_settled(target, twelfths * 30);
        const int emax = format_emax(target.type->format);
        check_settled(target, ldexp(45, emax - 6));
        check_settled(target, ldexp(15, emax - 4));
    }
}

/* Here f is too close to a float32 midpoint for a double to tell its side. */
static void test_near_midpoints(void) {
    static const struct {
        int fn;
        double x;
    } CASES[] = {{FN_SIN, 0x1.33333p+13},
                 {FN_COS, 0x1.4555p+51},
                 {FN_COS, 0x1.3170fp+63},
                 {FN_COS, 0x1.2b9622p+67}};
    const Format format = TYPES[TYPE_F32].format;
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Target narrow = target_numbered(CASES[i].fn, TYPE_F32, UNIT_RAD);
        const Target wide = target_numbered(CASES[i].fn, TYPE_F64, UNIT_RAD);
        const uint64_t x = bits_of(narrow, CASES[i].x);
        const uint64_t right = exact_rounded(narrow, x);
        const double f = bits_double(exact_rounded(wide, double_bits(CASES[i].x)));
        const uint64_t wrong = stepped(format, right, f > bits_value(format, right) ? 1 : -1);
        const double midpoint = (bits_value(format, right) + bits_value(format, wrong)) / 2;
        g_assert_cmpfloat_with_epsilon(f / midpoint, 1, 0x1p-51);

        const Reference *reference = reference_for(narrow);
        g_assert_true(reference_score_fast(reference, x, wrong).open);
        g_assert_cmpuint(reference_score(reference, x, right).distance, ==, 0);
        g_assert_cmpuint(reference_score(reference, x, wrong).distance, ==, 1);
        g_assert_true(reference_exceeds(reference, x, wrong, 0.5, true));
        g_assert_false(reference_exceeds(reference, x, right, 0.5, true));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_target("/reference/scores", test_scores);
    add_for_each_target("/reference/verdicts", test_verdicts);
    add_for_each_target("/reference/enclosures", test_enclosures);
    add_for_each_target("/reference/tiny-arguments", test_tiny_arguments);
    g_test_add_func("/reference/exact-cases", test_exact_cases);
    g_test_add_func("/reference/near-midpoints", test_near_midpoints);
    return g_test_run();
}
