/* From what a student hands in to compiled code. */
#include "harness/jobs/grader/run/build.h"
#include "harness/support/process.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define TABLE "__constant__ float sinTable[360];\n"
#define PROTOTYPE "__global__ void lookupSine(const float *a, float *r, int n)"
#define KERNEL PROTOTYPE " { if (threadIdx.x < n) r[threadIdx.x] = sinTable[(int)*a]; }\n"
#define FILL "{ static float t[360] = {0, 0.5f}; cudaMemcpyToSymbol(sinTable, t, sizeof t); }\n"
#define LAUNCH "{ lookupSine<<<1, 32>>>(a, r, n); }\n"
#define SECRET "the_answers"

static Exercise *exercise;
static const Device *device;

/* Of the work "a" or, for one that is no student's, of "a/sine.cu". */
static Build *build_in(const Scratch *folder, const char *name, bool student) {
    g_autofree char *path = scratch_file(folder, name);
    g_autoptr(GError) error = NULL;
    Build *build =
        build_submission(exercise, device->nvcc, &(Submission){path, .student = student}, &error);
    g_assert_no_error(error);
    g_assert_true(!build->ptx != !build->failure.text);
    g_test_message("%s: %s", name, build->ptx ? build->not_run : build->failure.text);
    if (build->failure.text)
        g_assert_false(text_matches(build->failure.text, SECRET "|" OWN_FOLDER "|source\\.cu"));
    return build;
}

/* Of one student's folder, from names and texts in turn. */
static Build *build_files(const char *const *files) {
    g_autoptr(Scratch) folder = fixture_folder();
    for (; *files; files += 2)
        g_free(fixture_file(folder, text_printf("a/%s", files[0]).text, files[1]));
    return build_in(folder, "a", true);
}

static Build *build_text(const char *text) {
    return build_files(ARGS("sine.cu", text));
}

/* Frees the build. */
static void assert_fails(Build *build, bool unsupported, const char *part) {
    g_assert_null(build->ptx);
    assert_contains(build->failure.text, part);
    g_assert_cmpint(build->unsupported, ==, unsupported);
    build_free(build);
}

