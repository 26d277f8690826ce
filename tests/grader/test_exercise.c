/* An exercise's files, as people type, copy and damage them; and its section of the report. */
#include "harness/jobs/grader/exercise/store.h"
#include "reports/report.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static Scratch *copy_default(void) {
    Scratch *folder = fixture_folder();
    g_autoptr(Exercise) shipped = exercise_open(NULL, NULL);
    g_assert_true(exercise_copy(shipped, folder->path, NULL));
    return folder;
}

static void edit(const Scratch *folder, const char *name, const char *pattern, const char *with) {
    g_autofree char *path = scratch_file(folder, name);
    g_autofree char *text = fixture_read(path);
    g_autofree char *edited = text_substitute(text, pattern, with);
    g_assert_cmpstr(text, !=, edited);
    g_free(fixture_file(folder, name, edited));
}

/* Why the folder's tests cannot be used, or NULL. */
static char *complaint(const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Exercise) exercise = exercise_open(folder, &error);
    g_autoptr(Suite) suite = exercise ? store_load(exercise, NULL, &error) : NULL;
    g_assert_true(suite || error->code == ERROR_INPUT);
    return suite ? NULL : g_strdup(error->message);
}

static void test_shipped_tests_are_fresh(void) {
    for (const char *const *name =
             ARGS("degrees", "radians", "radians-360", "quarter-wave", "polynomial", "sincos");
         *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GraderRecord) record = NULL;
        g_autoptr(Exercise) exercise = exercise_open(*name, NULL);
        suite_free(store_load(exercise, &record, &error));
        g_assert_no_error(error);
        g_assert_true(record->exhaustive);
        g_assert_cmpint(grader_misjudged(record, true) + grader_misjudged(record, false), ==, 0);
    }
}

static void test_harmless_changes(void) {
    g_autoptr(Scratch) folder = copy_default();
    g_free(fixture_file(
        folder, "exercise.ini",
        "[exercise]\n  Kernel : \"lookupSine\"\ntable='sinTable' ; in constant "
        "memory\nTable_Size\xC2\xA0= 360.0\nunit\t= Degrees # not radians\nrange = "
        "-1080 to 1.08e3\ntable error = 0.0001\nprelude = starter.cuh\nweight_tight = 9\n"));
    for (const char *const *name = ARGS("exercise.ini", "accept/floor.cu", "tests.json"); *name;
         name++) {
        edit(folder, *name, "\n", " \r\n");
        edit(folder, *name, "^", "\xEF\xBB\xBF");
    }
    g_free(fixture_file(folder, "accept/._floor.cu", "a Mac's metadata"));
    g_free(fixture_file(folder, "accept/floor.cu~", "a backup"));
    g_assert_cmpstr(complaint(folder->path), ==, NULL);
}

static void test_faults(void) {
    static const struct {
        const char *file, *pattern, *with, *message;
    } CASES[] = {
        {"exercise.ini", "-1080:", "-720:", "stale: exercise.ini has changed"},
        {"reject/abs.cu", "% N", "% 180", "stale: reject/abs.cu has changed"},
        {"exercise.ini", "unit =", "units =", "exercise.ini:12: unknown key 'units'"},
        {"exercise.ini", "unit = deg", "", "unit is not set"},
        {"exercise.ini", "unit = deg", "unit = grad", "'grad' is not deg"},
        {"exercise.ini", "n = 1024", "unit = rad", "unit is set on line 12 too"},
        {"exercise.ini", "= lookupSine", "= a; b()\nx", "not of the form"},
        {"exercise.ini", "= sinTable", "= sinTable[360]", "not a plain C name"},
        {"exercise.ini", "size = 360", "size = 360.5", "not a whole number"},
        {"exercise.ini", "size = 360", "size = 99999", "not between"},
        {"exercise.ini", "-1080:1080", "all", "must span"},
        {"exercise.ini", "-1080:1080", "1080:-1080", "reversed"},
        {"exercise.ini", "format = 2", "format = 3\nnovel = 1", "needs a newer sinescope"},
        {"starter.cuh", "TABLE_SIZE", "SIZE", "stale: the prelude has changed"},
        {"exercise.ini", "= starter.cuh", "= missing.cuh", "missing.cuh"},
        {"exercise.ini", "n = 1024", "fn = cos", "stale: exercise.ini has changed"},
        {"exercise.ini", "n = 1024", "fn = tan", "'tan' is not sin, cos or sincos"},
        {"exercise.ini", "n = 1024", "solve = solve", "kernel is set too"},
        {"exercise.ini", "kernel = lookupSine", "", "neither kernel nor solve"},
        {"exercise.ini", "n = 1024", "parameters = angles, cosines, n",
         "they are angles, results, n"},
        {"exercise.ini", "n = 1024", "parameters = angles results n n", "each once"},
        {"exercise.ini", "table = sinTable", "", "table-size: table is not set"},
        {"exercise.ini", "table-size = 360", "", "it is not set, and table is"},
        {"exercise.ini", "size = 360", "size = 90\ntable-holds = cos", "only if a quarter turn"},
        {"exercise.ini", "n = 1024", "require = hardware\nforbid = hardware", "required too"},
        {"exercise.ini", "n = 1024", "weight-tight = -1", "not between"},
        {"exercise.ini", "n = 1024", "weight-style = 1", "unknown key 'weight-style'"},
        {"exercise.ini", "n = 1024", "host-seconds = 0", "not between 1 and 600"},
        {"exercise.ini", "n = 1024", "host-seconds = 1.5", "not a whole number"},
        {"exercise.ini", "n = 1024", "show-inputs = maybe", "not yes or no"},
        {"exercise.ini", "n = 1024", "arguments = it's", "check its quotes"},
        {"tests.json", "^\\{\\s*\"format\": 1", "{\"format\": 2", "needs a newer sinescope"},
        {"tests.json", "\\}\\s*$", "", "damaged"},
        {"tests.json", "(\"tight\": \\[)\"[^\"]*\",", "\\1", "not what was saved"},
        {"tests.json", "(\"tight\": \\[)\"[^\"]*\"", "\\1\"0x1p+20\"", "outside the exercise's"},
        {"tests.json", "\"name\": \"tight\"", "\"name\": \"loose\"", "no tight tier"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) folder = copy_default();
        edit(folder, CASES[i].file, CASES[i].pattern, CASES[i].with);
        g_autofree char *message = complaint(folder->path);
        assert_contains(message ? message : "no complaint", CASES[i].message);
    }
}

