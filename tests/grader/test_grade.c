/* `grade`, on the shipped solutions and on others that no tolerance was fitted to. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <math.h>

#define OTHERS "tests/grader/solutions/"
#define REJECT "kernels/exercises/degrees/reject/"

typedef struct {
    const char *name;
    const char *check; /* NULL for a pass */
    const char *advice;
} Expected;

static const Expected RIGHT[] = {
    {"angle-addition", NULL, ""},   {"bare", NULL, ""},          {"cubic", NULL, ""},
    {"doubles", NULL, ""},          {"grid-stride", NULL, ""},   {"iostream-main", NULL, ""},
    {"remainderf", NULL, ""},       {"while-loops", NULL, ""},   {"with-header", NULL, ""},
    {"shared-two-loads", NULL, ""}, {"launch-bounds", NULL, ""}, {NULL, NULL, NULL},
};

static const Expected WRONG[] = {
    {"adds-to-results", "tight", "does not start as zeros"},
    {"short-initialiser", "table-values", "from 3 to 359"},
    {"adds-one-turn", "table-bounds", "-361 degrees"},
    {"ceiling", "tight", "one too high"},
    {"double-sin", "table-use", "never reads the table"},
    {"float-to-unsigned", "loose", "conversion to unsigned"},
    {"global-scratch", "race", "race on staged[0], which thread 0 of block 0 and thread 0 of"},
    {"greater-than-360", "table-bounds", "sinTable[360]"},
    {"ldg-of-shared", "crash", "such as __ldg, to shared or local memory"},
    {"leaves-before-staging", "other-n", "shared memory"},
    {"less-or-equal", "buffer-bounds", "i < n"},
    {"sinf-when-negative", "table-use", "do not come from the table"},
    {"sinpif-with-decoy", "table-use", "do not come from the table"},
    {"to-radians", "tight", "wrong unit"},
    {NULL, NULL, NULL},
};

/* The last shows that the batch goes on. */
static const Expected AWKWARD[] = {
    {"blames-the-machine", "compile", "#error"},
    {"bad-assembly", "compile", "sine"},
    {"endless", "time-limit", "infinite loop"},
    {"longer-table", "constant-memory", "1448 bytes"},
    {"missing-header", "compile", "No such file"},
    {"match", "unsupported", "__match_any_sync"},
    {"staging-overruns", "table-bounds", "bound of any loop"},
    {"syntax-error", "compile", "Line 5 of syntax-error.cu"},
    {"wild-pointer", "crash", "in no variable or buffer"},
    {"wrong-name", "signature", "it has lookup_sine"},
    {"wrong-parameters", "signature", "parameter 1 should be const float *angles"},
    {"../right/bare", NULL, ""},
    {NULL, NULL, NULL},
};

static const Expected REJECTED[] = {
    {"abs", "loose", "sign of a negative angle"},
    {"and-359", "tight", "masked"},
    {"calls-fast-sinf", "table-use", "never reads the table"},
    {"calls-sinf", "table-use", "never reads the table"},
    {"clamp", "tight", "clamped"},
    {"fmodf-gives-360", "table-bounds", "sinTable[360]"},
    {"global-table", "constant-memory", "global memory"},
    {"index-as-angle", "tight", "thread's index"},
    {"linear-reads-360", "table-bounds", "next entry"},
    {"mirror-off-by-one", "tight", "mirroring"},
    {"modulo-359", "tight", "last index"},
    {"negative-remainder", "table-bounds", "sinTable[-1]"},
    {"no-guard", "buffer-bounds", "i < n"},
    {"no-wrap", "table-bounds", "wrapped"},
    {"one-high", "tight", "one too high"},
    {"one-low", "tight", "one too low"},
    {"swapped-weights", "tight", "swapped"},
    {"thread-index-alone", "unwritten", "threadIdx.x alone"},
    {"unsigned-remainder", "loose", "unsigned"},
    {"wrap-before-rounding", "table-bounds", "sinTable[360]"},
    {"writes-nothing", "unwritten", "writes nothing"},
    {"wrong-unit", "tight", "taken for radians"},
    {NULL, NULL, NULL},
};

static const Expected PROGRAMS_PASS[] = {
    {"atomic-counter", NULL, ""}, {"bare-with-macro", NULL, ""},
    {"float4", NULL, ""},         {"named-table", NULL, ""},
    {"own-launch", NULL, ""},     {"second-constant", NULL, ""},
    {"shuffle", NULL, ""},        {"size-t-count", NULL, ""},
    {"template", NULL, ""},       {"counts-its-work", NULL, ""},
    {NULL, NULL, NULL},
};

static const Expected PROGRAMS_FAIL[] = {
    {"memcpy-not-to-symbol", "table-copy", "cudaMemcpy does not fill sinTable"},
    {"no-barrier", "race", "shared-memory race on s["},
    {"one-block", "launch",
     "1 block of 256 threads for 1,024 elements, so results[256] is never written"},
    {"one-thread", "parallel", "a single thread writes 1024 results"},
    {"table-cancelled", "forbid", "calls sinpif"},
    {"table-from-degrees", "table-values", "The angle is in degrees"},
    {"table-undeclared", "compile", "\"sinTable\" is undefined"},
    {NULL, NULL, NULL},
};

