#include "tests/common/devices.h"
#include "tests/common/run.h"

static void test_counts(void) {
    static const struct {
        int type;
        const char *text;
        uint64_t count;
    } ROWS[] = {
        {TYPE_F32, "all", 4278190080},
        {TYPE_F32, "-inf:1e39", 4278190080},
        {TYPE_F32, "-pi:pi", 2157060022},
        {TYPE_F32, "-2pi:2*pi", 2173837238},
        {TYPE_F32, "-360:360", 2271739906},
        {TYPE_F32, " 1 : 2 ", (1 << 23) + 1},
        {TYPE_F32, "0:0", 1},
        {TYPE_F32, "-2^17:-2^-1", 18 * (1 << 23) + 1},
        {TYPE_F32, "-0:0", 1},
        {TYPE_F32, "-1e-60:0", 2},
        {TYPE_F32, "-0x1p-149:-1e-60", 1},
        {TYPE_F32, "1e-60:0x1p-148", 2},
        {TYPE_F16, "all", 63488},
        {TYPE_BF16, "0:pi/2", 0x3fc9 + 1},
        {TYPE_F64, "all", 0xffe0000000000000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        const Type *type = &TYPES[ROWS[i].type];
        const Range range = fixture_range(ROWS[i].text, type);
        g_assert_cmpuint(range_count(type->format, range), ==, ROWS[i].count);

        g_autofree char *text = range_text(type->format, range);
        const Range again = fixture_range(text, type);
        g_assert_cmpmem(&again, sizeof again, &range, sizeof range);
    }
}

static void test_refusals(void) {
    static const char *const ROWS[][2] = {
        {"2:1", "reversed"},    {"0.1:0.1", "empty"},
        {"1e39:1e40", "empty"}, {"-2e-60:-1e-60", "empty"},
        {"1", "A:B"},           {"", "A:B"},
        {"1:2:3", "A:B"},       {"nan:1", "NaN"},
        {"0:x", "0:x"},         {":1", ":1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(GError) error = NULL;
        Range range;
        g_assert_false(range_parse(ROWS[i][0], &TYPES[TYPE_F32], &range, &error));
        g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
        assert_contains(error->message, ROWS[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/range/counts", test_counts);
    g_test_add_func("/range/refusals", test_refusals);
    return g_test_run();
}
