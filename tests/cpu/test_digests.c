/* The CPU backend against digests that other code measured on an H100. */
#include "tests/common/published.h"

enum { SHORT_POINTS = 1 << 25 };

static void test_short(void) {
    assert_published_digests(fixture_device("cpu"), 0, SHORT_POINTS);
}

static void test_long(void) {
    assert_published_digests(fixture_device("cpu"), SHORT_POINTS + 1, UINT64_MAX);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    if (g_test_thorough())
        g_test_add_func("/cpu/published-digests-of-every-float", test_long);
    else
        g_test_add_func("/cpu/published-digests", test_short);
    return g_test_run();
}
