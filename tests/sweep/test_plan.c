#include "harness/sweep/plan.h"
#include "tests/common/devices.h"

static Tally *tally_for(int type, const char *range) {
    const Target target = target_of(&FUNCTIONS[FN_SIN], &TYPES[type], &UNITS[UNIT_RAD]);
    return tally_new(target, fixture_range(range, target.type));
}

/* Checks that each tile keeps to the range, one binade and one part of the envelope, and that tiles
 * do not overlap. Adds their points to the tally's binades, and gives the sum of their weights. */
static double walk(const Plan *plan, Tally *tally) {
    const Format format = tally->target.type->format;
    uint64_t next[2] = {0, 0};
    double total = 0;
    for (uint64_t index = 0; index < plan->tiles; index++) {
        double weight;
        const Tile tile = plan_tile(plan, index, &weight);
        for (uint32_t side = 0; side <= tile.mirrored; side++) {
            const uint64_t flip = side ? format_sign(format) : 0;
            const uint64_t first = tile_input(&tile, 0) | flip;
            const uint64_t last = tile_input(&tile, tile.count - 1) | flip;
            g_assert_true(range_contains(format, tally->range, first));
            g_assert_true(range_contains(format, tally->range, last));
            g_assert_cmpint(binade_of(format, first), ==, binade_of(format, last));
            g_assert_cmpint(tally_envelope_bin(tally, first), ==, tally_envelope_bin(tally, last));
            g_assert_cmpuint(bits_magnitude(format, first), >=, next[bits_negative(format, first)]);
            next[bits_negative(format, first)] = bits_magnitude(format, last) + 1;
            tally->binades[binade_of(format, first)].points += tile.count;
            tally->total.points += tile.count;
            total += weight * tile.count;
        }
    }
    return total;
}

static void test_exhaustive(void) {
    static const char *const RANGES[] = {"all", "-pi:pi", "-1:100", "-7:0.25", "-3:-2", "0:0"};
    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        g_autoptr(Tally) tally = tally_for(TYPE_F32, RANGES[i]);
        g_autoptr(Plan) plan = plan_new(tally, 0, 1);
        g_assert_true(plan->exhaustive);
        g_assert_cmpfloat_with_epsilon(walk(plan, tally), 1, 1e-6);
        g_assert_cmpuint(tally->total.points, ==,
                         range_count(TYPES[TYPE_F32].format, tally->range));
    }
}

/* A uniform grid of a million points would never see that sin(1e-7) is 0. */
static void test_samples_reach_every_binade(void) {
    static const uint64_t SAMPLES[] = {1, 1000003, 3000000000};
    for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
        g_autoptr(Tally) tally = tally_for(TYPE_F32, "all");
        g_autoptr(Plan) plan = plan_new(tally, SAMPLES[i], 1);
        g_assert_false(plan->exhaustive);
        g_assert_cmpfloat_with_epsilon(walk(plan, tally), 1, 1e-6);
        g_assert_cmpuint(tally->total.points, ==, MAX(SAMPLES[i], 2 * 277));
        for (int binade = 0; binade < 277; binade++)
            g_assert_cmpuint(tally->binades[binade].points, >=, 2);
    }
}

static void test_binary64_shares(void) {
    g_autoptr(Tally) tally = tally_for(TYPE_F64, "all");
    g_autoptr(Plan) plan = plan_new(tally, 0, 1);
    walk(plan, tally);
    uint64_t busy = 0;
    for (int exponent = -27; exponent < 31; exponent++)
        busy += tally->binades[exponent + 1074].points;
    g_assert_cmpuint(tally->total.points, ==, (uint64_t)1 << 32);
    g_assert_cmpuint(busy, ==, (uint64_t)1 << 31);
}

static void test_seed(void) {
    g_autoptr(Tally) tally = tally_for(TYPE_F64, "1:2");
    uint64_t inputs[3];
    for (int i = 0; i < 3; i++) {
        g_autoptr(Plan) plan = plan_new(tally, 1000, i < 2 ? 7 : 8);
        double weight;
        const Tile tile = plan_tile(plan, 0, &weight);
        inputs[i] = tile_input(&tile, 0);
    }
    g_assert_cmpuint(inputs[0], ==, inputs[1]);
    g_assert_cmpuint(inputs[0], !=, inputs[2]);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/exhaustive", test_exhaustive);
    g_test_add_func("/plan/samples-reach-every-binade", test_samples_reach_every_binade);
    g_test_add_func("/plan/float64-shares", test_binary64_shares);
    g_test_add_func("/plan/seed", test_seed);
    return g_test_run();
}
