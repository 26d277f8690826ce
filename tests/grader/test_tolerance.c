/* `tolerance`. Expected errors are closed forms: a step of h radians gives sin h for rounding down,
 * sin(h / 2) for the nearest entry and 1 - cos(h / 2) for a chord. */
#include "harness/jobs/grader/tolerance/threshold.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <glib/gstdio.h>
#include <math.h>

#define FLOOR "kernels/exercises/degrees/accept/floor.cu"
#define TRUNCATE "kernels/exercises/degrees/accept/truncate.cu"
#define LINEAR "kernels/exercises/degrees/accept/linear.cu"
#define NEAREST "kernels/exercises/degrees/accept/nearest-away.cu"
#define CUBIC "tests/grader/solutions/right/cubic.cu"
#define DEGREE (G_PI / 180)

static const json_t *named(const json_t *json, const char *list, const char *name) {
    const json_t *items = json_at(json, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (g_str_equal(json_text_at(json_array_get(items, i), "name"), name))
            return json_array_get(items, i);
    return NULL;
}

static void assert_caught_by(const json_t *json, const char *name, const char *checks) {
    g_autofree char *text =
        json_dumps(json_at(named(json, "solutions", name), "caught_by"), JSON_COMPACT);
    g_assert_cmpstr(g_strdelimit(text, "\"", '\''), ==, checks);
}

static void assert_error(const json_t *json, const char *name, double expected) {
    g_assert_cmpfloat_with_epsilon(json_number_at(named(json, "solutions", name), "max_abs"),
                                   expected, 2e-7);
}

static void use_header(const char *folder, const char *compiler, const char *language) {
    g_autofree char *program = g_build_filename(folder, "user", NULL);
    g_autoptr(Run) built = run_program(
        &(Invocation){.program = compiler,
                      .args = ARGS(language, "-pedantic", "-Wall", "-Wextra", "-Werror", "-I",
                                   folder, "tests/grader/header_user.c", "-lm", "-o", program)});
    assert_status(built, 0);
    g_autoptr(Run) run = run_program(&(Invocation){.program = program, .args = ARGS(NULL)});
    g_assert_cmpstr(run->out, ==, "floor:\none high: tight\nabs: loose\nnan: tight loose\n");
}

static void check_exported_json(const Scratch *folder) {
    g_autofree char *path = scratch_file(folder, "hidden_tests.json");
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    const json_t *loose = named(json, "tiers", "loose");
    g_autoptr(GHashTable) angles = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(json_at(loose, "angles")); i++) {
        const char *x = json_string_value(json_array_get(json_at(loose, "angles"), i));
        const char *y = json_string_value(json_array_get(json_at(loose, "expected"), i));
        g_assert_cmpfloat_with_epsilon(strtod(y, NULL), sin(strtod(x, NULL) * DEGREE), 3.1e-8);
        g_hash_table_add(angles, (char *)x);
    }
    for (int degree = -1080; degree <= 1080; degree++) {
        const float around[] = {nextafterf((float)degree, -1080), (float)degree,
                                nextafterf((float)degree, 1080)};
        for (size_t i = 0; i < G_N_ELEMENTS(around); i++) {
            g_autofree char *hex = g_strdup_printf("%a", around[i]);
            g_assert_true(g_hash_table_contains(angles, hex));
        }
    }
    g_assert_true(g_hash_table_contains(angles, "-0x0p+0"));
    g_autofree char *unseen = json_dumps(json_at(json, "values_cannot_catch"), 0);
    assert_contains(unseen, "calls-sinf");
    assert_contains(unseen, "linear-reads-360");
    g_assert_null(strstr(unseen, "negative-remainder"));
}

