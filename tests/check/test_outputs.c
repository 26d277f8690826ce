/* Several results side by side, and the options that say what a dump's values stand for. The
 * expected errors are MPFR's, or follow from how a file was made. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define PASTED "tests/check/pasted/"

/* "name fn unit type rows" of each sweep, parted by commas. */
static void assert_outputs(const json_t *json, const char *expected) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(json_at(json, "sweeps")); i++) {
        const json_t *sweep = json_array_get(json_at(json, "sweeps"), i);
        list_printf(list, "%s %s %s %s %g",
                    text_matches(json_text_at(sweep, "method"), "^standard input$")
                        ? "-"
                        : json_text_at(sweep, "method"),
                    json_text_at(sweep, "fn"), json_text_at(sweep, "unit"),
                    json_text_at(sweep, "type"), json_number_at(sweep, "points"));
    }
    g_assert_cmpstr(list->str, ==, expected);
}

static const json_t *diagnosis_of(const json_t *json, const char *kind) {
    for (size_t i = 0; i < json_array_size(json_at(json, "diagnoses")); i++) {
        const json_t *diagnosis = json_array_get(json_at(json, "diagnoses"), i);
        if (g_str_equal(json_text_at(diagnosis, "kind"), kind))
            return diagnosis;
    }
    return NULL;
}

static void test_parted(void) {
    static const char *const FILES[][2] = {
        {"x,sin,cos\n1,0.841470957,0.540302277\n", "sin sin rad f32 1, cos cos rad f32 1"},
        {"x=1 cpu=0.8414709848078965 gpu=0.841470957\n", "cpu sin rad f64 1, gpu sin rad f32 1"},
        {"x = [1, 2]\nwant = [0.84, 0.91]\ngot = [0.84, 0.9]\n",
         "want sin rad f32 2, got sin rad f32 2"},
        {"sin,1,0.8\nsin,2,0.9\ncos,1,0.5\nsqrt,4,2\n", "sin sin rad f32 2, cos cos rad f32 1"},
        {"sinf(1) = 0.84\n__sinf(2) = 0.9\n", "sinf sin rad f32 1, __sinf sin rad f32 1"},
        {"x,y,on\n1,0.84,a1\n2,0.9,a1\n1,0.84,b2\n2,0.9,b2\n",
         "a1 sin rad f32 2, b2 sin rad f32 2"},
        {"cpu: 1 0.84 ok\ngpu: 1 nan BAD\ncpu: 2 0.9\ngpu: 2 0.9\n",
         "cpu sin rad f32 2, gpu sin rad f32 2"},
        {"1 0.84\n90° 1\n2 0.9\n", "output 1 sin rad f32 2, deg sin deg f32 1"},
        {"cos(0.5) = 0.878 (expected 0.878)\n", "cos cos rad f32 1, expected cos rad f32 1"},
        {"Math.Sin(1) = 0.84\nMath.Tan(1) = 1.56\n", "- sin rad f32 1"},
        {"caf\u00e9 1 0.84\n\uff47pu 1 0.84\ncafe\u0301 2 0.9\nGPU 2 0.9\n",
         "caf\u00e9 sin rad f32 2, gpu sin rad f32 2"},
        /* With no sine named in their place, these are no other functions. */
        {"exp 0.5 0.4\ngot 0.5 0.479\n", "exp sin rad f32 1, got sin rad f32 1"},
        {"x=0.5 y=0.479\nlog: x=3 y=0.9\n", "- sin rad f32 2"},
        /* These words only name the rows. */
        {"a 1 0.84\nb 2 0.9\nc 3 0.14\n", "- sin rad f32 3"},
        {"ok sin(1) = 0.84\nBAD sin(1) = 0.9\ntan(1) = 1.56\n", "- sin rad f32 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(json_t) json = check_text(0, FILES[i][0], ARGS(NULL));
        assert_outputs(json, FILES[i][1]);
    }
}

/* Rows with a name each are one output, but another kind among them is still noticed. */
static void test_many_names(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 10; i < 60; i++)
        g_string_append_printf(text, "f%d,1,0.841470957\n", i);
    g_autoptr(json_t) json = check_text(0, text->str, ARGS("--no-match"));
    assert_outputs(json, "- sin rad f32 50");
    for (const char *const *name = ARGS("f64", "cos", "Total"); *name; name++) {
        g_autofree char *mixed = g_strconcat(text->str, *name, ",1,0.5\n", NULL);
        g_autoptr(Run) run = run_program(&(Invocation){.args = ARGS("check", "-"), .input = mixed});
        assert_status(run, 2);
        assert_contains(run->err, "line 51");
    }
}

