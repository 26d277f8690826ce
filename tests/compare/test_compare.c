#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static Scratch *folder;

static char *swept(const char *name, const char *expression, const char *range) {
    char *path = scratch_file(folder, name);
    g_autoptr(Run) run =
        run_sinescope("sweep", "--type", "f16", "--expr", expression, "--range", range, "-o", path);
    assert_status(run, 0);
    return path;
}

static void test_changes(void) {
    g_autofree char *good = swept("good.json", "hsin(x)", "-100:100");
    g_autofree char *bad =
        swept("bad.json", "(float)x >= 4 && (float)x < 16 ? __half(0) : hsin(x)", "-100:100");
    g_autofree char *narrow = swept("narrow.json", "hsin(x)", "0:100");

    g_autoptr(json_t) same = run_for_json(0, ARGS("compare", good, good));
    g_assert_cmpstr(json_text_at(same, "comparisons/0/change"), ==, "identical");
    g_autoptr(Run) worse = run_sinescope("compare", good, bad);
    assert_status(worse, 1);
    assert_contains(worse->out, "bits differ for |x| in [2^2, 2^4)\n");
    g_autoptr(json_t) better = run_for_json(0, ARGS("compare", bad, good));
    g_assert_cmpstr(json_text_at(better, "comparisons/0/change"), ==, "different");
    g_assert_cmpfloat(json_number_at(better, "comparisons/0/binades/1/exponent"), ==, 3);
    g_autoptr(Run) unlike = run_sinescope("compare", good, narrow);
    assert_status(unlike, 2);
    assert_contains(unlike->out, "not compared: the ranges differ");
}

/* The maxima stay as they were, and fewer results are misrounded; but one binade is ruined. */
static void test_hidden_regression(void) {
    g_autofree char *old =
        swept("old.json", "(float)x > 64 ? __half(-2) : (float)x < 1 ? x : hsin(x)", "0:400");
    g_autofree char *new = swept(
        "new.json", "(float)x > 64 ? __half(-2) : (float)x > 1 && (float)x < 1.01f ? x : hsin(x)",
        "0:400");
    g_autoptr(json_t) result = run_for_json(1, ARGS("compare", old, new));
    assert_contains(json_text_at(result, "comparisons/0/reason"), "binade");
}

static void test_series(void) {
    g_autofree char *path = scratch_file(folder, "series.json");
    g_autoptr(json_t) sweeps = run_for_json(0, ARGS("sweep", "__sinf", "--input", "u8", "--for",
                                                    "k=1:2", "--period", "7*k", "-o", path));
    g_autoptr(Run) run = run_sinescope("compare", path, path);
    assert_contains(run->out, "__sinf, k = 2");
    g_autoptr(json_t) json = run_for_json(0, ARGS("compare", path, path));
    g_assert_cmpfloat(json_number_at(json, "comparisons/1/parameter/value"), ==, 2);
}

static void test_recording_with_itself(void) {
    g_autoptr(Run) run =
        run_sinescope("compare", "reports/recorded/gpu.json", "reports/recorded/gpu.json");
    assert_status(run, 0);
    assert_contains(run->out, " identical, 0 different, 0 worse, 0 not compared");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(Scratch) scratch = fixture_folder();
    folder = scratch;
    g_test_add_func("/compare/changes", test_changes);
    g_test_add_func("/compare/hidden-regression", test_hidden_regression);
    g_test_add_func("/compare/series", test_series);
    g_test_add_func("/compare/recording-with-itself", test_recording_with_itself);
    return g_test_run();
}