static void test_default_exercise(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("tolerance", "--samples", "200000", "-o", folder->path, "--atol", "0.018"));
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 0.018);
    g_assert_cmpfloat(json_number_at(json, "rtol"), ==, 0);
    g_assert_cmpfloat(json_number_at(named(json, "tiers", "tight"), "atol"), ==, 0.0023);
    g_assert_true(json_is_false(json_at(json, "sweep/exhaustive")));
    assert_error(json, "floor", sin(DEGREE));
    assert_error(json, "nearest-even", sin(DEGREE / 2));
    assert_error(json, "linear", 1 - cos(DEGREE / 2));
    assert_caught_by(json, "nearest-shared", "[]");
    assert_caught_by(json, "one-high", "['tight']");
    assert_caught_by(json, "fmodf-gives-360", "['table-bounds']");
    assert_caught_by(json, "negative-remainder", "['table-bounds','loose']");
    g_assert_nonnull(named(json, "audit/passes_wrong", "one-high"));
    check_exported_json(folder);
    use_header(folder->path, "cc", "-std=c99");
    use_header(folder->path, "c++", "-std=c++11");
}

static void test_radians_and_audits(void) {
    const double step = 2 * G_PI / 256;
    g_autoptr(json_t) strict =
        run_for_json(1, ARGS("tolerance", "--exercise", "radians", "--samples", "100000", "--atol",
                             "1e-3", "--rtol", "0.5"));
    g_assert_cmpfloat(json_number_at(strict, "atol"), ==, 0.025);
    assert_error(strict, "truncate", sin(step));
    assert_caught_by(strict, "one-high", "['tight']");
    g_assert_null(named(strict, "audit/fails_valid", "linear"));
    const json_t *failed = named(strict, "audit/fails_valid", "nearest");
    const double want = sin(strtod(json_text_at(failed, "x"), NULL));
    g_assert_cmpfloat(fabs(strtod(json_text_at(failed, "y"), NULL) - want), >,
                      1e-3 + 0.5 * fabs(want));

    g_autoptr(json_t) lax = run_for_json(
        1, ARGS("tolerance", "--exercise", "radians", "--samples", "100000", "--atol", "0.2"));
    g_assert_cmpuint(json_array_size(json_at(lax, "audit/fails_valid")), ==, 0);
    g_assert_true(json_is_true(json_at(named(lax, "audit/passes_wrong", "rough-pi"), "avoidable")));
    g_assert_null(named(lax, "audit/passes_wrong", "wrong-unit"));
}

/* An exercise in degrees, of pairs of a file's name and the file that it is a copy of. */
static Scratch *exercise_of(const char *range, const char *const *files) {
    Scratch *folder = fixture_folder();
    g_autofree char *settings = g_strconcat(
        "kernel=lookupSine\ntable=sinTable\ntable-size=360\nunit=deg\nrange=", range, NULL);
    g_free(fixture_file(folder, "exercise.ini", settings));
    for (; *files; files += 2) {
        g_autofree char *text = fixture_read(files[1]);
        g_free(fixture_file(folder, files[0], text));
    }
    return folder;
}

static void test_stricter_copy(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Run) copied =
        run_sinescope("tolerance", "--exercise", "radians", "--copy-exercise", folder->path);
    assert_status(copied, 0);
    const char *truncate = "kernels/exercises/radians/accept/truncate.cu";
    json_decref(run_for_json(0, ARGS("grade", "--exercise", folder->path, truncate)));
    for (const char *const *name = ARGS("accept/truncate.cu", "accept/floor-turns.cu"); *name;
         name++) {
        g_autofree char *path = scratch_file(folder, *name);
        g_assert_cmpint(g_remove(path), ==, 0);
    }
    g_autoptr(Run) stale = run_sinescope("grade", "--exercise", folder->path, truncate);
    assert_status(stale, 2);
    assert_contains(stale->err, "stale: accept/floor-turns.cu is gone");

    g_autoptr(json_t) json = run_for_json(
        0, ARGS("tolerance", "--exercise", folder->path, "--samples", "100000", "--save"));
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 0.013);
    json_decref(run_for_json(1, ARGS("grade", "--exercise", folder->path, truncate)));
    g_autoptr(Run) again = run_sinescope("tolerance", "--copy-exercise", folder->path);
    assert_status(again, 2);
}