static void test_two_libraries(void) {
    const char *path = PASTED "two-libraries.txt";
    g_autoptr(json_t) json = run_for_json(1, ARGS("check", path, "--max-ulp", "1"));
    assert_outputs(json, "libm sin deg f64 4, mine sin deg f64 4");
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/0/max_ulp/value"), 0.43, 0.005);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/1/max_ulp/value"), 2.33, 0.005);
    g_assert_null(json_at(json, "sweeps/0/first_failure"));
    g_assert_cmpfloat(json_number_at(json, "outputs/libm/dump/rows"), ==, 4);
    const json_t *comparison = diagnosis_of(json, "comparison");
    g_assert_cmpstr(json_text_at(comparison, "nearer"), ==, "libm");
    g_assert_cmpfloat(json_number_at(comparison, "difference"), ==, 0x1p-52);
    g_assert_cmpfloat(json_number_at(comparison, "ulp_distance"), ==, 2);
    /* The tolerance passes both, and has little to spare. */
    for (int tight = 0; tight <= 1; tight++) {
        const double factor = tight ? 0.99 : 1;
        const Text abs = text_printf("%.17g", json_number_at(comparison, "max_abs") * factor);
        const Text ulps = text_printf("%.17g", json_number_at(comparison, "max_ulp") * factor);
        json_decref(run_for_json(tight, ARGS("check", path, "--max-abs", abs.text)));
        json_decref(run_for_json(tight, ARGS("check", path, "--max-ulp", ulps.text)));
    }
}

static void test_reference_at_fault(void) {
    const char *path = PASTED "want-and-got.txt";
    g_autoptr(json_t) json = run_for_json(0, ARGS("check", path, "--columns", "at,want,got"));
    assert_outputs(json, "want cos rad f64 1, got cos rad f64 1");
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/0/max_ulp/value"), 1.524, 5e-4);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/1/max_ulp/value"), 0.476, 5e-4);
    assert_contains(json_text_at(json, "sweeps/0/definition/summary"),
                    "reference is more at fault");
    g_autoptr(Run) run = run_sinescope("check", path, "--columns", "at,want,got");
    assert_contains(run->out, "compared   'got' is nearer the true value than 'want'");
}

static void test_comparisons(void) {
    /* The double is the sine of the float nearest 0.7, and not of the decimal. */
    g_autoptr(json_t) wide =
        check_text(0, "x,expected,actual\n0.699999988,0.64421767812006159,0.64421767\n",
                   ARGS("--max-ulp", "1"));
    g_assert_cmpstr(json_text_at(diagnosis_of(wide, "comparison"), "nearer"), ==, "expected");

    /* Here it is that of the float nearest 100.7, which the text does not show. */
    g_autoptr(json_t) typed = check_text(2, "x,ref,got\n100.7,0.16822825679090106,0.168228254\n",
                                         ARGS("--max-abs", "1e-6"));
    g_assert_true(json_is_null(json_at(diagnosis_of(typed, "comparison"), "nearer")));

    /* sin(1) is 0.84147098, which either text may stand for. */
    g_autoptr(json_t) cut = check_text(0, "x,cpu,gpu\n1,0.841471,0.841470\n", ARGS(NULL));
    g_assert_true(json_is_null(json_at(diagnosis_of(cut, "comparison"), "nearer")));

    g_autoptr(json_t) nan = check_text(0, "x,cpu,gpu\n1,0.841470957,nan\n", ARGS(NULL));
    assert_contains(json_text_at(diagnosis_of(nan, "comparison"), "text"), "No tolerance");

    g_autoptr(json_t) apart = check_text(0, "sinf(1) = 0.84\n__sinf(2) = 0.9\n", ARGS(NULL));
    g_assert_null(diagnosis_of(apart, "comparison"));

    const char *x = "tests/check/data/x.npy";
    g_autoptr(json_t) files =
        run_for_json(0, ARGS("check", x, "tests/check/data/y_f16.npy", x, "--no-match"));
    g_assert_cmpstr(json_text_at(diagnosis_of(files, "comparison"), "output"), ==, "x");
    g_assert_cmpfloat(json_number_at(diagnosis_of(files, "comparison"), "difference"), ==,
                      3 - 0.125);
}

