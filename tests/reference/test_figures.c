#include "tests/reference/targets.h"

/* The expected terms were worked out from the digest's definition with unbounded integers. */
static void test_digest(void) {
    const Format format = TYPES[TYPE_F32].format;
    g_assert_cmphex(digest_term(format, 0x3F800000, 0x3F576AA4), ==, 0xF9F41343C1736B9A);
    g_assert_cmphex(digest_term(format, 0xBF800000, 0xFFFFFFFF), ==, 0x2D01D1931330BB44);
    g_assert_cmphex(digest_term(format, 0xBF800000, 0x7FC00000), ==, 0x2D01D1931330BB44);
    g_assert_cmphex(digest_term(format, 0xBF800000, 0x7F800000), !=, 0x2D01D1931330BB44);
}

static void test_histogram(void) {
    g_assert_cmpint(histogram_bin(0), ==, 0);
    g_assert_cmpint(histogram_bin(INFINITY), ==, HISTOGRAM_BINS - 1);
    g_assert_true(isinf(histogram_edge(HISTOGRAM_BINS - 1)));
    for (int bin = 0; bin < HISTOGRAM_BINS - 1; bin++) {
        const double edge = ldexp(bin % 2 ? 0.375 : 0.25, bin / 2);
        g_assert_cmpfloat(histogram_edge(bin), ==, edge);
        g_assert_cmpint(histogram_bin(edge), ==, bin);
        g_assert_cmpint(histogram_bin(nextafter(edge, INFINITY)), ==, bin + 1);
    }
}

static void test_key(void) {
    g_assert_cmpfloat(score_key(-(1 + 0x1p-25)), ==, 1);
    g_assert_cmpfloat(score_key(1 + 0x3p-25), ==, 1 + 0x1p-23);
    g_assert_true(isinf(score_key(INFINITY)));
}

static void test_binades(void) {
    for (int type = 0; type < TYPE_COUNT; type++) {
        const Format format = TYPES[type].format;
        for (int binade = 1; binade < binade_count(format); binade++) {
            const uint64_t first = binade_start(format, binade);
            g_assert_cmpfloat(bits_value(format, first), ==,
                              ldexp(1, format_etiny(format) + binade));
            g_assert_cmpint(binade_of(format, first), ==, binade);
            g_assert_cmpint(binade_of(format, first - 1), ==, binade - 1);
        }
        g_assert_cmphex(binade_start(format, binade_count(format)), ==, format_infinity(format));
    }
}

/* Otherwise the greatest distance would depend on which points share a tile with a NaN. */
static void test_distance_saturates(void) {
    const Format format = TYPES[TYPE_F64].format;
    const int64_t one = bits_ordinal(format, double_bits(1));
    g_assert_cmpuint(score_distance(format, double_bits(-1), 1, one), ==, 2 * (uint64_t)one);
    g_assert_cmpuint(score_distance(format, double_bits(-1e308), 1, one), ==, INT64_MAX);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figures/digest", test_digest);
    g_test_add_func("/figures/histogram", test_histogram);
    g_test_add_func("/figures/key", test_key);
    g_test_add_func("/figures/binades", test_binades);
    g_test_add_func("/figures/distance-saturates", test_distance_saturates);
    return g_test_run();
}
