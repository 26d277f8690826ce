/* Plain C on the host, and other programs. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <math.h>

static void test_own_function(void) {
    g_autoptr(json_t) own = run_for_json(1, ARGS("sweep", "--host", "--expr", "sinf(x)",
                                                 "--include", "tests/compile/data/own-sinf.h",
                                                 "--range", "1:1.01", "--max-ulp", "2"));
    g_assert_cmpstr(json_text_at(own, "sweeps/0/first_failure/y"), ==, "0x1.5p+5");
    g_assert_cmpstr(json_text_at(own, "sweeps/0/backend"), ==, "host");
    assert_contains(json_text_at(own, "sweeps/0/compiler"), "as C++, glibc 2.");
    assert_contains(json_text_at(own, "sweeps/0/flags"), "-O2");

    /* 3 - 27 / 6. It needs no nvcc. */
    g_autoptr(json_t) plain =
        run_for_json(0, ARGS("eval", "3", "--host", "--expr", "sinf(x)", "--include",
                             "tests/programs/data/taylor.c", "--nvcc", "/none"));
    g_assert_cmpstr(json_text_at(plain, "points/0/y"), ==, "-0x1.8p+0");
}

static void test_samples_reach_the_ends(void) {
    g_autoptr(json_t) json = run_for_json(1, ARGS("sweep", "--host", "--type", "f64", "--expr",
                                                  "x == 1.375 ? 0 : sin(x)", "--range", "1:1.375",
                                                  "--samples", "1000", "--max-ulp", "2"));
    g_assert_cmpstr(json_text_at(json, "sweeps/0/first_failure/x"), ==, "0x1.6p+0");
}

static void test_library(void) {
    g_autoptr(json_t) json = run_for_json(0, ARGS("eval", "sin", "--host", "1e22"));
    volatile double x = 1e22;
    g_assert_cmpfloat(g_ascii_strtod(json_text_at(json, "points/0/y"), NULL), ==, sin(x));
}

static void test_angle_setup_and_flags(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *header =
        fixture_file(folder, "my scale.h", "#include <stdio.h>\nfloat scale;");
    g_autofree char *other = fixture_file(folder, "other.c", "int main(void) { return 1; }");
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("eval", "-3", "--host", "--expr", "(puts(\"noise\"), x + MORE)", "--input", "i16",
                "--for", "k=4:5", "--angle", "x * k * scale", "--setup", "scale = 0.5f",
                "--include", header, "--host-flags", "-DMORE=8", "--host-flags", other));
    g_assert_cmpstr(json_text_at(json, "points/1/angle"), ==, "-0x1.ep+2");
    g_assert_cmpstr(json_text_at(json, "points/1/y"), ==, "0x1p-1");
}

static void test_faults_name_their_input(void) {
    static const char *const CASES[][2] = {
        {"x == 1.25f ? *(volatile float *)0 : x", "crashed"},
        {"x == 1.25f ? (exit(0), x) : x", "exited with status 0"},
        {"({ while (x == 1.25f) asm volatile(\"\"); x; })", "infinite loop"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_sinescope("sweep", "--host", "--expr", CASES[i][0], "--include",
                                           "<stdlib.h>", "--range", "1.24:1.26");
        assert_status(run, 1);
        assert_contains(run->err, CASES[i][1]);
        assert_contains(run->err, "at x = 1.25 ");
    }
    g_autoptr(Run) early =
        run_sinescope("eval", "1", "--host", "--expr", "x", "--setup", "__builtin_trap()");
    assert_status(early, 1);
    assert_contains(early->err, "before its first input");
}

#define DATA "tests/programs/data/"

static void test_overrun_in_a_sweep(void) {
    g_autoptr(Run) run =
        run_sinescope("sweep", "--host", "--expr", "tsin(x)", "--include", DATA "host-overrun.c",
                      "--range", "-7:7", "--samples", "20000", "--max-abs", "0.02");
    assert_status(run, 1);
    assert_contains(run->err, "out of bounds at x = -");
    assert_contains(run->err, "index 17 out of bounds");
    g_assert_null(strstr(run->out, "PASS"));
}

/* The index is -1 or 5 at one float of many, and within the table at all the others. */
static void assert_overrun(const char *const *env, const char *read, const char *index) {
    g_autofree char *define = g_strdup_printf("'-DI=(x == 1.25f ? %s : x > 1.25f ? 4 : 0)'", index);
    g_autoptr(Run) run = run_program(&(Invocation){
        .args = ARGS("sweep", "--host", "--expr", read, "--include", DATA "tables.c", "--setup",
                     "fill()", "--host-flags", define, "--range", "1.24:1.26"),
        .env = env});
    assert_status(run, 1);
    assert_contains(run->err, "went out of bounds at x = 1.25 ");
}

static void test_overruns(void) {
    assert_overrun(NULL, "constants[I]", "5000");
    assert_overrun(NULL, "at(constants, I)", "5");
    assert_overrun(NULL, "at(initialised, I)", "-1");
    assert_overrun(NULL, "at(zeroed, I)", "-1");
    assert_overrun(NULL, "at(heap, I)", "5");
    assert_overrun(NULL, "on_stack(I)", "-1");

    g_autoptr(Run) array = run_sinescope("eval", "4", "5000", "--host", "--include", "<array>",
                                         "--expr", "std::array<float, 5>{x}[x]");
    assert_status(array, 1);
    assert_contains(array->err, "went out of bounds at x = 5000 ");
}

static void test_overruns_under_clang(void) {
    g_autoptr(Run) able = run_program(&(Invocation){
        .args = ARGS("eval", "1", "--host", "--expr", "x", "--include", DATA "tables.c"),
        .env = ARGS("CC=clang")});
    if (able->status == 3) {
        g_test_skip("needs libclang-rt-dev");
        return;
    }
    assert_overrun(ARGS("CC=clang"), "at(initialised, I)", "-1");
}

/* The expression can tell which build it is in. */
static void test_plain_build_is_scored(void) {
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("eval", "1", "--host", "--expr", "IS_CHECKED", "--include", DATA "tables.c"));
    g_assert_cmpstr(json_text_at(json, "points/0/y"), ==, "0x0p+0");
}