static void test_no_angles(void) {
    const char *path = PASTED "two-results-no-inputs.txt";
    g_autoptr(Run) run = run_sinescope("check", path, "--max-abs", "1");
    assert_status(run, 2);
    assert_contains(run->err, "two results and no angles");
    json_decref(run_for_json(0, ARGS("check", path, "--input", "f32", "--no-match")));
    /* Small angles are near their sines, and are still angles. */
    json_decref(check_text(0, "0.125 0.125\n0.0625 0.0625\n", ARGS("--max-abs", "1e-3")));
    json_decref(check_text(0, "0x1p-14 0x1p-14\n0.0625 0.0624593161\n", ARGS("--max-ulp", "1")));
}

static void test_mixed(void) {
    g_autoptr(json_t) json = run_for_json(
        1, ARGS("check", PASTED "mixed-functions.txt", "--columns", "1,2", "--max-ulp", "1"));
    assert_outputs(json, "sin sin rad f32 1, cos cos rad f32 1");
    g_assert_cmpstr(json_text_at(json, "sweeps/0/first_failure/x"), ==, "0x1.4p+1");
    g_assert_null(json_at(json, "sweeps/1/first_failure"));
    assert_contains(json_text_at(json, "dump/notes/2"), "Line 2 is of another function");

    g_autoptr(json_t) good = run_for_json(
        0, ARGS("check", PASTED "mixed-widths-good.csv", "--columns", "x,y", "--max-ulp", "1"));
    assert_outputs(good, "float sin rad f32 3, double sin rad f64 4");
    json_decref(run_for_json(
        1, ARGS("check", PASTED "mixed-widths-bad.csv", "--columns", "x,y", "--max-abs", "1e-6")));
}

static void test_few_rows(void) {
    g_autoptr(json_t) one = run_for_json(0, ARGS("check", PASTED "one-row-match.txt"));
    g_assert_cmpuint(json_array_size(json_at(one, "matches")), ==, 0);
    assert_contains(json_text_at(one, "matching/reason"), "too few rows");
    g_autoptr(json_t) huge = run_for_json(0, ARGS("check", PASTED "huge-angles.txt"));
    g_assert_cmpstr(json_text_at(huge, "matches/0"), ==, "__cosf");
    g_assert_cmpuint(json_array_size(json_at(huge, "diagnoses")), ==, 1);
}

static double in_half(double value) {
    int exponent;
    const double kept = rint(ldexp(frexp(value, &exponent), 11));
    return ldexp(kept, exponent - 11);
}

static void test_angles(void) {
    g_autoptr(json_t) pi = run_for_json(0, ARGS("check", PASTED "short-pi.csv", "--no-match"));
    g_assert_cmpfloat_with_epsilon(json_number_at(diagnosis_of(pi, "angle_error"), "relative"),
                                   1.1e-7, 1e-9);
    g_assert_cmpfloat(json_number_at(diagnosis_of(pi, "angle_error"), "pi"), ==, 3.141593);
    g_autoptr(json_t) rope =
        run_for_json(0, ARGS("check", "tests/check/data/rope-bf16.npy", "--fn", "cos", "--for",
                             "k=0:1", "--frequency", "10000^(-k/32)"));
    assert_contains(json_text_at(diagnosis_of(rope, "angle_rounding"), "text"),
                    "computing the angle in bfloat16");

    /* A right pi in float32, and an amplitude of 0.999. */
    for (const char *const *text = ARGS("110,0.939692616\n204,-0.40673694\n305,-0.819151819\n",
                                        "5,0.0870685875\n10,0.173474535\n15,0.25856024\n");
         *text; text++) {
        g_autoptr(json_t) json = check_text(0, *text, ARGS("--unit", "deg"));
        g_assert_null(diagnosis_of(json, "angle_error"));
    }

    const struct {
        double x, y;
        const char *unit, *part;
    } rows[] = {
        {150, sin(150 * 3.14 / 180), "deg", "is the result with pi = 3.14."},
        {180, sin(3.14159), "deg", "is the result with pi = 3.14159."},
        {1000.3125, in_half(sin(in_half(1000.3125))), "rad", "angle rounded to 11 bits"},
        {3601, in_half(sin(in_half(in_half(3601) * in_half(G_PI / 180)))), "deg",
         "angle rounded to 11 bits"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Text text = text_printf("%.9g %.9g\n", rows[i].x, (double)(float)rows[i].y);
        g_autoptr(json_t) json = check_text(0, text.text, ARGS("--unit", rows[i].unit));
        g_test_message("%s", text.text);
        assert_contains(json_text_at(diagnosis_of(json, "possible_cause"), "text"), rows[i].part);
    }
}

static void test_offset(void) {
    const char *path = PASTED "dac-offset.csv";
    g_autoptr(json_t) json =
        run_for_json(0, ARGS("check", path, "--period", "24", "--scale", "512", "--offset", "512"));
    g_assert_cmpfloat(json_number_at(json, "diagnoses/0/rows"), ==, 1);
    assert_contains(json_text_at(json, "diagnoses/0/text"),
                    "x = 6, which gives 0 and should give 1024");
    g_autoptr(Run) alone = run_sinescope("check", path, "--offset", "512");
    assert_status(alone, 2);
    assert_contains(alone->err, "goes with --scale");
}

static Run *run_listed(const char *list, const char *page) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "list", list);
    g_autofree char *option = g_strconcat("@", path, NULL);
    return run_sinescope("check", "tests/check/data/rope-doubled.npy", "--fn", "cos", "--for",
                         "k=0:7", "--frequency", option, "--max-abs", "3e-7", page ? "-o" : NULL,
                         page);
}