/* What the program gives for the angle 1, whose entry FILL makes 0.5. */
static float result_of(const Build *build) {
    g_assert_cmpstr(build->failure.text, ==, NULL);
    g_assert_cmpstr(build->not_run, ==, NULL);
    float angle = 1, result = -1;
    const HostCall call = {
        {{.name = "angles", .how = PASS_IN, .data = &angle, .size = sizeof angle},
         {.name = "results", .how = PASS_IN_OUT, .data = &result, .size = sizeof result}},
        .n = 1,
        .fuel_per_thread = 1000};
    g_autoptr(GError) error = NULL;
    g_autoptr(HostTrace) trace = host_run(build->host, device, &call, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(trace->why, ==, NULL);
    g_assert_cmpint(trace->status, ==, 0);
    return result;
}

static void test_every_student(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *secret = fixture_file(folder, ".private/answer.cu", SECRET "\n");
    const char *const names[] = {"__MACOSX/a.cu", "b.pdf", "c.zip", "d/sine.ipynb", "e/.hidden"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_free(fixture_file(folder, names[i], "text"));
    g_free(fixture_link(folder, "f.cu", secret));
    g_free(fixture_link(folder, "g", ".private"));
    g_free(fixture_link(folder, "h.cu", "nowhere"));
    g_free(fixture_file(folder, "i/notes.txt", "text"));
    g_free(fixture_link(folder, "i/sine.cu", secret));
    g_autofree char *pipe = scratch_file(folder, "j.cu");
    g_assert_no_errno(mkfifo(pipe, 0600));
    g_autofree char *large = g_strnfill(SOURCE_LIMIT + 1, ' ');
    g_free(fixture_file(folder, "k.cu", large));

    g_autoptr(GPtrArray) list = submissions_list(ARGS(folder->path), true, NULL, NULL);
    g_assert_cmpuint(list->len, ==, 10);
    assert_fails(build_in(folder, "b.pdf", true), false, "only b.pdf. Hand in");
    assert_fails(build_in(folder, "c.zip", true), true, "unpack it");
    assert_fails(build_in(folder, "c.zip", false), true, "unpack it");
    assert_fails(build_in(folder, "d", true), true, "notebook");
    assert_fails(build_in(folder, "e", true), false, "CUDA source");
    assert_fails(build_in(folder, "absent", true), false, "CUDA source");
    for (const char *const *name = ARGS("f.cu", "g", "h.cu", "i"); *name; name++)
        assert_fails(build_in(folder, *name, true), false, "link");
    assert_fails(build_in(folder, "i/sine.cu", false), false, "link");
    assert_fails(build_in(folder, "j.cu", true), false, "not a regular file");
    assert_fails(build_in(folder, "k.cu", true), true, "over the limit");
}

static void test_names(void) {
    g_autoptr(Build) odd = build_files(ARGS(
        "é \"$(false)`; (1).cu.txt", TABLE KERNEL "__device__ int f(int x) { return x / 0; }\n",
        "README.txt", "Not code."));
    g_assert_cmpint(odd->start, ==, START_NOTHING);
    const SourceLine where = g_array_index(odd->warnings, Remark, 0).where;
    g_assert_cmpstr(where.file.text, ==, "é _$(false)`; (1).cu.txt");
    g_assert_cmpuint(where.line, ==, 3);
    g_autoptr(Build) text = build_files(ARGS("sine.txt", KERNEL, "README.txt", "Not code."));
    assert_contains(text->ptx, "\"/" OWN_FOLDER "sine.txt\"");
    assert_contains(text->ptx, ".loc");
    g_autofree char *plain = build_unoptimised(text, device->nvcc, NULL);
    assert_contains(plain, "\"/" OWN_FOLDER "sine.txt\"");
}

static void test_own_headers(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    const char *const others[] = {"bob.cu", "grades.csv", "bob/own.h", "accept/own.h", "alias.h"};
    g_free(fixture_file(folder, "bob/sine.cu", ""));
    g_free(fixture_link(folder, "alias.h", "bob.cu"));
    Exercise here = *exercise, *usual = exercise;
    here.name = folder->path;
    here.prelude = NULL;
    exercise = &here;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!g_str_equal(others[i], "alias.h"))
            g_free(fixture_file(folder, others[i], SECRET "\n"));
        g_free(fixture_file(folder, "sine.cu", text_printf("#include \"%s\"\n", others[i]).text));
        assert_fails(build_in(folder, "sine.cu", false), false, "No such file");
    }
    exercise = usual;
    g_free(fixture_file(folder, "include/table.h", "#include \"../size.h\"\n"));
    g_free(fixture_file(folder, "size.h", TABLE));
    g_free(fixture_file(folder, "sine.cu", "#include \"include/table.h\"\n" KERNEL));
    g_autoptr(Build) shared = build_in(folder, "sine.cu", false);
    g_assert_nonnull(shared->ptx);
    assert_fails(build_in(folder, "sine.cu", true), false, "No such file");
}

static void hide_landlock(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {G_N_ELEMENTS(code), code};
    g_assert_no_errno(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    g_assert_no_errno(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
    g_assert_false(process_can_hide_files());
}

static void assert_keeps_secret(const char *text, const char *part) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *secret = fixture_file(folder, "my source.h", "#error " SECRET "\n");
    g_autoptr(GString) source = g_string_new(text);
    g_string_replace(source, "PATH", secret, 0);
    g_string_append(source, "int main() {}\n");
    assert_fails(build_text(source->str), false, part);
}

static void test_private_files(void) {
    assert_keeps_secret("#include \"PATH\"\n", "");
}

static void test_without_landlock(void) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    hide_landlock();
    const char *refused = "not part of the submission";
    assert_keeps_secret("#line 1 \"/usr/include/a.h\"\n#include \"PATH\"\n#include <no.h>\n",
                        refused);
    assert_keeps_secret("#ifdef __CUDA_ARCH__\n#include \"PATH\"\n#endif\n", refused);
    assert_keeps_secret("asm(\".inc\" \"bin \\\"PATH\\\"\");\n", refused);
    assert_keeps_secret("#line 1 \"PATH\"\n#error mine\n", "mine");
    g_autoptr(Build) fair = build_text("#include <stdio.h>\n" TABLE KERNEL "int main() {}\n");
    g_assert_nonnull(fair->host);
}