static void test_no_silent_loss_of_the_check(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *compiler = fixture_script(
        folder, "cxx", "#!/bin/sh\ncase $* in *-fsanitize*) exit 1 ;; esac\nexec c++ \"$@\"");
    g_autofree char *setting = g_strconcat("CXX=", compiler, NULL);
    g_autoptr(Run) unbuilt = run_program(
        &(Invocation){.args = ARGS("eval", "1", "--host", "--expr", "x"), .env = ARGS(setting)});
    assert_status(unbuilt, 3);
    assert_contains(unbuilt->err, "-fno-sanitize=all");

    g_autoptr(Run) broken = run_sinescope("eval", "1", "--host", "--include", DATA "tables.c",
                                          "--expr", "IS_CHECKED ? (exit(1), x) : x");
    assert_status(broken, 3);
    assert_contains(broken->err, "cannot be checked");

    g_autoptr(Run) waived = run_program(&(Invocation){
        .args = ARGS("eval", "1", "--host", "--expr", "x", "--host-flags", "-fno-sanitize=all"),
        .env = ARGS(setting)});
    assert_status(waived, 0);
    assert_contains(waived->out, "not checked");
}

static void test_files_as_they_come(void) {
    const struct {
        int status;
        const char *message;
        const char *const *args;
    } CASES[] = {
        {2, "nothing of guarded.c is used", ARGS("sinf(x)", "--include", "guarded.c")},
        {2, "nothing of guarded.c is used",
         ARGS("HALF(sinf(x))", "--include", "half.h", "--include", "guarded.c")},
        {2, "nothing of guarded.c is used",
         ARGS("sinf(x)", "--include", "<math.h>", "--host-flags", "guarded.c")},
        {0, "", ARGS("sinf(x)", "--include", "guarded.c", "--host-flags", "-DUSE_MY_SINF")},
        {0, "", ARGS("sinf(halved(x))", "--include", "half.h", "--include", "uses_half.c")},
        {0, "", ARGS("my_sin(x)", "--include", "unused_dep.c", "--include", "guarded.c")},
        {2, "undefined reference to `core'", ARGS("my_sin(x)", "--include", "own_math.c")},
        {2, "typo", ARGS("my_sin(typo)", "--include", "own_math.c")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "eval", "1", "--host", "--expr", NULL);
        g_strv_builder_addv(builder, (const char **)CASES[i].args);
        g_auto(GStrv) args = g_strv_builder_end(builder);
        g_autoptr(Run) run =
            run_program(&(Invocation){.args = (const char *const *)args, .directory = DATA});
        assert_status(run, CASES[i].status);
        assert_contains(run->err, CASES[i].message);
        g_assert_false(text_matches(run->err, "NAN|include guards|stdint"));
    }
}

