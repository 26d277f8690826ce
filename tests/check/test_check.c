/* The command, on dumps whose cause is known. The C library's sine stands for the other program. */
#include "harness/jobs/check/read/dump.h"
#include "harness/results/results.h"
#include "reference/exact.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define DATA "tests/check/data/"
#define PASTED "tests/check/pasted/"
#define FULL "%.9g,%.9g\n"

enum { ROWS = 2000 };

static double rounded_to(int type, double value) {
    return bits_value(TYPES[type].format, exact_round_double(TYPES[type].format, value, MPFR_RNDN));
}

static double of_degrees(double x) {
    return sin(x * G_PI / 180);
}
static double of_half_angle(double x) {
    return sin(rounded_to(TYPE_F16, x));
}
static double all_in_bfloat(double x) {
    return rounded_to(TYPE_BF16, sin(rounded_to(TYPE_BF16, x)));
}
static double in_half(double x) {
    return rounded_to(TYPE_F16, sin(x));
}
static double drifting(double x) {
    return sin(x * (1 + 0x1p-23));
}
static double biased(double x) {
    return sin(x) + 1e-3;
}
static double one_bad_binade(double x) {
    return sin(x) + (x > 64 && x < 128 ? 0.01 : 0);
}
static double of_truncated_angle(double x) {
    return sin(bits_double(double_bits(x) >> 45 << 45));
}
static double with_short_pi(double x) {
    return sin(x * 3.1416 / G_PI);
}
static double scaled(double x) {
    return 0.999 * sin(x);
}
static double table_below(double x) {
    return sin(floor(x * 180 / G_PI) * G_PI / 180);
}
static double table_interpolated(double x) {
    const double step = 2 * G_PI / 256;
    const double below = floor(x / step) * step;
    return sin(below) + (x - below) / step * (sin(below + step) - sin(below));
}
static double zero(G_GNUC_UNUSED double x) {
    return 0;
}

/* Inputs from 0.1 to 1000, in equal ratios. */
static char *dump_text(double (*f)(double), const char *format) {
    GString *text = g_string_new(NULL);
    for (int row = 0; row < ROWS; row++) {
        const double x = (float)pow(10, 4.0 * row / ROWS - 1);
        g_string_append_printf(text, format, x, (double)(float)f(x));
    }
    return g_string_free(text, FALSE);
}

/* The items of an array, or one member of each, parted by spaces. */
static void assert_listed(const json_t *json, const char *path, const char *key,
                          const char *expected) {
    g_autoptr(GString) list = g_string_new(NULL);
    const json_t *array = json_at(json, path);
    g_assert_true(json_is_array(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        g_string_append_printf(list, "%s%s", i ? " " : "",
                               json_string_value(key ? json_object_get(item, key) : item));
    }
    g_assert_cmpstr(list->str, ==, expected);
}

static void test_scores(void) {
    /* In degrees: errors of 0, 2^-24 (one ULP of 1/2) and 1/4. */
    const char *text = "90,1\n30,0x1.000002p-1\n-180,0.25\ninf,nan\nnan,0\n";
    g_autoptr(json_t) json =
        check_text(1, text, ARGS("--unit", "deg", "--max-ulp", "0.99", "--nvcc", "/no/nvcc"));
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/points"), ==, 3);
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/misrounded"), ==, 2);
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/max_abs/value"), ==, 0.25);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/0/rms"), 0.25 / sqrt(3), 1e-12);
    g_assert_cmpstr(json_text_at(json, "sweeps/0/range/lo"), ==, "-0x1.68p+7");
    g_assert_cmpstr(json_text_at(json, "sweeps/0/range/hi"), ==, "0x1.68p+6");
    g_assert_cmpstr(json_text_at(json, "sweeps/0/first_failure/x"), ==, "0x1.ep+4");
    g_assert_cmpfloat(json_number_at(json, "dump/nonfinite_inputs"), ==, 2);
    g_assert_cmpfloat(json_number_at(json, "dump/nonfinite_inputs_not_nan"), ==, 1);
    assert_contains(json_text_at(json, "matching/reason"), "too few rows");
    g_autofree char *many = dump_text(sin, FULL);
    g_autoptr(json_t) unmatched = check_text(0, many, ARGS("--nvcc", "/no/nvcc"));
    assert_contains(json_text_at(unmatched, "matching/reason"), "nvcc");

    g_autofree char *file = json_text(json);
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_parse(file, strlen(file), "check", &error);
    g_assert_no_error(error);
    json_decref(check_text(0, text, ARGS("--unit", "deg", "--max-abs", "0.25", "--no-match")));
    json_decref(
        check_text(1, "1.000000,nan\n2.100000,0.863209\n", ARGS("--max-abs", "9", "--no-match")));
}