/* A sound solution that is too coarse for the exercise is told so, and not of a fault it lacks. */
static void test_hints_when_strict(void) {
    const struct {
        const char *range, *accepted;
        const char *const *hints; /* pairs of a submission and its hint */
    } cases[] = {
        {"0:360", NEAREST, ARGS(FLOOR, "rounded down", TRUNCATE, "rounded down")},
        {"-1080:1080", NEAREST,
         ARGS(FLOOR, "rounded down", TRUNCATE, "toward zero",
              "kernels/exercises/degrees/accept/floor-turns.cu", "rounded down",
              "kernels/exercises/degrees/reject/one-low.cu", "one too low")},
        {"0:360", LINEAR, ARGS(FLOOR, "interpolate", NEAREST, "interpolate")},
        {"-360:360", CUBIC, ARGS(LINEAR, "higher order")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Scratch) folder =
            exercise_of(cases[i].range, ARGS("accept/a.cu", cases[i].accepted));
        json_decref(run_for_json(
            0, ARGS("tolerance", "--exercise", folder->path, "--samples", "10000", "--save")));
        for (const char *const *pair = cases[i].hints; *pair; pair += 2) {
            g_autoptr(json_t) json =
                run_for_json(1, ARGS("grade", "--exercise", folder->path, pair[0]));
            assert_contains(json_text_at(json, "submissions/0/reason"), pair[1]);
        }
    }
}

/* The range has 4.3 million floats, and the needle reads out of bounds at one of them. */
static void test_search_finds_needles(void) {
    g_autoptr(Scratch) folder = exercise_of(
        "600:860", ARGS("accept/floor.cu", FLOOR, "reject/needle.cu",
                        "tests/grader/solutions/needle.cu", "reject/honest.cu", TRUNCATE));
    g_autoptr(json_t) json = run_for_json(1, ARGS("tolerance", "--exercise", folder->path));
    g_assert_true(json_is_true(json_at(json, "sweep/exhaustive")));
    g_assert_cmpfloat(json_number_at(json, "sweep/points"), ==, 260 * 0x1p14 + 1);
    assert_caught_by(json, "needle", "['table-bounds','loose']");
    assert_contains(json_text_at(named(json, "solutions", "needle"), "reason"), "777.777 degrees");
    assert_caught_by(json, "honest", "[]");
    g_autoptr(Run) run = run_sinescope("tolerance", "--exercise", folder->path);
    assert_contains(run->out, "nothing tells honest from a right solution");
}

static void test_unsound_accepted(void) {
    g_autoptr(Scratch) folder =
        exercise_of("600:860", ARGS("accept/linear.cu", LINEAR, "accept/needle.cu",
                                    "tests/grader/solutions/needle.cu"));
    g_autoptr(json_t) json = run_for_json(
        1, ARGS("tolerance", "--backend", "cpu", "--exercise", folder->path, "--save"));
    assert_caught_by(json, "needle", "['table-bounds','tight','loose']");
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 4.9e-5);
    g_autofree char *tests = scratch_file(folder, "tests.json");
    g_assert_false(g_file_test(tests, G_FILE_TEST_EXISTS));
}

/* At a tie, Catmull-Rom's weights are -1/16, 9/16, 9/16 and -1/16: 1.25 times the table's error. */
static void test_table_error_grows(void) {
    g_autoptr(Scratch) folder = exercise_of("-360:360", ARGS("accept/cubic.cu", CUBIC));
    g_autoptr(json_t) json = run_for_json(
        1, ARGS("tolerance", "--exercise", folder->path, "--samples", "10000", "--atol", "1.2e-5"));
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 1.3e-5);
    g_assert_true(json_is_true(json_at(json, "audit/fails_valid/0/by_table_error")));
}

static void test_same_on_gpu(void) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(json_t) cpu = run_for_json(
        1, ARGS("tolerance", "--samples", "4e6", "--rtol", "0.01", "--backend", "cpu"));
    g_autoptr(json_t) gpu = run_for_json(
        1, ARGS("tolerance", "--samples", "4e6", "--rtol", "0.01", "--backend", "gpu"));
    json_object_del(cpu, "sweep");
    json_object_del(gpu, "sweep");
    g_assert_true(json_equal(cpu, gpu));
}