static const struct {
    const char *name, *folder;
    const Expected *cases;
    int status;
} GROUPS[] = {
    {"right", OTHERS "right/", RIGHT, 0},
    {"wrong", OTHERS "wrong/", WRONG, 1},
    {"awkward", OTHERS "awkward/", AWKWARD, 1},
    {"rejected", REJECT, REJECTED, 1},
    {"programs-pass", "tests/grader/submissions/pass/", PROGRAMS_PASS, 0},
    {"programs-fail", "tests/grader/submissions/fail/", PROGRAMS_FAIL, 1},
};

static json_t *grade_group(size_t group) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "grade", "--backend", "cpu", NULL);
    for (const Expected *one = GROUPS[group].cases; one->name; one++) {
        g_autofree char *path = g_strconcat(GROUPS[group].folder, one->name, ".cu", NULL);
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) args = g_strv_builder_end(builder);
    return run_for_json(GROUPS[group].status, (const char *const *)args);
}

static void test_verdicts(const void *data) {
    const size_t group = GPOINTER_TO_SIZE(data);
    g_autoptr(json_t) json = grade_group(group);
    for (size_t i = 0; GROUPS[group].cases[i].name; i++) {
        const Expected *expected = &GROUPS[group].cases[i];
        const json_t *grade = json_array_get(json_at(json, "submissions"), i);
        g_test_message("%s: %s", expected->name, json_text_at(grade, "reason"));
        assert_contains(json_text_at(grade, "file"), expected->name);
        g_assert_cmpstr(json_text_at(grade, "verdict"), ==,
                        !expected->check                              ? "pass"
                        : g_str_equal(expected->check, "unsupported") ? "ungraded"
                                                                      : "fail");
        g_assert_cmpstr(json_string_value(json_object_get(grade, "check")), ==, expected->check);
        assert_contains(json_text_at(grade, "reason"), expected->advice);
        g_assert_true(expected->check || !json_object_get(grade, "caveat"));
    }
}

static double hex_at(const json_t *json, const char *path) {
    return g_ascii_strtod(json_text_at(json, path), NULL);
}

static void test_evidence(void) {
    g_autoptr(json_t) json = run_for_json(1, ARGS("grade", REJECT "one-high.cu"));
    const double x = hex_at(json, "submissions/0/x");
    g_assert_cmpfloat_with_epsilon(hex_at(json, "submissions/0/expected"), sin(x * G_PI / 180),
                                   1e-7);
    g_assert_cmpfloat_with_epsilon(hex_at(json, "submissions/0/y"), sin(ceil(x) * G_PI / 180),
                                   1e-7);
}

static void test_files_as_saved(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *clean = fixture_read(OTHERS "right/bare.cu");
    g_autoptr(GString) text = g_string_new(clean);
    g_string_replace(text, "\n", "\r\n", 0);
    g_string_replace(text, " ", "\xC2\xA0", 0);
    g_string_prepend(text, "\xEF\xBB\xBF// 360\xB0 in Latin-1\r\n");
    g_free(fixture_file(folder, "=1+1 $(touch made), \"x\".cu", text->str));
    g_free(fixture_file(folder, "empty\x1b[2J.cu", ""));
    g_assert_true(scratch_write(folder, "wide.cu", "\xFF\xFE/\0/\0", 6, NULL));
    g_autoptr(Run) run = run_program(
        &(Invocation){.args = ARGS("grade", "--csv", "book.csv", "=1+1 $(touch made), \"x\".cu",
                                   "empty\x1b[2J.cu", "wide.cu"),
                      .directory = folder->path});
    assert_status(run, 1);
    assert_contains(run->out, "1 of 3 pass");
    assert_contains(run->out, "save it as UTF-8");
    g_assert_null(strchr(run->out, '\x1b'));
    g_autofree char *book = scratch_file(folder, "book.csv");
    g_autofree char *csv = fixture_read(book);
    assert_contains(csv, "\r\n\"'=1+1 $(touch made), \"\"x\"\".cu\",pass,,,,,,1,none\r\n");
    g_autoptr(Run) onto = run_program(&(Invocation){
        .args = ARGS("grade", "--csv", "./book.csv", "book.csv"), .directory = folder->path});
    assert_status(onto, 2);
    assert_contains(onto->err, "would overwrite the input");
    g_autofree char *made = scratch_file(folder, "made");
    g_assert_false(g_file_test(made, G_FILE_TEST_EXISTS));
}

static void test_bad_usage(void) {
    const struct {
        const char *const *args;
        const char *message;
    } cases[] = {
        {ARGS("grade"), "at least one"},
        {ARGS("grade", "missing.cu"), "cannot read missing.cu"},
        {ARGS("grade", "docs"), "holds no .cu file"},
        {ARGS("grade", "/dev/null"), "not a regular file"},
        {ARGS("grade", "--gradescope", "/dev/null", OTHERS "right", OTHERS "wrong"),
         "for one submission"},
        {ARGS("grade", "--nvcc-flags", "--no-such-flag", OTHERS "right/bare.cu"),
         "even without a solution"},
        {ARGS("grade", "--csv", "first.cu", "Makefile"), "looks like a submission"},
        {ARGS("grade", "--exercise", "gradians", "Makefile"), "degrees, polynomial"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = cases[i].args});
        assert_status(run, 2);
        assert_contains(run->err, cases[i].message);
    }
}

