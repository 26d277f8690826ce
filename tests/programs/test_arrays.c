/* Arrays into and out of `eval`, and the names of output files. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static void test_forms(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    static const char *const NAMES[][2] = {
        {"x.npy", "y.NPY"}, {"x.bin", "y.raw"}, {"x.txt", "y.bin"}};
    g_autofree char *first = scratch_file(folder, NAMES[0][0]);
    g_autofree char *digest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *x = scratch_file(folder, NAMES[i][0]);
        g_autofree char *y = scratch_file(folder, NAMES[i][1]);
        g_autoptr(Run) emitted = run_sinescope("check", "--emit-inputs", x, "--samples", "40000");
        g_autoptr(Run) evaluated = run_sinescope("eval", "sinf", "--inputs", x, "-o", y);
        assert_status(evaluated, 0);
        g_assert_cmpstr(evaluated->out, ==, "");
        g_autoptr(json_t) checked = run_for_json(
            0, ARGS("check", first, y, "--type", "f32", "--no-match", "--max-ulp", "1.5"));
        digest = digest ? digest : g_strdup(json_text_at(checked, "sweeps/0/digest"));
        g_assert_cmpstr(json_text_at(checked, "sweeps/0/digest"), ==, digest);
    }
}

static void test_text_as_saved(void) {
    static const char *const TEXTS[] = {
        "1\n-0.5\n", "\ufeffangle\r\n\"1\",\r\n\r\n\u22120.5 # half\r\n", "0x3f800000\r-0x1p-1"};
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *y = scratch_file(folder, "y.txt");
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autofree char *x = fixture_file(folder, "x.csv", TEXTS[i]);
        g_autoptr(Run) run =
            run_sinescope("eval", "--host", "--expr", "3 * x", "--inputs", x, "-o", y);
        assert_status(run, 0);
        g_autofree char *written = fixture_read(y);
        g_assert_cmpstr(written, ==, "3\n-1.5\n");
    }
    static const char *const AMBIGUOUS[] = {"1,5\n2\n", "1 2\n", "1O\n2\n", "1\nend\n", "x\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(AMBIGUOUS); i++) {
        g_autofree char *x = fixture_file(folder, "x.csv", AMBIGUOUS[i]);
        g_autoptr(Run) run = run_sinescope("eval", "sinf", "--inputs", x);
        assert_status(run, 2);
    }
}

/* A result is known by its place, so no input may be dropped. */
static void test_missing_input(void) {
    static const char *const FILES[] = {"%s\n1\n2\n", "x\n%s\n1\n2\n", "1\n%s\n2\n", "1\n2\n%s\n"};
    g_autoptr(Scratch) folder = fixture_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        for (const char *const *hole = ARGS("\"\"", "null", "None", "NA", "####", "#REF!", "-");
             *hole; hole++) {
            g_autoptr(GString) text = g_string_new(FILES[i]);
            g_string_replace(text, "%s", *hole, 1);
            g_autofree char *x = fixture_file(folder, "x.csv", text->str);
            g_autoptr(Run) run = run_sinescope("eval", "sinf", "--inputs", x);
            assert_status(run, 2);
            assert_contains(run->err, "has no value");
        }
}

static void test_names_tell_the_truth(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *array = scratch_file(folder, "y.npy");
    const char *const *const COMMANDS[] = {
        ARGS("sweep", "sinf", "-o", array), ARGS("methods", "-o", array),
        ARGS("tolerance", "sinf", "-o", array), ARGS("grade", "a.cu", "--gradescope", array)};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = COMMANDS[i]});
        assert_status(run, 2);
        assert_contains(run->err, "writes JSON");
    }
    g_autoptr(Run) typed = run_sinescope("eval", "sinf", "1", "-o", array);
    g_autofree char *written = fixture_read(array);
    g_assert_true(g_str_has_prefix(written, "\x93NUMPY"));
    g_autoptr(Run) over = run_sinescope("eval", "sinf", "--inputs", array, "-o", array);
    assert_contains(over->err, "would overwrite the input");

    g_autofree char *sheet = scratch_file(folder, "methods.csv");
    g_autoptr(Run) warned = run_sinescope("methods", "-o", sheet);
    assert_status(warned, 0);
    assert_contains(warned->err, "will hold JSON");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arrays/forms", test_forms);
    g_test_add_func("/arrays/text-as-saved", test_text_as_saved);
    g_test_add_func("/arrays/missing-input", test_missing_input);
    g_test_add_func("/arrays/names-tell-the-truth", test_names_tell_the_truth);
    return g_test_run();
}