static void test_what_host_code_is_given(void) {
    static const struct {
        const char *lines, *input, *arguments;
    } CASES[] = {
        {"stdin =\narguments = # none", NULL, NULL},
        {"stdin = 3\\n1 2 3 # angles\narguments = -n 3 ; count", "3\n1 2 3\n", "-n|3"},
        {"stdin = 1;2#3\\n\narguments = \"a b\" \"$HOME *\"", "1;2#3\n", "a b|$HOME *"},
        {"STDIN: \" a ; b\" # it's quoted\narguments = 'a # b'", " a ; b\n", "a # b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) folder = copy_default();
        g_autofree char *path = scratch_file(folder, "exercise.ini");
        g_autofree char *before = fixture_read(path);
        g_autofree char *after = g_strconcat(
            before, CASES[i].lines, i ? "\nhost-seconds = 600\nshow-inputs = No" : "", NULL);
        g_free(fixture_file(folder, "exercise.ini", after));
        g_assert_cmpstr(complaint(folder->path), ==, NULL);
        g_autoptr(Exercise) exercise = exercise_open(folder->path, NULL);
        g_autofree char *arguments =
            exercise->arguments ? g_strjoinv("|", exercise->arguments) : NULL;
        g_assert_cmpstr(exercise->input, ==, CASES[i].input);
        g_assert_cmpstr(arguments, ==, CASES[i].arguments);
        g_assert_cmpint(exercise->host_seconds, ==, i ? 600 : 10);
        g_assert_cmpint(exercise->shows_inputs, ==, !i);
    }
}

static Scratch *copy_stored(const char *format) {
    Scratch *folder = fixture_folder();
    g_autofree char *from = g_strconcat("tests/data/exercise-format-", format, "/.", NULL);
    g_autoptr(Run) copy =
        run_program(&(Invocation){"cp", ARGS("-r", from, folder->path), .env = NULL});
    assert_status(copy, 0);
    return folder;
}

static void save_again(const Scratch *folder) {
    g_autoptr(GraderRecord) record = NULL;
    g_autoptr(Exercise) exercise = exercise_open(folder->path, NULL);
    g_autoptr(Suite) suite = store_load(exercise, &record, NULL);
    g_assert_true(suite && store_save(exercise, suite, record, NULL));
}

/* The folders were stored by earlier releases. Each edit is also tried on tests saved by this one.
 */
static void test_meaning_decides_staleness(void) {
    enum { FRESH, FRESH_IF_SAVED_AGAIN, STALE };
    static const struct {
        const char *format, *pattern, *with;
        int outcome;
    } CASES[] = {
        {"1", "format = 1", "format = 2", FRESH},
        {"1", "format = 1",
         "fn = sine\ntype = float\nparameters = angles sines n\ntable-span = turn\n"
         "table-holds = sin\natol =\nrequire = none\nforbid = hardware and library\nnvcc-flags =",
         FRESH},
        {"1", "format = 1", "forbid = library", STALE},
        {"1", "format = 1", "atol = 0.025", STALE},
        {"2", "format = 2", "fn = sin\nrequire = none\nparameters = angles, results, n", FRESH},
        {"2", "0.01", "1e-2", FRESH},
        {"2", "0.01", "0.0100", FRESH},
        {"2", "quarter", "Quarter", FRESH},
        {"2", "type = float", "type = f32", FRESH_IF_SAVED_AGAIN},
        {"2", "hardware library", "library,hardware", FRESH_IF_SAVED_AGAIN},
        {"2", "type = float|forbid = .*", "", FRESH_IF_SAVED_AGAIN},
        {"2", "0.01", "0.1", STALE},
        {"2", "0.01", "0.01000001", STALE},
        {"2", "atol = 0.01", "", STALE},
        {"2", "float", "double", STALE},
        {"2", "quarter", "half", STALE},
        {"2", "table-span = quarter", "", STALE},
        {"2", "hardware library", "none", STALE},
        {"2", "forbid", "require", STALE},
        {"2", "kernel", "solve", STALE},
        {"2", "format = 2", "table-holds = cos", STALE},
        {"2", "format = 2", "parameters = n, angles, results", STALE},
        {"2", "format = 2", "nvcc-flags = --use_fast_math", STALE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        for (int again = CASES[i].outcome == FRESH_IF_SAVED_AGAIN; again <= 1; again++) {
            g_autoptr(Scratch) folder = copy_stored(CASES[i].format);
            if (again)
                save_again(folder);
            edit(folder, "exercise.ini", CASES[i].pattern, CASES[i].with);
            g_autofree char *message = complaint(folder->path);
            if (CASES[i].outcome == STALE)
                assert_contains(message ? message : CASES[i].with, "exercise.ini has changed");
            else
                g_assert_cmpstr(message, ==, NULL);
        }
    }
}

static void test_report_section(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_read("reports/recorded/gpu.json", NULL);
    g_ptr_array_set_size(results->sweeps, 2);
    g_ptr_array_set_size(results->costs, 0);
    g_clear_pointer(&results->grader, grader_record_free);
    g_autofree char *without = report_html(&(ReportRun){results, "old", false}, 1, NULL);
    g_assert_null(strstr(without, "id=\"grader\""));

    results->grader = store_shipped_record(NULL);
    SolutionRecord *first = results->grader->solutions->pdata[0];
    g_free(first->name);
    first->name = g_strdup("<b>`touch x`\"");
    g_autoptr(json_t) json = results_to_json(results);
    g_autofree char *text = json_text(json);
    g_autoptr(Results) read = results_parse(text, strlen(text), "new", &error);
    g_assert_no_error(error);
    g_autofree char *page = report_html(&(ReportRun){read, "new", false}, 1, &error);
    g_assert_no_error(error);
    assert_contains(page, "atol 0.018, rtol 0");
    assert_contains(page, "all 2,299,396,098 floats"); /* 2 * (0x44870000 + 1) */
    assert_contains(page, "tight 0.0023");
    assert_contains(page, "number 1");
    g_assert_null(strstr(page, "<b>`touch"));
}

static void test_skipped_files(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *floor = fixture_read("kernels/exercises/degrees/accept/floor.cu");
    g_autofree char *settings = fixture_read("kernels/exercises/degrees/exercise.ini");
    g_autofree char *including = g_strconcat("#include \"shared.h\"\n", floor, NULL);
    g_free(fixture_file(folder, "exercise.ini", settings));
    g_free(fixture_file(folder, "starter.cuh", ""));
    g_free(fixture_file(folder, "accept/floor.cu", including));
    for (const char *const *name = ARGS("accept/shared.h", "accept/floor.cu~", "accept/a.cpp",
                                        "reject/b.cuh", "reject/more/c.cu");
         *name; name++)
        g_free(fixture_file(folder, *name, ""));
    g_autoptr(Run) run = run_sinescope("tolerance", "--exercise", folder->path, "--samples", "999");
    assert_status(run, 0);
    assert_contains(run->err, "accept/a.cpp is skipped");
    assert_contains(run->err, "reject/b.cuh is skipped");
    assert_contains(run->err, "reject/more is skipped");
    g_assert_null(strstr(run->err, "shared.h"));
    g_assert_null(strstr(run->err, "floor"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/exercise/shipped-tests-are-fresh", test_shipped_tests_are_fresh);
    g_test_add_func("/exercise/harmless-changes", test_harmless_changes);
    g_test_add_func("/exercise/faults", test_faults);
    g_test_add_func("/exercise/what-host-code-is-given", test_what_host_code_is_given);
    g_test_add_func("/exercise/meaning-decides-staleness", test_meaning_decides_staleness);
    fixture_add_needing("gnuplot", "/exercise/report-section", test_report_section);
    g_test_add_func("/exercise/skipped-files", test_skipped_files);
    return g_test_run();
}