/* sin(2^-30) is 2^-30 - 2^-90 / 6, to 2^-60 of that error. */
static void test_mpfr(void) {
    g_autoptr(json_t) json =
        check_text(0, "0x1p-30,0x1p-30\n", ARGS("--reference", "mpfr", "--no-match"));
    g_assert_cmpstr(json_text_at(json, "sweeps/0/reference"), ==, "mpfr");
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/0/rms") * 0x1p90, 1.0 / 6, 1e-9);
}

static void test_diagnoses(void) {
    const struct {
        double (*f)(double);
        const char *format, *kinds, *key, *value;
    } rows[] = {
        {sin, FULL, "", NULL, NULL},
        {biased, FULL, "", NULL, NULL},
        {scaled, FULL, "", NULL, NULL},
        {zero, FULL, "constant", NULL, NULL},
        {fabs, FULL, "constant", NULL, NULL},
        {of_truncated_angle, FULL, "angle_rounding growth", "diagnoses/0/type", "bf16"},
        {with_short_pi, FULL, "angle_error growth", NULL, NULL},
        {table_below, FULL, "table", "diagnoses/0/lookup", "floor"},
        {table_interpolated, FULL, "table", "diagnoses/0/lookup", "linear"},
        {one_bad_binade, FULL, "", NULL, NULL},
        {cos, FULL, "function", "diagnoses/0/fn", "cos"},
        {of_degrees, FULL, "unit", "diagnoses/0/unit", "deg"},
        {sin, "%2$.9g,%1$.9g\n", "swapped", NULL, NULL},
        {of_half_angle, FULL, "angle_rounding growth", "diagnoses/0/type", "f16"},
        {all_in_bfloat, FULL, "angle_rounding narrow_outputs growth", "diagnoses/0/type", "bf16"},
        {in_half, FULL, "narrow_outputs", "diagnoses/0/type", "f16"},
        {drifting, FULL, "growth", NULL, NULL},
        {sin, "%.17g %.17g\n", "", NULL, NULL},
        {sin, "%.8e %.8e\n", "", NULL, NULL},
        {sin, "%f %f\n", "few_digits", NULL, NULL},
        {sin, "%g %g\n", "few_digits", NULL, NULL},
        {sin, "%.3f %.9g\n", "few_digits", NULL, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = dump_text(rows[i].f, rows[i].format);
        g_autoptr(json_t) json = check_text(0, text, ARGS("--no-match"));
        g_test_message("dump %zu", i);
        assert_listed(json, "diagnoses", "kind", rows[i].kinds);
        if (rows[i].key)
            g_assert_cmpstr(json_text_at(json, rows[i].key), ==, rows[i].value);
    }
}

static void test_diagnoses_of_angles(void) {
    g_autoptr(json_t) function =
        check_text(0, "0 1\n1 0.5\n3 -1\n4 -0.5\n", ARGS("--period", "6", "--no-match"));
    assert_listed(function, "diagnoses", "kind", "function");
    assert_contains(json_text_at(function, "diagnoses/0/text"), "Try --fn cos.");

    g_autofree char *text = dump_text(of_half_angle, FULL);
    g_autoptr(json_t) half =
        check_text(0, text, ARGS("--input", "f32", "--type", "f16", "--max-abs", "3"));
    assert_listed(half, "diagnoses", "kind", "angle_rounding growth");
    assert_contains(json_text_at(half, "diagnoses/0/text"), "Keep the angle in float32");
    g_assert_null(strstr(json_text_at(half, "diagnoses/1/text"), "--max-abs"));
}

static void test_few_digits(void) {
    const char *const formats[] = {"%f,%f\n", "%g,%g\n", "%.4e,%.2e\n", "%.9g,%.7g\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = dump_text(sin, formats[i]);
        g_autoptr(json_t) json = check_text(2, text, ARGS("--no-match", "--max-ulp", "0.6"));
        g_assert_null(json_at(json, "sweeps/0/first_failure"));
        g_assert_cmpfloat(json_number_at(json, "diagnoses/0/own_ulp"), <=, 0.5);
        assert_listed(json, "dump/undecided_limits", "kind", "ulp");
        g_assert_true(json_is_true(json_at(json, "sweeps/0/undecided")));
    }
    g_autofree char *text = dump_text(biased, "%f,%f\n");
    g_autoptr(json_t) json = check_text(1, text, ARGS("--no-match", "--max-abs", "1e-4"));
    /* Half of 1e-6 in each column, and up to as much again where x is rounded to be read. */
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "diagnoses/0/explains_abs"), 1.3e-6, 3e-7);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "diagnoses/0/own_abs"), 1e-3, 1e-6);

    /* Python's shortest digits pin their values, however few they are. */
    json_decref(check_text(0, "0.1,0.09983342\n0.5,0.47942555\n1.0,0.84147096\n",
                           ARGS("--no-match", "--max-ulp", "0.5")));
}