/* An H100 gives 3.47449e-7 for __sinf at 0.6535045; half an ULP of the expected value is 3e-8. */
static void test_method(void) {
    g_autoptr(json_t) fast = run_for_json(0, ARGS("tolerance", "__sinf", "--range", "0.6:0.7"));
    g_assert_cmpfloat(json_number_at(fast, "atol"), ==, 3.8e-7);
    g_autoptr(json_t) tiny = run_for_json(0, ARGS("tolerance", "__sinf", "--range", "1e-8:1.1e-8"));
    g_assert_cmpfloat(json_number_at(tiny, "rtol"), ==, 0);
    g_autoptr(json_t) full = run_for_json(0, ARGS("tolerance", "sinf", "--range", "3.2e6:3.3e6"));
    g_assert_cmpfloat(json_number_at(full, "ulp"), ==, 1.5);
    g_assert_cmpfloat(json_number_at(full, "rtol"), ==, 2.4e-7);
    g_autoptr(json_t) none =
        run_for_json(1, ARGS("tolerance", "--expr", "x / 0.0f", "--range", "1:1.1"));
    g_assert_true(json_is_null(json_at(none, "atol")));
}

/* The same error at 0.6535045, where the sine is 0.608. */
static void test_method_audit(void) {
    g_autoptr(json_t) strict =
        run_for_json(1, ARGS("tolerance", "__sinf", "--range", "0.6:0.7", "--atol", "3.4e-7"));
    g_assert_cmpfloat_with_epsilon(json_number_at(strict, "audit/needed_atol"), 3.47449e-7, 1e-12);
    g_assert_true(json_is_false(json_at(strict, "audit/zeros_pass")));
    json_decref(run_for_json(0, ARGS("tolerance", "__sinf", "--range", "0.6:0.7", "--atol",
                                     "3.4e-7", "--rtol", "1e-7")));
    g_autoptr(Run) idle = run_sinescope("tolerance", "__sinf", "--range", "9e-6:1e-5", "--atol",
                                        "1e-5", "--rtol", "1e-5");
    assert_status(idle, 0);
    assert_contains(idle->out, "all 0 would pass too");
    g_autoptr(json_t) peak = run_for_json(
        0, ARGS("tolerance", "__sinf", "--range", "0.1:3", "--samples", "99", "--atol", "0.5"));
    g_assert_true(json_is_false(json_at(peak, "audit/zeros_pass")));
}

/* Ten thousand samples alone miss that input. */
static void test_sampled_method(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "thresholds.json");
    g_autoptr(Run) run =
        run_sinescope("tolerance", "__sinf", "--range", "-pi:pi", "--samples", "1e4", "-o", path);
    assert_status(run, 0);
    assert_contains(run->out, "only at the samples tried");
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 3.8e-7);
    g_autoptr(Run) whole = run_sinescope("tolerance", "__sinf", "--range", "0.6:0.61");
    assert_contains(whole->out, "expected values.\n");
}

/* For tiny x, the result x errs by x - sin x: at most 2^-60 / 6 = 1.45e-19, or 4096 / 3 ULP just
 * under 2^-20. With half an ULP of rounding, which is 5.551e-17, atol is 5.6e-17. */
static void test_proved_method(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "thresholds.json");
    g_autoptr(Run) run =
        run_sinescope("tolerance", "--expr", "x", "--type", "f64", "--range", "0x1.8p-21:0x1p-20",
                      "--samples", "99", "--atol", "2e-19", "-o", path);
    assert_status(run, 0);
    assert_contains(run->out, "they hold for every input");
    assert_contains(run->out, "That is proved for every input");
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    g_assert_true(json_is_true(json_at(json, "proved")));
    g_assert_true(json_is_true(json_at(json, "audit/proved")));
    g_assert_cmpfloat(json_number_at(json, "atol"), ==, 5.6e-17);
    g_assert_cmpfloat(json_number_at(json, "ulp"), ==, 1400);
}

