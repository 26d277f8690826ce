#include "harness/compile/catalogue.h"
#include "harness/jobs/choose/choice.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

/* Saves the header, and runs the command that its comment gives. That must pass, with the same
 * largest error. */
static void assert_checks_again(const json_t *choice) {
    const char *header = json_text_at(choice, "cuda");
    g_auto(GStrv) parts = g_regex_split_simple("(?m)^//   sinescope (.*)$", header, 0, 0);
    g_autofree char *command = g_strconcat(parts[1], " --json", NULL);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    assert_contains(command, json_text_at(choice, "expression"));
    g_autoptr(Scratch) folder = fixture_folder();
    g_free(fixture_file(folder, "chosen_sin.cuh", header));
    g_free(fixture_file(folder, "chosen_cos.cuh", header));
    g_autoptr(Run) run =
        run_program(&(Invocation){.args = (const char *const *)words, .directory = folder->path});
    assert_status(run, 0);
    g_autoptr(json_t) again = run_json(run);
    g_assert_cmpfloat(json_number_at(again, "sweeps/0/max_abs/value"), ==,
                      json_number_at(choice, "max_abs"));
}

static const json_t *candidate_named(const json_t *choice, const char *name) {
    const json_t *all = json_at(choice, "candidates");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (g_str_equal(json_text_at(json_array_get(all, i), "method"), name))
            return json_array_get(all, i);
    g_error("%s is no candidate", name);
}

static void test_long_context(void) {
    g_autoptr(json_t) choice =
        run_for_json(0, ARGS("choose", "--range", "512:4096", "--max-abs", "1e-5"));
    g_assert_cmpfloat(json_number_at(choice, "max_abs"), <=, 1e-5);
    g_assert_cmpfloat(json_number_at(choice, "points"), ==, 3 * 0x1p23 + 1);
    g_assert_cmpstr(json_text_at(candidate_named(choice, "__sinf"), "verdict"), ==, "fails");
    g_assert_true(
        json_is_true(json_at(candidate_named(choice, "__sinf"), "first_failure/exhaustive")));
    assert_contains(json_text_at(choice, "gpu"), "NVIDIA");
    assert_checks_again(choice);
}

typedef struct {
    const char *name;
    const char *arguments;
    const char *code; /* part of what it must write */
} Request;

static void test_request(const void *data) {
    const Request *request = data;
    g_autofree char *command = g_strconcat("choose --backend cpu ", request->arguments, NULL);
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    g_autoptr(json_t) choice = run_for_json(0, (const char *const *)words);
    g_assert_true(json_is_true(json_at(choice, "composed")));
    assert_contains(json_text_at(choice, "cuda"), request->code);
    assert_checks_again(choice);
    /* Plain interpolation needs 2 pi / sqrt(8e-5) = 703 entries. */
    if (!json_is_null(json_at(choice, "table_size")))
        g_assert_cmpfloat(json_number_at(choice, "table_size"), <, 703);
}

/* No other test has this range, whose fits would then be in the cache. */
static void test_without_sollya(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_free(fixture_script(folder, "sollya", "#!/bin/sh\nexit 1"));
    g_autofree char *path = g_strconcat("PATH=", folder->path, ":", g_getenv("PATH"), NULL);
    g_autoptr(Run) run =
        run_program(&(Invocation){.args = ARGS("choose", "--range", "0.125:0.13579", "--max-ulp",
                                               "2", "--family", "polynomials"),
                                  .env = ARGS(path)});
    assert_status(run, 1);
    assert_contains(run->err, "polynomials were left out: degree-");
}

static void test_own_code_is_ranked(void) {
    g_autoptr(json_t) choice = run_for_json(0, ARGS("choose", "--range", "1:1.01", "--max-abs",
                                                    "0.01", "--expr", "0.84f", "--backend", "cpu"));
    g_assert_cmpstr(json_text_at(choice, "method"), ==, "0.84f");
    g_assert_true(json_is_true(json_at(choice, "candidates/0/estimated")));
    assert_checks_again(choice);
}