/* Each gets 8 bytes of head and the 4 of the input 1. */
static void test_protocol(void) {
    static const struct {
        const char *script;
        int status;
        const char *outcome;
    } CASES[] = {
        {"head -c 12 >\"$0.in\"; tail -c 4 \"$0.in\"; head -c 8 \"$0.in\"", 0, "\"y\": \"0x1p+0\""},
        {"head -c 12 >\"$0.in\"; echo; tail -c 4 \"$0.in\"; head -c 8 \"$0.in\"", 2,
         "nothing else"},
        {"head -c 3", 2, "3 of the 12 bytes"},
        {"echo 'no such module' >&2; exit 7", 2,
         "status 7, having written 0 of the 12 bytes that answer x = 1. It said:\nno such module"},
        {"cat >/dev/null", 2, "stalled for 1 s"},
    };
    g_autoptr(Scratch) folder = fixture_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strconcat("#!/bin/sh\n", CASES[i].script, NULL);
        g_autofree char *path = fixture_script(folder, "my program", text);
        g_autofree char *command = g_shell_quote(path);
        g_autoptr(Run) run = run_sinescope("eval", "1", "--json", "--program", command, "--timeout",
                                           strstr(CASES[i].outcome, "stalled") ? "1" : "60");
        assert_status(run, CASES[i].status);
        assert_contains(CASES[i].status ? run->err : run->out, CASES[i].outcome);
    }
}

static void test_shards_compare_code(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *first = scratch_file(folder, "0.json");
    g_autofree char *second = scratch_file(folder, "1.json");
    static const char *const HEADERS[] = {"#define C 0", "#define C 0 /* the same */",
                                          "#define C 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADERS); i++) {
        g_autofree char *header = fixture_file(folder, "c.h", HEADERS[i]);
        json_decref(run_for_json(0, ARGS("sweep", "--host", "--expr", "x + C", "--include", header,
                                         "--range", "1:1.1", "--shard", i ? "1/2" : "0/2", "-o",
                                         i ? second : first)));
        g_autoptr(Run) merged = run_sinescope("merge", first, second);
        assert_status(merged, i == 1 ? 0 : 2);
    }
}

static void test_refusals(void) {
    const struct {
        const char *const *args;
        const char *message;
    } CASES[] = {
        {ARGS("eval", "1", "--host", "--expr", "unknown(x)"), "unknown"},
        {ARGS("eval", "1", "--host", "--expr", "sleep(2)", "--include", "<unistd.h>", "--timeout",
              "1"),
         "no result for 1 s"},
        {ARGS("eval", "sinf", "1", "--host", "--unit", "deg"), "takes radians"},
        {ARGS("eval", "lut-linear", "1", "--host"), "CUDA's alone"},
        {ARGS("eval", "sinf", "1", "--host", "--nvcc-flags", "-G"), "--host-flags"},
        {ARGS("eval", "sinf", "1", "--host", "--backend", "gpu"), "is for CUDA"},
        {ARGS("eval", "1", "--program", "cat", "--expr", "x"), "not both"},
        {ARGS("eval", "1", "--program", "cat", "--fast-math"), "cannot reach"},
        {ARGS("eval", "1", "--program", "no-such-program"), "not found"},
        {ARGS("eval", "1", "--kernel", "k"), "--include"},
        {ARGS("eval", "sinf", "1", "--setup", "f()"), "goes with --expr"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = CASES[i].args});
        assert_status(run, 2);
        assert_contains(run->err, CASES[i].message);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/host/own-function", test_own_function);
    g_test_add_func("/host/library", test_library);
    g_test_add_func("/host/angle-setup-and-flags", test_angle_setup_and_flags);
    g_test_add_func("/host/faults-name-their-input", test_faults_name_their_input);
    g_test_add_func("/host/overrun-in-a-sweep", test_overrun_in_a_sweep);
    g_test_add_func("/host/overruns", test_overruns);
    fixture_add_needing("clang", "/host/overruns-under-clang", test_overruns_under_clang);
    g_test_add_func("/host/plain-build-is-scored", test_plain_build_is_scored);
    g_test_add_func("/host/no-silent-loss-of-the-check", test_no_silent_loss_of_the_check);
    g_test_add_func("/host/files-as-they-come", test_files_as_they_come);
    g_test_add_func("/host/protocol", test_protocol);
    g_test_add_func("/host/shards-compare-code", test_shards_compare_code);
    g_test_add_func("/host/refusals", test_refusals);
    g_test_add_func("/host/samples-reach-the-ends", test_samples_reach_the_ends);
    return g_test_run();
}
