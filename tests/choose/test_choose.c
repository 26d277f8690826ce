#include "harness/compile/catalogue.h"
#include "harness/jobs/choose/choice.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static void test_long_context(void) {
    g_autoptr(json_t) choice =
        run_for_json(0, ARGS("choose", "--range", "512:4096", "--max-abs", "1e-4"));
    g_assert_cmpstr(json_text_at(choice, "method"), ==, "__sinf-reduced");
    g_assert_cmpfloat(json_number_at(choice, "max_abs"), <, 1e-6);
    g_assert_cmpfloat(json_number_at(choice, "points"), ==, 3 * 0x1p23 + 1);
    g_assert_cmpstr(json_text_at(choice, "candidates/0/method"), ==, "__sinf");
    g_assert_cmpstr(json_text_at(choice, "candidates/0/first_failure/x"), ==, "0x1.921fbcp+9");
    assert_contains(json_text_at(choice, "gpu"), "NVIDIA");
}

/* The smallest N with sin(pi / N) <= 1e-3 is 3142, and with (2 pi / N)^2 / 8 <= 1e-3 it is 71. */
static void test_tables_are_sized(void) {
    g_autoptr(json_t) choice =
        run_for_json(0, ARGS("choose", "--range", "64:65", "--unit", "deg", "--max-abs", "1e-3"));
    int seen = 0;
    for (size_t i = 0; i < json_array_size(json_at(choice, "candidates")); i++) {
        const json_t *candidate = json_array_get(json_at(choice, "candidates"), i);
        const bool nearest = g_str_equal(json_text_at(candidate, "method"), "lut-nearest");
        if (nearest || g_str_equal(json_text_at(candidate, "method"), "lut-linear")) {
            g_assert_cmpfloat_with_epsilon(json_number_at(candidate, "table_size"),
                                           nearest ? 3142 : 71, 1.5);
            seen++;
        }
    }
    g_assert_cmpint(seen, ==, 2);
}

static void test_nothing_qualifies(void) {
    g_autoptr(json_t) choice =
        run_for_json(1, ARGS("choose", "--type", "f16", "--max-ulp", "0.25"));
    g_assert_true(json_is_null(json_at(choice, "method")));
    g_autoptr(Run) no_budget = run_sinescope("choose", "--range", "0:1");
    assert_status(no_budget, 2);
}

/* What is printed must be what was proved: the same bits, compiled as a user's own header. */
static void test_source_is_the_method(void) {
    static const char *const NAMES[] = {"lut-linear-global", "sinpif", "sin-polynomial"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(Method) method = method_copy(catalogue_find(NAMES[i], NULL));
        method->target.unit = &UNITS[UNIT_RAD];
        g_autofree char *source = choice_source(method);
        g_autoptr(Scratch) folder = fixture_folder();
        g_autoptr(Method) pasted = method_new("chosen_sin(x)");
        pasted->includes = g_new0(char *, 2);
        pasted->includes[0] = fixture_file(folder, "pasted.cuh", source);
        pasted->table = g_strdup(method->table);
        pasted->table_size = method->table_size;

        const SweepRequest request = {.range = fixture_range("-100:100", method->target.type),
                                      .samples = 100000};
        g_autoptr(SweepRecord) want = fixture_sweep(fixture_device("auto"), method, &request);
        g_autoptr(SweepRecord) got = fixture_sweep(fixture_device("auto"), pasted, &request);
        g_assert_cmphex(got->tally->total.digest, ==, want->tally->total.digest);
    }
}

static void test_no_double_intrinsic(void) {
    g_autoptr(Run) run = run_sinescope("eval", "--expr", "__sin(x)", "--type", "f64", "1");
    assert_status(run, 2);
    assert_contains(run->err, "no __sin or __cos for double");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/choose/long-context", test_long_context);
    g_test_add_func("/choose/tables-are-sized", test_tables_are_sized);
    g_test_add_func("/choose/nothing-qualifies", test_nothing_qualifies);
    g_test_add_func("/choose/source-is-the-method", test_source_is_the_method);
    g_test_add_func("/choose/no-double-intrinsic", test_no_double_intrinsic);
    return g_test_run();
}
