/* The students' kit: its statement, its starter, and its self-check with and without a card. */
#include "harness/jobs/grader/output/export.h"
#include "harness/support/parallel.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define SHIPPED "kernels/exercises/"

/* From the stored tests, which spares a sweep. */
static Scratch *export_of(const char *name) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GraderRecord) record = NULL;
    g_autoptr(Exercise) exercise = exercise_open(name, &error);
    g_assert_no_error(error);
    g_autoptr(Suite) suite = store_load(exercise, &record, &error);
    g_assert_no_error(error);
    Scratch *kit = fixture_folder();
    g_assert_true(export_write(kit->path, exercise, suite, record, NULL));
    return kit;
}

static char *kit_text(const Scratch *kit, const char *name) {
    g_autofree char *path = scratch_file(kit, name);
    return fixture_read(path);
}

/* Copies a solution into the kit under this name. NULL stands for the starter as it is. */
static void hand_in(const Scratch *kit, const char *solution, const char *name) {
    g_autofree char *text = solution ? fixture_read(solution) : kit_text(kit, "starter.cu");
    g_free(fixture_file(kit, name, text));
}

typedef struct {
    const char *exercise, *solution;
    int status;
    const char *says;
} Case;

static void assert_outcome(const Case *one, int status, const char *output) {
    g_autofree char *told = g_strdup_printf("%s: %s", one->solution, output);
    assert_contains(told, one->says);
    assert_contains(told, one->status ? "FAIL: " : "PASS: ");
    g_assert_cmpint(status, ==, one->status);
}

static bool run_on_stand_in(size_t index, void *cases, GError **error) {
    const Case *one = (const Case *)cases + index;
    const Device *device = fixture_device("cpu");
    g_autoptr(Scratch) kit = export_of(one->exercise);
    hand_in(kit, one->solution, "starter.cu");
    g_autofree char *path = scratch_file(kit, "selfcheck.cu");
    g_autofree char *source = fixture_read(path);
    g_autofree char *ptx = NULL;
    const Compilation compilation = {source, ARGS(path), .arch = EXERCISE_ARCH};
    g_autoptr(HostProgram) program = host_build(device->nvcc, &compilation, false, &ptx, error);
    g_autoptr(HostTrace) trace =
        program ? host_run(program, device, &(HostCall){.fuel_per_thread = 1 << 17}, error) : NULL;
    if (!trace)
        return false;
    g_assert_cmpstr(trace->why, ==, NULL);
    assert_outcome(one, trace->status, trace->output);
    return true;
}

static const Case CASES[] = {
    {"degrees", "tests/grader/kit/counter.cu", 0, "a table that this check filled"},
    {"degrees", SHIPPED "degrees/accept/nearest-program.cu", 0, "your host code filled"},
    {"degrees", "tests/grader/kit/own-ways.cu", 0, "blocks of 360 threads"},
    {"degrees", "tests/grader/kit/table-in-degrees.cu", 1, "Your host code leaves"},
    {"degrees", NULL, 1, "never written"},
    {"degrees", "tests/grader/kit/rounds-up.cu", 1, "off by one, or rounded up"},
    {"degrees", SHIPPED "degrees/reject/no-guard.cu", 1, "out of bounds"},
    {"degrees", SHIPPED "degrees/reject/abs.cu", 1, "The sine of -"},
    {"sincos", SHIPPED "sincos/accept/one-call.cu", 0, "the function that the statement requires"},
    {"polynomial", SHIPPED "polynomial/accept/horner.cu", 0, "that the statement forbids"},
};

static void test_self_check(void) {
    g_autoptr(GError) error = NULL;
    fixture_device("cpu");
    parallel_for(G_N_ELEMENTS(CASES), (Loop){.task = run_on_stand_in, .data = (void *)CASES},
                 &error);
    g_assert_no_error(error);
}

/* As the statement tells a student to. pip's nvcc must also be told where its libraries are. */
static Run *run_with_nvcc(const Case *one) {
    g_autoptr(Scratch) kit = export_of(one->exercise);
    g_autoptr(Nvcc) nvcc = nvcc_open(NULL, NULL);
    g_autofree char *path = g_canonicalize_filename(nvcc->path, NULL);
    g_autofree char *libraries = text_substitute(path, "^(.*)bin/nvcc$", "-L\\1lib");
    hand_in(kit, one->solution, "my-answer.cu");
    g_autoptr(Run) built = run_program(&(Invocation){
        path, ARGS(libraries, "-DSOLUTION=my-answer.cu", "selfcheck.cu", "-o", "selfcheck"),
        .directory = kit->path});
    assert_status(built, 0);
    g_autofree char *program = scratch_file(kit, "selfcheck");
    return run_program(&(Invocation){program, .args = (const char *const[]){NULL}});
}

