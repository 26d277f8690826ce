/* Periods that have no name, and inputs of other types: the two references against each other, and
 * MPFR's against plain arithmetic at a high precision. */
#include "harness/support/period.h"
#include "tests/reference/scores.h"

enum { PERIODS = 24, POINTS = 400, PLAIN_BITS = 2000 };

static const Unit *unit_of(const char *text, bool frequency) {
    g_autoptr(GError) error = NULL;
    const Unit *unit = period_unit(text, frequency, (Parameter){"k", 3}, &error);
    g_assert_no_error(error);
    return unit;
}

typedef enum { RATIONAL, OF_PI, POWER, TINY, HUGE_ONE, KINDS } Kind;

/* The text of a random period of this kind, and its value. */
static char *random_period(GRand *random, Kind kind, mpfr_ptr turn) {
    const int above = g_rand_int_range(random, 2, 1 << g_rand_int_range(random, 2, 20));
    const int below = g_rand_int_range(random, 1, 1 << g_rand_int_range(random, 1, 10));
    const int shift = (kind == TINY ? -1 : kind == HUGE_ONE) * g_rand_int_range(random, 40, 80);
    const bool with_pi = kind == OF_PI || (kind > POWER && g_rand_boolean(random));
    MPFR_DECL_INIT(factor, PLAIN_BITS);
    mpfr_set_si(turn, above, MPFR_RNDN);
    if (kind == POWER) {
        mpfr_rootn_ui(turn, turn, below + 1, MPFR_RNDN);
        return g_strdup_printf("%d^(1/%d)", above, below + 1);
    }
    mpfr_div_si(turn, turn, below, MPFR_RNDN);
    mpfr_mul_2si(turn, turn, shift, MPFR_RNDN);
    mpfr_const_pi(factor, MPFR_RNDN);
    if (with_pi)
        mpfr_mul(turn, turn, factor, MPFR_RNDN);
    return g_strdup_printf("%d/%d * 2^%d%s", above, below, shift, with_pi ? " * pi" : "");
}

static void check_value(Target target, mpfr_srcptr turn, uint64_t x) {
    MPFR_DECL_INIT(plain, PLAIN_BITS);
    MPFR_DECL_INIT(given, 200);
    mpfr_const_pi(plain, MPFR_RNDN);
    mpfr_mul_d(plain, plain, bits_value(target.input->format, x), MPFR_RNDN);
    mpfr_mul_ui(plain, plain, 2, MPFR_RNDN);
    mpfr_div(plain, plain, turn, MPFR_RNDN);
    (target.fn->odd ? mpfr_sin : mpfr_cos)(plain, plain, MPFR_RNDN);
    exact_value(given, target, x);
    mpfr_sub(plain, plain, given, MPFR_RNDN);
    const long allowed = mpfr_zero_p(given) ? -800 : mpfr_get_exp(given) - 198;
    assert_at(mpfr_zero_p(plain) || mpfr_get_exp(plain) <= allowed, target, x, 0);
}

static void test_random(const void *kind) {
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed() * KINDS + GPOINTER_TO_INT(kind));
    MPFR_DECL_INIT(turn, PLAIN_BITS);
    for (int round = 0; round < PERIODS; round++) {
        g_autofree char *text = random_period(random, GPOINTER_TO_INT(kind), turn);
        const int input = g_rand_int_range(random, 0, TYPE_COUNT + INTEGER_COUNT);
        const Target target = {&FUNCTIONS[g_rand_boolean(random)],
                               input < TYPE_COUNT ? &TYPES[input] : &INTEGERS[input - TYPE_COUNT],
                               &TYPES[round % TYPE_COUNT], unit_of(text, false)};
        g_test_message("period %s, from %s to %s", text, target.input->name, target.type->name);
        const Format format = target.input->format;
        g_autoptr(GArray) inputs = inputs_for(target, POINTS);
        for (guint i = 0; i < inputs->len; i += 1 + inputs->len / (2 * POINTS)) {
            const uint64_t chance = random_bits(round, i);
            const uint64_t x = with_some_sign(format, g_array_index(inputs, uint64_t, i), chance);
            const uint64_t y =
                result_of_kind(target.type->format, exact_rounded(target, x), chance);
            const Score exact = exact_score(target, x, y);
            check_score(target, x, y);
            assert_at(reference_exceeds(reference_for(target), x, y, exact.ulps, true) ==
                          exact_exceeds(target, x, y, exact.ulps, true),
                      target, x, y);
            if (i % 16 == 0)
                check_value(target, turn, x);
        }
    }
}