static void test_several_sources(void) {
    const char *launcher =
        "#include \"table.h\"\n" KERNEL "void run(const float *a, float *r, int n) " LAUNCH;
    const char *filler =
        "#include \"table.h\"\n__global__ void other(float *r) { *r = sinTable[1]; }\n"
        "static void init() " FILL;
    g_autoptr(Build) apart = build_files(ARGS("a.cu", filler, "b.cu", launcher, "table.h", TABLE));
    assert_contains(apart->ptx, "sinTable$1[");
    g_assert_cmpfloat(result_of(apart), ==, 0);
    g_autoptr(GBytes) cubin = nvcc_cubin(device->nvcc, apart->ptx, NULL, EXERCISE_ARCH, NULL);
    g_assert_nonnull(cubin);
    g_autofree char *name = ptx_demangle("sinTable$1");
    g_assert_cmpstr(name, ==, "sinTable");

    g_autoptr(Build) right = build_files(ARGS(
        "a.cu", TABLE, "b.cu",
        TABLE "#include \"kernel.cu\"\nextern \"C\" int one(void);\nvoid init() " FILL
              "void run(const float *a, float *r, int n) { lookupSine<<<one(), 1>>>(a, r, n); }\n",
        "kernel.cu", KERNEL, "one.c", "int one(void) { int new = 1; return new; }\n"));
    g_assert_cmpfloat(result_of(right), ==, 0.5);

    g_autoptr(Build) related = build_files(
        ARGS("a.cu", TABLE "void init() " FILL, "b.cu", launcher, "table.h", "extern " TABLE));
    g_assert_cmpfloat(result_of(related), ==, 0.5);

    assert_fails(build_files(ARGS("a.cu", "int main() {}", "b.cpp", "int main() {}")), true,
                 "a.cu and b.cpp both define main");
    assert_fails(build_files(ARGS("a.cu", TABLE KERNEL, "b.cu", TABLE KERNEL)), true,
                 "a.cu and b.cu both define lookupSine");
}

static void test_launchers(void) {
    g_autoptr(Build) solve =
        build_text(TABLE KERNEL "void init() " FILL
                                "extern \"C\" void solve(const float *a, float *r, int n) " LAUNCH
                                "#ifdef LOCAL\nint main() {}\n#endif\n");
    g_assert_cmpint(solve->start, ==, START_LAUNCHER);
    g_assert_cmpfloat(result_of(solve), ==, 0);

    g_autoptr(Build) other =
        build_text("__constant__ float sinTable[TABLE_SIZE];\n" KERNEL
                   "namespace lab { void go(int n, float *r_out, float *a, int b = 1) { float *r = "
                   "r_out; " LAUNCH "}\n"
                   "namespace { static void fill() " FILL "void init(void) { fill(); } } }\n"
                   "float solve(float x) { return x; }\n");
    g_assert_cmpstr(other->launcher, ==, "lab::go");
    g_assert_cmpfloat(result_of(other), ==, 0.5);
}