static void test_on_card(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(CASES) && fixture_device("gpu"); i++) {
        g_autoptr(Run) run = run_with_nvcc(&CASES[i]);
        assert_outcome(&CASES[i], run->status, run->out);
    }
}

static void test_statement(void) {
    static const struct {
        const char *exercise, *says, *lacks;
    } STATEMENTS[] = {
        {"degrees", "void lookupSine(const float *angles, float *results, int n)", "cosine"},
        {"degrees", "in degrees. They are any `float` values from -1080 to 1080", "standard input"},
        {"degrees", "to round the angle's position in the table down", "The kernel must"},
        {"quarter-wave", "holds sin(2π `k` / 360)", "half a turn"},
        {"polynomial", "must not call the math library", "table"},
        {"sincos", "The kernel must use the hardware's sine", "__global__"},
        {"tests/data/exercise-format-2", "within 0.01 of the true value", "toward zero"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        g_autoptr(Scratch) kit = export_of(STATEMENTS[i].exercise);
        g_autofree char *statement = kit_text(kit, "statement.md");
        assert_contains(statement, STATEMENTS[i].says);
        g_assert_null(strstr(statement, STATEMENTS[i].lacks));
    }
}

/* Other hidden angles and other solutions must leave the students' files as they were. */
static void test_nothing_hidden_leaks(void) {
    g_autoptr(GraderRecord) record = NULL;
    g_autoptr(Exercise) exercise = exercise_open(NULL, NULL);
    g_autoptr(Suite) suite = store_load(exercise, &record, NULL);
    g_autoptr(Scratch) kit = export_of(NULL);
    g_autoptr(Scratch) other = fixture_folder();
    g_ptr_array_set_size(record->solutions, 0);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        suite->tiers[tier].count = 0;
    g_assert_true(export_write(other->path, exercise, suite, record, NULL));
    for (const char *const *name = EXPORT_FILES; *name; name++) {
        g_autofree char *text = kit_text(kit, *name);
        g_autofree char *without = kit_text(other, *name);
        g_assert_cmpint(g_str_equal(text, without), !=, g_str_has_prefix(*name, "hidden"));
    }
}

/* Doubles, cosines from half a turn of sines, another order, and text that could end a comment. */
static void test_unusual_exercise(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_free(fixture_file(folder, "exercise.ini",
                        "kernel = wave\nfn = cos\ntype = f64\nparameters = n, cosines, angles\n"
                        "table = lut\ntable-size = 64\ntable-span = half\ntable-holds = sin\n"
                        "unit = turn\nrange = -1:1\nn = 64\nthreads = 32\nprelude = given.cuh\n"
                        "nvcc-flags = -DENDS=*/ -DFIELD={{lo}}\n"
                        "stdin = \"3\\n```\\n# <b>\"\narguments = -n 'a b'\n"));
    g_free(fixture_file(folder, "given.cuh", "__constant__ double lut[EXERCISE_TABLE_SIZE];\n"));
    g_autofree char *text = fixture_read("tests/grader/kit/half-table.cu");
    g_free(fixture_file(folder, "accept/nearest.cu", text));
    g_autoptr(Run) run =
        run_sinescope("tolerance", "--exercise", folder->path, "--samples", "9999", "--save");
    assert_status(run, 0);
    g_autoptr(Scratch) kit = export_of(folder->path);
    g_autofree char *statement = kit_text(kit, "statement.md");
    assert_contains(statement, "\n\n    3\n    ```\n    # <b>\n");
    assert_contains(statement, "\n\n    -n 'a b'\n");
    assert_contains(statement, "\n\n    nvcc -DENDS=*/ -DFIELD={{lo}} selfcheck.cu");
    assert_contains(statement, "good enough to take the nearest entry");
    Case cases[] = {{folder->path, "tests/grader/kit/half-table.cu", 0, "PASS: wave"},
                    {folder->path, NULL, 1, "the cosine of angles[0] is never written"}};
    g_autoptr(GError) error = NULL;
    fixture_device("cpu");
    parallel_for(G_N_ELEMENTS(cases), (Loop){.task = run_on_stand_in, .data = cases}, &error);
    g_assert_no_error(error);
}

static void test_starter_fails_the_grader(void) {
    g_autoptr(Scratch) kit = export_of(NULL);
    g_autofree char *starter = scratch_file(kit, "starter.cu");
    g_autoptr(json_t) grades = run_for_json(1, ARGS("grade", starter));
    g_assert_cmpstr(json_text_at(grades, "submissions/0/check"), ==, "unwritten");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kit/statement", test_statement);
    g_test_add_func("/kit/nothing-hidden-leaks", test_nothing_hidden_leaks);
    g_test_add_func("/kit/starter-fails-the-grader", test_starter_fails_the_grader);
    g_test_add_func("/kit/self-check", test_self_check);
    g_test_add_func("/kit/unusual-exercise", test_unusual_exercise);
    g_test_add_func("/gpu/kit/self-check", test_on_card);
    return g_test_run();
}