static void test_refused_method(void) {
    g_autoptr(Run) run = run_sinescope("tolerance", "--expr", "__sinf(x)", "--type", "f64",
                                       "--range", "0.5:0.6", "--samples", "99", "--atol", "1e-5");
    assert_status(run, 0);
    assert_contains(run->out, "only at the samples tried");
    assert_contains(run->out, "Not proved: ");
    assert_contains(run->out, "is not proved for other inputs");
}

/* A sweep that saw no error, with a bound of 2.4 ULP. That is 2.4 * 2^-52 = 5.33e-16 of a normal
 * value, and 2.9 * 2^-52 = 6.44e-16 with the rounding of the expected one. */
static void test_thresholds_from_bound(void) {
    g_autoptr(Method) method = method_new("f(x)");
    method->target = target_of(&FUNCTIONS[FN_SIN], &TYPES[TYPE_F64], &UNITS[UNIT_RAD]);
    g_autoptr(SweepRecord) record = sweep_record_new(method, range_period(method->target), "cpu");
    const SweepSeries series = {(const SweepRecord *[]){record}, 1};
    Bound *bound = record->bound = bound_new(TYPES[TYPE_F64].format, record->tally->range);
    bound->max_ulp = 2.4;
    bound->max_abs = 3e-16;
    bound->max_rel = INFINITY;
    bound->max_distance = 5;
    const Thresholds proved = thresholds_of(series);
    g_assert_cmpfloat(proved.atol, ==, 3.6e-16);
    g_assert_cmpfloat(proved.rtol, ==, 6.5e-16);
    g_assert_cmpuint(proved.ulp_distance, ==, 5);

    g_assert_true(method_audit(series, 3e-16).proved);
    g_assert_false(method_audit(series, 2.9e-16).proved);
    record->rtol = 5.4e-16;
    g_assert_true(method_audit(series, 1e-300).proved);
    g_assert_false(method_audit(series, 0).proved);
    record->rtol = 5.3e-16;
    g_assert_false(method_audit(series, 1e-300).proved);

    bound->max_ulp = INFINITY;
    const Thresholds absolute = thresholds_of(series);
    g_autoptr(json_t) json = thresholds_json(series, &absolute);
    g_assert_true(json_is_true(json_at(json, "atol_proved")));
    g_assert_true(json_is_false(json_at(json, "proved")));
    bound->range.hi--;
    g_assert_cmpfloat(thresholds_of(series).atol, ==, 5.6e-17);
}

static void test_bad_usage(void) {
    const struct {
        const char *const *args;
        const char *message;
    } cases[] = {
        {ARGS("tolerance", "--save"), "--copy-exercise"},
        {ARGS("tolerance", "--range", "0:90"), "exercise.ini"},
        {ARGS("tolerance", "sinf", "--save"), "cannot go with a METHOD"},
        {ARGS("tolerance", "tests"), "after --exercise"},
        {ARGS("tolerance", "-o", "Makefile"), "Makefile"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = cases[i].args});
        assert_status(run, 2);
        assert_contains(run->err, cases[i].message);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tolerance/default-exercise", test_default_exercise);
    g_test_add_func("/tolerance/radians-and-audits", test_radians_and_audits);
    g_test_add_func("/tolerance/stricter-copy", test_stricter_copy);
    g_test_add_func("/tolerance/search-finds-needles", test_search_finds_needles);
    g_test_add_func("/tolerance/unsound-accepted", test_unsound_accepted);
    g_test_add_func("/tolerance/table-error-grows", test_table_error_grows);
    g_test_add_func("/gpu/same-tolerance", test_same_on_gpu);
    g_test_add_func("/tolerance/method", test_method);
    g_test_add_func("/tolerance/method-audit", test_method_audit);
    g_test_add_func("/tolerance/sampled-method", test_sampled_method);
    g_test_add_func("/tolerance/proved-method", test_proved_method);
    g_test_add_func("/tolerance/refused-method", test_refused_method);
    g_test_add_func("/tolerance/thresholds-from-bound", test_thresholds_from_bound);
    g_test_add_func("/tolerance/hints-when-strict", test_hints_when_strict);
    g_test_add_func("/tolerance/bad-usage", test_bad_usage);
    return g_test_run();
}