static void test_starts(void) {
    static const struct {
        const char *host;
        Start start;
        const char *not_run;
    } CASES[] = {
        {"struct S { __device__ float f() { return *sinTable; } };\n"
         "float cpu(const float *sinTable) { return *sinTable; }",
         START_NOTHING, NULL},
        {"void init() { sinTable[0] = 0; }", START_HELPERS, NULL},
        {"#ifndef __CUDA_ARCH__\nint main(int, char **argv) { return !argv[1]; }\n#endif",
         START_MAIN, NULL},
        {"void init(int size) " FILL, START_HELPERS, "init"},
        {"struct S { void init() " FILL "};", START_HELPERS, "S::init"},
        {"template <int N> void init() " FILL, START_HELPERS, "init"},
        {"void f(const float *a, float *r, int n) " LAUNCH
         "void g(const float *a, float *r, int n) " LAUNCH,
         START_LAUNCHER, "both f and g"},
        {"void f(const int *, float *r, int n) { float *a = r; " LAUNCH "}", START_LAUNCHER,
         "call f"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *text = g_strconcat(TABLE KERNEL, CASES[i].host, NULL);
        g_autoptr(Build) build = build_text(text);
        g_assert_nonnull(build->ptx);
        g_assert_cmpint(build->start, ==, CASES[i].start);
        g_assert_cmpint(build->reads_arguments, ==, build->start == START_MAIN);
        g_assert_cmpint(!build->host, ==, !build->start || CASES[i].not_run);
        if (CASES[i].not_run)
            assert_contains(build->not_run, CASES[i].not_run);
    }
}

static void test_other_exercises(void) {
    Exercise changed = *exercise, *usual = exercise;
    exercise = &changed;
    changed.ignores_host = true;
    g_autoptr(Build) ignored = build_text(TABLE KERNEL "int main() {}");
    g_assert_true(ignored->start == START_MAIN && !ignored->host);
    g_assert_cmpstr(ignored->not_run, ==, "the exercise ignores host code");
    changed.ignores_host = false;
    changed.solve = true;
    changed.entry = "solve";
    g_autoptr(Build) misfit = build_text("void solve(const double *a, double *r, int n) {}");
    g_assert_true(misfit->ptx && misfit->start == START_NOTHING && !misfit->not_run);
    exercise = usual;
}

static void test_first_error(void) {
    g_autoptr(Build) build = build_text("const int TABLE_SIZE = 360;\nint a = b;\nint c = d;\n");
    g_assert_cmpstr(build->failure.text, ==,
                    "The code does not compile: identifier \"b\" is undefined\n    int a = b;");
    g_assert_cmpstr(build->failure.where.file.text, ==, "sine.cu");
    g_assert_cmpuint(build->failure.where.line, ==, 2);
    assert_fails(build_text("int a = TABLE_SIZE;\nint c = d;\n"), false, "\"d\" is undefined");
    assert_fails(build_text(KERNEL TABLE), false, "\"sinTable\" is undefined");
}

static void test_advice(void) {
    assert_fails(build_text("%%writefile sine.cu\nint main() {}"), false, "notebook");
    g_autoptr(Build) writes = build_text(TABLE PROTOTYPE "{ sinTable[n] = 0; }");
    assert_contains(g_array_index(writes->warnings, Remark, 0).text, "only read");
    assert_fails(
        build_text("int main() { cudaDeviceProp p; cudaThreadSynchronize(); return p.clockRate; }"),
        true, "CUDA 12");
    assert_fails(build_text("int main() {\ncudaThreadSynchronize();\nreturn x; }"), false, "\"x\"");
    assert_fails(build_text("int main() { puts(“a”); }"), false, "typographic");
    assert_fails(build_text("int main() { cudaMemPrefetchAsync(0, 4, 0); }"), true, "only a hint");
    assert_fails(build_text("#include <conio.h>\nint main() {}"), true, "Windows");
}

static void test_file_limit(void) {
    if (process_can_hide_files() && process_limits_are_own())
        assert_fails(build_text("asm(\".fill 200000000, 1, 1\");\nint main() {}"), true, "limit");
    else
        g_test_skip("needs Landlock and the usual limits");
}

static void test_cached_warnings(void) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(Build) build = build_text("int main(int n, char **) {\nreturn n / 0; }");
        g_assert_cmpuint(build->warnings->len, >=, 1);
        const Remark *warning = &g_array_index(build->warnings, Remark, 0);
        g_assert_cmpstr(warning->text, ==, "warning: division by zero");
        g_assert_cmpuint(warning->where.line, ==, 2);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    exercise = exercise_open(NULL, NULL);
    device = fixture_device("cpu");
    g_test_add_func("/build/every-student", test_every_student);
    g_test_add_func("/build/names", test_names);
    g_test_add_func("/build/own-headers", test_own_headers);
    g_test_add_func("/build/private-files", test_private_files);
    g_test_add_func("/build/without-landlock", test_without_landlock);
    g_test_add_func("/build/several-sources", test_several_sources);
    g_test_add_func("/build/launchers", test_launchers);
    g_test_add_func("/build/starts", test_starts);
    g_test_add_func("/build/other-exercises", test_other_exercises);
    g_test_add_func("/build/first-error", test_first_error);
    g_test_add_func("/build/advice", test_advice);
    g_test_add_func("/build/file-limit", test_file_limit);
    g_test_add_func("/build/cached-warnings", test_cached_warnings);
    const int status = g_test_run();
    exercise_free(exercise);
    return status;
}
