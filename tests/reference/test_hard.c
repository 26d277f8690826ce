#include "tests/reference/targets.h"

#include "reference/records.h"

static bool holds(const uint64_t *inputs, size_t count, uint64_t x) {
    for (size_t i = 0; i < count; i++)
        if (inputs[i] == x)
            return true;
    return false;
}

static void test_shape(const void *index) {
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    g_autofree uint64_t *inputs = NULL;
    const size_t count = hard_inputs(target, &inputs);
    g_assert_cmphex(inputs[0], ==, 0);
    g_assert_cmphex(inputs[count - 1], ==, format_infinity(format) - 1);
    int crossings = 0;
    for (size_t i = 1; i < count; i++) {
        g_assert_cmphex(inputs[i - 1], <, inputs[i]);
        crossings += inputs[i] == inputs[i - 1] + 1 &&
                     binade_of(format, inputs[i]) != binade_of(format, inputs[i - 1]);
    }
    g_assert_cmpint(crossings, ==, binade_count(format) - 1);
}

/* The fraction of 2^step, counted in 1/parts turn, to 128 bits. */
static __uint128_t parts_per_step(const Unit *unit, unsigned long parts, int step) {
    MPFR_DECL_INIT(value, 512);
    exact_turn(value, unit);
    mpfr_ui_div(value, parts, value, MPFR_RNDN);
    mpfr_mul_2si(value, value, step, MPFR_RNDN);
    __uint128_t fraction = 0;
    for (int word = 0; word < 2; word++) {
        mpfr_frac(value, value, MPFR_RNDN);
        mpfr_mul_2ui(value, value, 64, MPFR_RNDN);
        fraction = fraction << 64 | mpfr_get_ui(value, MPFR_RNDZ);
    }
    return fraction;
}

/* How far m steps are from a whole number of parts, in units of 2^-64. */
static uint64_t miss(__uint128_t fraction, uint64_t m) {
    const uint64_t part = (uint64_t)((fraction * m + ((uint64_t)1 << 63)) >> 64);
    return MIN(part, -part);
}

/* No value of the binade comes closer than the best hard input in it. */
static void check_binade(Target target, int exponent, unsigned long parts) {
    const Format format = target.type->format;
    const __uint128_t fraction =
        parts_per_step(target.unit, parts, exponent - format.precision + 1);
    const uint64_t least = format_min_normal(format);
    const uint64_t first = bits_of(target, ldexp(1, exponent));
    g_autofree uint64_t *inputs = NULL;
    const size_t count = hard_inputs(target, &inputs);
    uint64_t listed = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        if (inputs[i] - first < least)
            listed = MIN(listed, miss(fraction, least + (inputs[i] - first)));
    uint64_t closest = UINT64_MAX;
    for (uint64_t m = least; m < 2 * least; m++)
        closest = MIN(closest, miss(fraction, m));
    assert_at(listed == closest, target, first, 0);
}

static void test_closest(void) {
    static const int NARROW[] = {TYPE_F16, TYPE_BF16};
    for (unsigned long parts = 2; parts <= 4; parts += 2) {
        for (int unit = UNIT_RAD; unit <= UNIT_DEG; unit++)
            for (size_t i = 0; i < G_N_ELEMENTS(NARROW); i++)
                for (int exponent = -6; exponent <= format_emax(TYPES[NARROW[i]].format);
                     exponent++)
                    check_binade(target_numbered(FN_SIN, NARROW[i], unit), exponent, parts);
        for (int exponent = 7; exponent <= 127; exponent += 8)
            check_binade(target_numbered(FN_SIN, TYPE_F32, UNIT_RAD), exponent, parts);
    }
}

/* The input from 1 on that is closest to a multiple of pi/2, with its distance in radians. */
static double closest_of_type(int type, double *distance) {
    const Format format = TYPES[type].format;
    g_autofree uint64_t *inputs = NULL;
    const size_t count = hard_inputs(target_numbered(FN_SIN, type, UNIT_RAD), &inputs);
    double closest = 0;
    *distance = INFINITY;
    for (size_t i = 0; i < count; i++) {
        for (int fn = 0; fn < FN_COUNT && inputs[i] >= format_one(format); fn++) {
            const uint64_t y = exact_rounded(target_numbered(fn, type, UNIT_RAD), inputs[i]);
            if (fabs(bits_value(format, y)) < *distance) {
                *distance = fabs(bits_value(format, y));
                closest = bits_value(format, inputs[i]);
            }
        }
    }
    return closest;
}

/* Fact 2 of reference/fast.h. Both worst cases are well known from the literature on range
 * reduction. */
static void test_distance_from_zeros(void) {
    double distance;
    g_assert_cmpfloat(closest_of_type(TYPE_F32, &distance), ==, ldexp(16367173, 72));
    g_assert_cmpfloat(distance, >, 0x1p-30);
    g_assert_cmpfloat(closest_of_type(TYPE_F64, &distance), ==, ldexp(6381956970095103, 797));
    g_assert_cmpfloat(distance, >, 0x1p-61);
}

static void check_listed(Target target, double angle, int radius) {
    g_autofree uint64_t *inputs = NULL;
    const size_t count = hard_inputs(target, &inputs);
    for (int steps = -radius; steps <= radius; steps++) {
        const uint64_t x = bits_of(target, angle) + steps;
        assert_at(holds(inputs, count, x), target, x, 0);
    }
}

static void test_landmarks(void) {
    check_listed(target_numbered(FN_SIN, TYPE_F32, UNIT_RAD), 105615, 2);
    check_listed(target_numbered(FN_COS, TYPE_F32, UNIT_DEG), 105615 * 180 / G_PI, 2);
    check_listed(target_numbered(FN_SIN, TYPE_F64, UNIT_RAD), 0x1p31, 2);
    check_listed(target_numbered(FN_SIN, TYPE_F64, UNIT_RAD), 39800, 2);
    check_listed(target_numbered(FN_SIN, TYPE_F64, UNIT_RAD), 7 * G_PI / 4, 2);
    check_listed(target_numbered(FN_SIN, TYPE_F16, UNIT_DEG), 330, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN_INPUTS); i++) {
        const KnownInput *known = &KNOWN_INPUTS[i];
        const Target target = target_numbered(known->fn, known->type, known->unit);
        g_assert_cmpfloat(bits_value(target.type->format, bits_of(target, known->x)), ==, known->x);
        check_listed(target, known->x, 0);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_target("/hard/shape", test_shape);
    g_test_add_func("/hard/closest", test_closest);
    g_test_add_func("/hard/distance-from-zeros", test_distance_from_zeros);
    g_test_add_func("/hard/landmarks", test_landmarks);
    return g_test_run();
}