static void test_pasted(void) {
    const struct {
        const char *file, *option, *value;
        int status, rows;
        const char *kinds, *path, *part; /* kinds: NULL if the values are correct */
    } files[] = {
        {"two-printed-arrays.txt", "--max-abs", "6e-8", 0, 6, NULL, NULL, NULL},
        {"printed-matrix.txt", "--max-ulp", "0.5", 0, 6, NULL, NULL, NULL},
        {"printed-scalars.txt", "--max-ulp", "0.5", 0, 5, "", NULL, NULL},
        {"closing-lines.txt", "--max-ulp", "0.5", 0, 4, "", "dump/notes/2", "'Test PASSED'"},
        {"decimal-commas.txt", "--unit", "deg", 0, 5, "", "dump/notes/1", "decimal comma"},
        {"log-with-verdicts.txt", "--columns", "1,2", 0, 2, "few_digits possible_cause",
         "diagnoses/1/text", "is the cosine of 1.6 radians"},
        {"labelled-cosine.txt", "--max-abs", "1e-16", 0, 1, "", "dump/notes/2", "say degrees"},
        {"labelled-cosine.txt", "--fn", "sin", 0, 1, "possible_cause", "dump/notes/1",
         "say cos, but --fn sin"},
        {"double-through-float.csv", "--max-ulp", "1", 1, 12, "angle_rounding narrow_outputs",
         "diagnoses/0/type", "f32"},
        {"short-inputs.txt", "--max-abs", "1e-6", 2, 3, "few_digits", "diagnoses/0/text",
         "pin the inputs"},
        {"sign-of-zero.txt", "--unit", "halfturn", 0, 5, "zero_sign", "diagnoses/0/text",
         "sinpi(1) is +0 and sinpi(-1) is -0"},
        {"one-value.txt", "--max-abs", "0.8", 1, 1, "possible_cause", "diagnoses/0/text",
         "the sine of 1 turn"},
        {"tf32-positions.csv", NULL, NULL, 0, 222, "angle_rounding growth", "diagnoses/0/text",
         "11 bits, as in float16 (half) or in a TF32"},
        {"bf16-frequencies.csv", NULL, NULL, 0, 64, "angle_error growth", "diagnoses/0/text",
         "2^-8), as from a bfloat16 factor"},
        {"table-of-1024.csv", NULL, NULL, 0, 300, "table", "diagnoses/0/text",
         "nearest entry of a table of 1024 "},
        {"q15.csv", "--max-abs", "1", 1, 256, "fixed_point", NULL, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_strconcat(PASTED, files[i].file, NULL);
        g_test_message("%s", path);
        g_autoptr(json_t) json = run_for_json(
            files[i].status, ARGS("check", path, "--no-match", files[i].option, files[i].value));
        g_assert_cmpfloat(json_number_at(json, "sweeps/0/points"), ==, files[i].rows);
        assert_listed(json, "diagnoses", "kind", files[i].kinds ? files[i].kinds : "few_digits");
        if (files[i].path)
            assert_contains(json_text_at(json, files[i].path), files[i].part);
    }
    const char *path = PASTED "banner-on-first-row.txt";
    g_autoptr(Run) banner = run_sinescope("check", path, "--no-match", "--max-abs", "1e-4");
    assert_status(banner, 2);
    assert_contains(banner->out, "Line 1 may be a row");
    g_autoptr(json_t) json = run_for_json(0, ARGS("check", PASTED "fast-math-six-digits.txt"));
    assert_listed(json, "matches", NULL, "");
    assert_contains(json_text_at(json, "diagnoses/1/text"), "printed, with the results of __sinf,");
}

static void test_verdicts(void) {
    const struct {
        const char *text;
        int status;
        const char *const *options;
    } rows[] = {
        {"[0 1 ... 3]\n[0 0.84147098 ... 0.14112001]", 2, ARGS("--no-match", "--max-abs", "1e-6")},
        {"[0 1 ... 3]\n[0 0.84147098 ... 0.15112001]", 1, ARGS("--no-match", "--max-abs", "1e-6")},
        /* This is 0.56 ULP below sin(1), and rounds to the right float. */
        {"1 0.8414709515", 2, ARGS("--no-match", "--type", "f32", "--max-ulp", "0.5")},
        {"1 0.8414709515", 0, ARGS("--no-match", "--type", "f32", "--max-ulp", "1")},
        {"9007199254740993 -0.84892596481465499", 2, ARGS("--no-match", "--max-abs", "1e-6")},
        /* Typed inputs: errors too small to come from their digits, unless x was i * 0.1f. */
        {"0.1 0.0999334157\n0.2 0.198769331\n0.3 0.295620203", 1,
         ARGS("--no-match", "--max-abs", "1e-5")},
        {"2.9 0.239249229\n3.1 0.0415805206\n3.3 -0.157745644", 2,
         ARGS("--no-match", "--max-ulp", "2")},
        {"0.1 0.0999334157", 2, ARGS("--no-match", "--max-ulp", "2")},
        {"0.100000000 0.0999334157", 1, ARGS("--no-match", "--max-ulp", "2")},
        {"0.1 0.0998334214", 0, ARGS("--no-match", "--max-ulp", "0.5")},
        {"0.1 0.0998334438", 1, ARGS("--no-match", "--max-ulp", "2")},
        /* The float nearest to pi has this sine; a program that works in doubles gives the third.
         */
        {"3.14159265 -8.74227766e-08", 0, ARGS("--no-match", "--max-ulp", "0.5")},
        {"3.14159265 -8.742277657347586e-08", 0, ARGS("--no-match", "--max-ulp", "0.5")},
        {"3.14159265 3.58979313e-09", 2, ARGS("--no-match", "--max-ulp", "2")},
        {"3.14159265358979 -8.74227766e-08", 2, ARGS("--no-match", "--max-ulp", "2")},
        {"3.14159265358979 -8.74227766e-08", 0, ARGS("--no-match", "--max-abs", "1e-6")},
        /* Small arrays are paired the way that fits. */
        {"[0.5, 0.47942555]\n[0.75, 0.681638777]", 0, ARGS("--no-match", "--max-abs", "1e-7")},
        {"[0.5, 0.75]\n[0.47942555, 0.681638777]", 0, ARGS("--no-match", "--max-abs", "1e-7")},
        {"[0.25, 1]\n[0.5, 0]", 0, ARGS("--no-match", "--max-abs", "0", "--unit", "turn")},
        {"[(0.5, 0.2), (0.75, 0.68)]", 1, ARGS("--no-match", "--max-abs", "0.1")},
        {"[1, 0.841470957, 7]\n[2, 0.909297407, 7]", 0,
         ARGS("--no-match", "--max-abs", "1e-7", "--columns", "1,2")},
        {"angle (deg)  cos(x)\n60 0.5\n180 -1", 0, ARGS("--no-match", "--max-abs", "0")},
        {"1.25e3 inf\n2.75e3 -0.8956", 1, ARGS("--no-match", "--type", "f64", "--max-abs", "1")},
        {"30° 0.5\n90° 1", 0, ARGS("--no-match", "--max-abs", "0")},
        {"deg,rad,sin\n90,1.57079637,1", 0,
         ARGS("--no-match", "--max-abs", "1e-9", "--columns", "2,3")},
        {"x=0 sin(x)=0 cos(x)=1", 0, ARGS("--no-match", "--max-abs", "0", "--columns", "1,3")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_test_message("dump %zu", i);
        json_decref(check_text(rows[i].status, rows[i].text, rows[i].options));
    }
}

/* Each line is tried above and below the rows, in each form. */
static void test_other_lines(void) {
    const char *const forms[] = {"1 0.841470957\n2 0.909297407\n3 0.141120002\n",
                                 "1,0.841470957\n2,0.909297407\n3,0.141120002\n",
                                 "x=1 y=0.841470957\nx=2 y=0.909297407\nx=3 y=0.141120002\n",
                                 "[1 2 3]\n[0.841470957 0.909297407 0.141120002]\n"};
    const struct {
        const char *line;
        int status;
    } lines[] = {
        {"at 1.5 got 0.2", 2},           {"at 2 got 5", 2},
        {"at 1.5 got nan", 2},           {"got 0.2 at 1.5", 2},
        {"FAIL: sin(1.5) = 0.2.", 2},    {"Input 1.57 produced 0", 2},
        {"Running kernel...1.5 0.2", 2}, {"cos(1)=0.5", 2},
        {"N = 1000, step 0.01", 0},      {"range: -0.5 0.5", 0},
        {"out of range: 1.5 0.2", 2},    {"result=0.2 angle=1.5", 2},
        {"Fri Mar  1 12:00:01 2024", 0}, {"Process finished with exit code 0", 0},
        {"[  PASSED  ] 1 test.", 0},     {"sin(x) benchmark", 0},
        {"Bandwidth: 512.3 GB/s", 0},    {"4 of 4 passed", 0},
        {"CUDA 12.4 driver 550.54", 0},  {"Max error 1e-7 at x = 0.5", 0},
        {"1000 points in 0.35s", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        for (size_t j = 0; j < 2 * G_N_ELEMENTS(forms); j++) {
            g_autofree char *text = j % 2 ? g_strconcat(forms[j / 2], lines[i].line, NULL)
                                          : g_strconcat(lines[i].line, "\n", forms[j / 2], NULL);
            g_autoptr(json_t) json =
                check_text(lines[i].status, text, ARGS("--no-match", "--max-abs", "1e-7"));
            g_assert_cmpfloat(json_number_at(json, "dump/rows"), ==, 3);
        }
}

/* More rows than the sample holds, so that only the pass over all of them can see one changed. */
static void test_matches(void) {
    enum { COUNT = 70000, CHANGED = 69001 };
    g_autoptr(Method) method = method_new("__sinf(x)");
    const Device *device = fixture_device("auto");
    g_autoptr(Program) program = expression_program(device, method, NULL);
    g_autofree uint64_t *xs = g_new(uint64_t, COUNT);
    g_autofree uint64_t *ys = g_new(uint64_t, COUNT);
    for (int i = 0; i < COUNT; i++)
        xs[i] = exact_round_double(TYPES[TYPE_F32].format, (COUNT - i) * 0.0371, MPFR_RNDN);
    g_assert_true(program->evaluate(program, xs, ys, COUNT, NULL));
    for (int changed = 0; changed <= 1; changed++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < COUNT; i++)
            g_string_append_printf(text, "0x%08x 0x%08x\n", (unsigned)xs[i],
                                   (unsigned)ys[i] ^ (changed && i == CHANGED));
        g_autoptr(json_t) json = check_text(1, text->str, ARGS("--max-abs", "1e-4"));
        assert_listed(json, "matches", NULL,
                      changed ? "" : "__sinf __sincosf sinf-fast-math sincosf-fast-math");
        assert_listed(json, "diagnoses", "kind", changed ? "growth" : "match growth");
        if (!changed)
            assert_contains(json_text_at(json, "diagnoses/0/text"), "Is --use_fast_math on?");
    }
}

/* Rows that PyTorch 2.11 computed on an H200, by the round trip of docs/check.md. */
static void test_pytorch(void) {
    const char *singles = DATA "torch_f32.npy";
    const char *bfloats = DATA "torch_bf16.npy";
    g_autoptr(json_t) json = run_for_json(0, ARGS("check", singles, "--max-ulp-distance", "2"));
    assert_listed(json, "matches", NULL, "sinf sincosf std::sin");
    g_assert_cmpfloat(json_number_at(json, "matching/compiled"), <,
                      json_number_at(json, "matching/candidates") - 10);
    g_autoptr(json_t) bfloat = run_for_json(0, ARGS("check", bfloats, "--no-match"));
    g_assert_cmpstr(json_text_at(bfloat, "diagnoses/0/kind"), ==, "angle_rounding");
    g_assert_cmpstr(json_text_at(bfloat, "diagnoses/0/type"), ==, "bf16");
    assert_contains(json_text_at(bfloat, "sweeps/0/definition/summary"), "angle to bfloat16");
    g_autoptr(Run) saved = run_sinescope("check", DATA "tensor.pt");
    assert_status(saved, 2);
    assert_contains(saved->err, "torch.load");
}

/* float16 has 31 finite binades of 1024 values, of each sign. */
static void test_emit_every_value(void) {
    g_autoptr(Run) run = run_sinescope("check", "--emit-inputs", "-", "--type", "f16");
    assert_status(run, 0);
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines) - 1, ==, 63488);
}

static void test_emit(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *array = scratch_file(folder, "x.npy");
    g_autofree char *list = scratch_file(folder, "x.txt");
    for (int i = 0; i < 2; i++) {
        g_autoptr(Run) run = run_sinescope("check", "--emit-inputs", i ? array : list, "--range",
                                           "0:131072", "--samples", "1000");
        assert_status(run, 0);
    }
    g_autoptr(Dump) dump = dump_open(ARGS(array, array), &(DumpOptions){0}, NULL);
    const Output *output = &g_array_index(dump->outputs, Output, 0);
    g_autofree char *text = fixture_read(list);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, output->rows + 1);
    g_autofree Rows *block = output_read(output, 0, NULL, NULL);
    const Format format = output->columns->type->format;
    for (size_t i = 0; i < block->count; i++) {
        g_assert_cmpfloat(strtof(lines[i], NULL), ==, bits_value(format, block->xs[i]));
        g_assert_cmpint(binade_of(format, block->xs[i]), <=,
                        i ? binade_of(format, block->xs[i - 1]) + 1 : 0);
    }
    g_assert_cmpstr(lines[output->rows - 1], ==, "131072");
    assert_contains(text, "\n3.14159274\n");

    g_autoptr(Run) texts = run_sinescope("check", list, list, "--type", "f32");
    assert_status(texts, 2);
    assert_contains(texts->err, "paste");
}