static void test_listed_frequencies(void) {
    static const char *const LISTS[][2] = {
        {"1\n0.1\n0.01\n0.001\n1\n0.1\n0.01\n0.001\n", NULL},
        {"inv_freq\r\n1\r\n0,1\r\n0,01\r\n0,001\r\n1\r\n0,1\r\n0,01\r\n0,001\r\n", NULL},
        {"1,0.1,0.01,0.001,1,0.1,0.01,0.001", NULL},
        {"f = [1., 1e-1, 1e-2, 1e-3,\n  0x1p0, .1, .01, .001]", NULL},
        {"1,1e-1,1e-2,1e-3,1,1e-1,1e-2,1e-3\n", NULL},
        {"tensor([1.0000e+00, 3.1623e-01])", "too few digits"},
        {"null\n1\n1\n1\n1\n1\n1\n1\n1\n", "'null' is no decimal"},
        {"1 0.1 0.01 0.001", "8 in all, and no other numbers; it has only 4"},
        {"1 1 1 1 1 1 1 1 1", "it has more than 8"},
        {"[1, 0.1, ..., 0.001]", "'...' is no decimal"},
        {"1 0.1 0.01 0.001 1 0.1 0.01 0", "at k = 7: it is zero"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        g_autoptr(Run) run = run_listed(LISTS[i][0], NULL);
        assert_status(run, LISTS[i][1] ? 2 : 0);
        assert_contains(LISTS[i][1] ? run->err : run->out, LISTS[i][1] ? LISTS[i][1] : "0 to 7");
    }
    /* The results hold the frequencies, and so outlast the list. */
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *results = scratch_file(folder, "results.json");
    g_autofree char *page = scratch_file(folder, "page.md");
    run_free(run_listed(LISTS[0][0], results));
    g_autoptr(Run) report = run_sinescope("report", results, "-o", page);
    assert_status(report, 0);

    /* The array holds 1, 2 and 3. */
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("sweep", "--host", "--expr", "(float)sin((double)x * k)", "--input", "u8", "--for",
                "k=1:3", "--frequency", "@tests/check/data/x.npy", "--max-ulp", "0.51"));
    g_assert_cmpstr(json_text_at(json, "sweeps/2/frequency"), ==, "0x1.8p+1");
}

/* Each of these is within the bound as it is printed, and may not have been in the program. */
static void test_cut_outputs(void) {
    json_decref(check_text(2, "1.57079637 1.000000\n", ARGS("--max-ulp", "1")));
    json_decref(check_text(2, "0.125 0.125\n1 0.841\n", ARGS("--max-abs", "5e-4")));
    json_decref(check_text(0, "0.125 0.125\n1 0.841\n", ARGS("--max-abs", "1e-3")));
    json_decref(
        check_text(0, "1 0.8414709848078965\n3 0.1411200080598672\n", ARGS("--max-ulp", "0.5")));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/outputs/parted", test_parted);
    g_test_add_func("/check/outputs/many-names", test_many_names);
    g_test_add_func("/check/outputs/two-libraries", test_two_libraries);
    g_test_add_func("/check/outputs/reference-at-fault", test_reference_at_fault);
    g_test_add_func("/check/outputs/comparisons", test_comparisons);
    g_test_add_func("/check/outputs/no-angles", test_no_angles);
    g_test_add_func("/check/outputs/mixed", test_mixed);
    g_test_add_func("/check/outputs/few-rows", test_few_rows);
    g_test_add_func("/check/outputs/angles", test_angles);
    g_test_add_func("/check/outputs/offset", test_offset);
    g_test_add_func("/check/outputs/listed-frequencies", test_listed_frequencies);
    g_test_add_func("/check/outputs/cut", test_cut_outputs);
    return g_test_run();
}