/* These come by the billion, so none may be left to MPFR. */
static void test_exact_cases(void) {
    static const struct {
        const char *period;
        int twelfth; /* of some whole number of turns that is 1 more than a multiple of 12 */
    } CASES[] = {{"12", 1}, {"48000", 4000}, {"12/13", 1}, {"1200/37", 100}, {"84/25", 7}};
    static const double SINES[12] = {0, 0.5, NAN, 1, NAN, 0.5, 0, -0.5, NAN, -1, NAN, -0.5};
    for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
        for (int type = 0; type < TYPE_COUNT; type++) {
            const Target target = {FUNCTIONS, input_named("i32"), &TYPES[type],
                                   unit_of(CASES[c].period, false)};
            for (int64_t n = 0; n * CASES[c].twelfth <= INT32_MAX; n += 1 + n / 9) {
                const uint64_t x = n * CASES[c].twelfth;
                if (isnan(SINES[n % 12]))
                    continue;
                const uint64_t y = bits_of(target, SINES[n % 12]);
                const Score score = reference_score_fast(reference_for(target), x, y);
                assert_at(!score.open && score.ulps == 0 && score.distance == 0, target, x, y);
                assert_at(exact_score(target, x, y).ulps == 0, target, x, y);
            }
        }
    }
}

static void test_forms(void) {
    g_assert_true(unit_of("2*pi/65536", true) == unit_of("2^16", false));
    g_assert_true(unit_of("pi/180", true) == &UNITS[UNIT_DEG]);
    g_assert_true(unit_of("2pi", false) == &UNITS[UNIT_RAD]);
    g_assert_true(unit_of("500000^(-2*(k-3)/128)", true) == &UNITS[UNIT_RAD]);
    g_assert_true(unit_of("0.1 + 0.2", false) == unit_of("k/10", false));
    g_assert_true(unit_of("8^(2/3)", false) == unit_of("−2**2 + 0x1p3", false));
    g_assert_true(unit_of("2^3^2", false) == unit_of("512", false));
    g_assert_true(unit_of("6.283185307179586", false) != &UNITS[UNIT_RAD]);
}

static void test_refusals(void) {
    static const char *const CASES[][2] = {
        {"0", "zero"},           {"k - 3", "zero"},        {"-2", "negative"},
        {"1/0", "not a finite"}, {"(-2)^0.5", "finite"},   {"2^2^2^2^2^2^2", "finite"},
        {"1e-40", "between"},    {"2^101", "between"},     {"2^0.5 - 2^0.5", "zero"},
        {"1/2pi", "expected"},   {"(1 + 2", "missing"},    {"", "missing"},
        {"1,5", "expected"},     {"pow(2, 3)", "unknown"}, {"2.f", "unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_test_message("%s", CASES[i][0]);
        g_assert_null(period_unit(CASES[i][0], false, (Parameter){"k", 3}, &error));
        g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
        g_assert_nonnull(strstr(error->message, CASES[i][1]));
    }
}

int main(int argc, char **argv) {
    static const char *const NAMES[KINDS] = {"/periods/rational", "/periods/of-pi",
                                             "/periods/power", "/periods/tiny", "/periods/huge"};
    g_test_init(&argc, &argv, NULL);
    for (Kind kind = 0; kind < KINDS; kind++)
        g_test_add_data_func(NAMES[kind], GINT_TO_POINTER(kind), test_random);
    g_test_add_func("/periods/exact-cases", test_exact_cases);
    g_test_add_func("/periods/forms", test_forms);
    g_test_add_func("/periods/refusals", test_refusals);
    return g_test_run();
}