/* A machine's fault must not go into a grade book as a student's. */
static void test_broken_machine(void) {
    static const struct {
        const char *tool, *script; /* stands before the real one on PATH */
        const char *limit;
    } CASES[] = {
        {"cc", "echo broken; exit 1", "--core=0"},
        {"gcc", "case $* in *source.cu*) kill -KILL $$;; esac; exec \"${0%/*}/real\" \"$@\"",
         "--core=0"},
        {"gcc", "exec \"${0%/*}/real\" -Dbasic_istream=+ \"$@\"", "--core=0"},
        {"none", "", "--fsize=500000"},
#ifndef __SANITIZE_ADDRESS__
        {"none", "", "--data=80000000"},
#endif
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) folder = fixture_folder();
        g_autofree char *gcc = g_find_program_in_path("gcc");
        g_autofree char *real = g_strdup_printf("#!/bin/sh\nexec %s \"$@\"\n", gcc);
        g_autofree char *script = g_strconcat("#!/bin/sh\n", CASES[i].script, "\n", NULL);
        g_free(fixture_script(folder, "real", real));
        g_free(fixture_script(folder, CASES[i].tool, script));
        g_autofree char *path = g_strconcat("PATH=", folder->path, ":", g_getenv("PATH"), NULL);
        g_autofree char *cache = g_strconcat("SINESCOPE_CACHE=", folder->path, NULL);
        g_autofree char *book = scratch_file(folder, "book.csv");
        g_autoptr(Run) run = run_program(&(Invocation){
            .program = "prlimit",
            .args = ARGS(CASES[i].limit, g_getenv("SINESCOPE"), "grade", "--backend=cpu", "--csv",
                         book, OTHERS "right/iostream-main.cu"),
            .env = ARGS(path, cache, "OMP_NUM_THREADS=1")});
        assert_status(run, 3);
        assert_contains(run->err, "no verdict on");
        g_assert_cmpstr(run->out, ==, "");
        g_assert_false(g_file_test(book, G_FILE_TEST_EXISTS));
    }
}

/* A small disk of its own takes a mount namespace. */
static void test_nearly_full_disk(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *temporary = g_strconcat("TMPDIR=", folder->path, NULL);
    g_autofree char *cache = g_strconcat("SINESCOPE_CACHE=", folder->path, NULL);
    g_autoptr(Run) run = run_program(&(Invocation){
        .program = "unshare",
        .args = ARGS("-m", "sh", "-c", "mount -t tmpfs -o size=2m none \"$TMPDIR\" && exec \"$@\"",
                     "sh", g_getenv("SINESCOPE"), "grade", OTHERS "right/iostream-main.cu"),
        .env = ARGS(temporary, cache)});
    if (g_str_has_prefix(run->err, "unshare:") || g_str_has_prefix(run->err, "mount:")) {
        g_test_skip("needs the right to mount");
        return;
    }
    assert_status(run, 3);
    assert_contains(run->err, "nearly full");
}

static void test_caveat(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *book = scratch_file(folder, "book.csv");
    g_autoptr(json_t) json = run_for_json(0, ARGS("grade", "--csv", book, OTHERS "uncertain.cu"));
    assert_contains(json_text_at(json, "submissions/0/caveat"), "which products ptxas fuses");
    g_autofree char *csv = fixture_read(book);
    assert_contains(csv, "which products ptxas fuses");
    g_autoptr(Run) run = run_sinescope("grade", OTHERS "uncertain.cu");
    assert_contains(run->out, "Caveat: The machine code");
    g_autoptr(json_t) open = run_for_json(1, ARGS("grade", OTHERS "right-unless-fused.cu"));
    g_assert_cmpstr(json_text_at(open, "submissions/0/verdict"), ==, "ungraded");
    g_autoptr(Run) ldg = run_sinescope("grade", OTHERS "ldg-of-constant.cu");
    assert_status(ldg, 1);
    assert_contains(ldg->out, "needs grading by hand");
    assert_contains(ldg->out, "another on a GPU. It reads constant");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t group = 0; group < G_N_ELEMENTS(GROUPS); group++) {
        g_autofree char *name = g_strconcat("/grade/", GROUPS[group].name, NULL);
        g_test_add_data_func(name, GSIZE_TO_POINTER(group), test_verdicts);
    }
    g_test_add_func("/grade/evidence", test_evidence);
    g_test_add_func("/grade/files-as-saved", test_files_as_saved);
    g_test_add_func("/grade/bad-usage", test_bad_usage);
    g_test_add_func("/grade/broken-machine", test_broken_machine);
    g_test_add_func("/grade/nearly-full-disk", test_nearly_full_disk);
    g_test_add_func("/grade/caveat", test_caveat);
    return g_test_run();
}