static void test_nothing_qualifies(void) {
    g_autoptr(json_t) choice =
        run_for_json(1, ARGS("choose", "--type", "f16", "--max-ulp", "0.25", "--family", "half"));
    g_assert_true(json_is_null(json_at(choice, "method")));
    g_autoptr(Run) no_budget = run_sinescope("choose", "--range", "0:1");
    assert_status(no_budget, 2);
    g_autoptr(Run) no_family = run_sinescope("choose", "--max-ulp", "1", "--family", "cordic");
    assert_status(no_family, 2);
    assert_contains(no_family->err, "Tables");
}

/* What is printed must be what was proved: the same bits, compiled as a user's own code. */
static void test_source_is_the_method(void) {
    static const char *const NAMES[] = {"sinpif", "sin-faithful"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(Method) method = method_copy(catalogue_find(NAMES[i], NULL));
        method->target.unit = &UNITS[UNIT_RAD];
        g_autoptr(Method) pasted = method_new("chosen_sin(x)");
        pasted->source = listed_code(method);

        const SweepRequest request = {.range = fixture_range("-100:100", method->target.type),
                                      .samples = 100000};
        g_autoptr(SweepRecord) want = fixture_sweep(fixture_device("auto"), method, &request);
        g_autoptr(SweepRecord) got = fixture_sweep(fixture_device("auto"), pasted, &request);
        g_assert_cmphex(got->tally->total.digest, ==, want->tally->total.digest);
    }
}

static void test_faithful_pair(void) {
    for (const char *const *name = ARGS("sin-faithful", "cos-faithful"); *name; name++)
        json_decref(
            run_for_json(0, ARGS("sweep", *name, "--range", "-105615:105615", "--max-ulp", "0.89",
                                 "--samples", g_test_thorough() ? "2^32" : "2^24")));
}

static void test_no_double_intrinsic(void) {
    g_autoptr(Run) run = run_sinescope("eval", "--expr", "__sin(x)", "--type", "f64", "1");
    assert_status(run, 2);
    assert_contains(run->err, "no __sin or __cos for double");
}

int main(int argc, char **argv) {
    static const Request REQUESTS[] = {
        {"polynomial", "--range 0.01:pi/4 --max-ulp 2", "return fmaf(z * x, p, x);"},
        /* As Sollya fits them, all polynomials without a reduction err by over 2 ULP here. */
        {"tuned", "--range 0.1:pi/2 --max-ulp 1.8", "return fmaf(z * x, p, x);"},
        {"identity", "--range 1e-5:1e-4 --max-ulp 1", "return x;"},
        {"narrower-type", "--type f64 --range -pi:pi --max-abs 1e-5 --samples 2^22", "(float)x"},
        {"exact-turns", "--unit deg --fn cos --range 9000:36000 --max-abs 1e-6",
         "fmaf(k, -360.0f, x)"},
        {"table", "--unit deg --range 1:360 --max-abs 1e-5 --family tables", "_table[i + 1]"},
    };
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/choose/long-context", test_long_context);
    for (size_t i = 0; i < G_N_ELEMENTS(REQUESTS); i++)
        g_test_add_data_func(text_printf("/choose/%s", REQUESTS[i].name).text, &REQUESTS[i],
                             test_request);
    g_test_add_func("/choose/without-sollya", test_without_sollya);
    g_test_add_func("/choose/own-code-is-ranked", test_own_code_is_ranked);
    g_test_add_func("/choose/nothing-qualifies", test_nothing_qualifies);
    g_test_add_func("/choose/source-is-the-method", test_source_is_the_method);
    g_test_add_func("/choose/faithful-pair", test_faithful_pair);
    g_test_add_func("/choose/no-double-intrinsic", test_no_double_intrinsic);
    return g_test_run();
}