static void test_usage(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "dump.csv", "nan,nan\n");
    const struct {
        const char *part;
        const char *const *args;
    } rows[] = {
        {"give one file", ARGS("check")},
        {"only one of the files", ARGS("check", "-", "-")},
        {"goes with --emit-inputs", ARGS("check", path, "--range", "0:1")},
        {"would overwrite the input", ARGS("check", path, "-o", path)},
        {"no row with a finite input", ARGS("check", path, "--no-match")},
        {"fast or mpfr", ARGS("check", path, "--reference", "libm")},
        {"not expected", ARGS("check", "--emit-inputs", "-", path)},
        {"does not go with", ARGS("check", "--emit-inputs", "-", "--max-ulp", "1")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = rows[i].args});
        assert_status(run, 2);
        assert_contains(run->err, rows[i].part);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/scores", test_scores);
    g_test_add_func("/check/mpfr", test_mpfr);
    g_test_add_func("/check/diagnoses", test_diagnoses);
    g_test_add_func("/check/diagnoses-of-angles", test_diagnoses_of_angles);
    g_test_add_func("/check/few-digits", test_few_digits);
    g_test_add_func("/check/pasted", test_pasted);
    g_test_add_func("/check/verdicts", test_verdicts);
    g_test_add_func("/check/other-lines", test_other_lines);
    g_test_add_func("/check/matches", test_matches);
    g_test_add_func("/check/emit", test_emit);
    g_test_add_func("/check/emit-every-value", test_emit_every_value);
    g_test_add_func("/check/usage", test_usage);
    g_test_add_func("/check/pytorch", test_pytorch);
    return g_test_run();
}
