/* Exercises other than a table of sines: every key of exercise.ini, and each one's export. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <math.h>

#define INDEX "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; "

/* Pairs of a file's name and its text. */
static Scratch *folder_of(const char *const *files) {
    Scratch *folder = fixture_folder();
    for (; *files; files += 2)
        g_free(fixture_file(folder, files[0], files[1]));
    return folder;
}

static json_t *derive(const Scratch *folder) {
    return run_for_json(0, ARGS("tolerance", "--exercise", folder->path, "--samples", "9999",
                                "--save", "-o", folder->path));
}

static json_t *grade(const Scratch *folder, const char *name, int status) {
    g_autofree char *path = scratch_file(folder, name);
    return run_for_json(status, ARGS("grade", "--exercise", folder->path, path));
}

/* The text of the export's block of this language, counted from 0. */
static char *pasted(const Scratch *folder, const char *fence, int number) {
    g_autofree char *path = scratch_file(folder, "hidden_tests.md");
    g_autofree char *text = fixture_read(path);
    g_auto(GStrv) parts = g_strsplit(text, fence, -1);
    return g_strndup(parts[number + 1],
                     (gsize)(strstr(parts[number + 1], "```") - parts[number + 1]));
}

/* Gives false if the module is not installed. `run` is defined for a result that is off by E. */
static bool try_python(const Scratch *folder, int block, const char *module, const char *run) {
    g_autofree char *import = g_strconcat("import ", module, NULL);
    g_autofree char *lines = pasted(folder, "```python\n", block);
    if (!g_file_test("/usr/bin/python3", G_FILE_TEST_IS_EXECUTABLE))
        return false;
    g_autoptr(Run) probe =
        run_program(&(Invocation){"/usr/bin/python3", .args = ARGS("-c", import)});
    for (int error = 0; error < 2 && probe->status == 0; error++) {
        g_autofree char *script =
            g_strdup_printf("E = %d\nrun = lambda x: %s\n%s", error, run, lines);
        g_autoptr(Run) tried = run_program(
            &(Invocation){"/usr/bin/python3", ARGS("-c", script), .directory = folder->path});
        assert_status(tried, error);
        assert_contains(tried->err, error ? "AssertionError" : "");
    }
    return probe->status == 0;
}

static bool try_googletest(const Scratch *folder, const char *run) {
    if (!g_file_test("/usr/include/gtest/gtest.h", G_FILE_TEST_EXISTS))
        return false;
    g_autofree char *lines = pasted(folder, "```cpp\n", 0);
    g_autofree char *text = g_strconcat(
        "#include <math.h>\n#include <stdlib.h>\n#define OFF !!getenv(\"E\")\n", run, lines, NULL);
    g_free(fixture_file(folder, "user.cpp", text));
    g_autoptr(Run) built =
        run_program(&(Invocation){"c++", ARGS("user.cpp", "-lgtest_main", "-lgtest", "-o", "user"),
                                  .directory = folder->path});
    assert_status(built, 0);
    for (int error = 0; error < 2; error++) {
        g_autoptr(Run) tried = run_program(&(Invocation){
            "./user", ARGS(NULL), ARGS(error ? "E=1" : "E"), .directory = folder->path});
        assert_status(tried, error);
    }
    return true;
}

/* Cosines from a half table of sines, in double, with the parameters in another order. The nearest
 * entry errs by the sine of half a step. */
static void test_cosine_from_half_a_table(void) {
#define COSINE(shift)                                                                              \
    "__constant__ double wave[128];\n"                                                             \
    "__global__ void f(long n, double *out, const double *in) {" INDEX                             \
    "int k = (__double2int_rn(in[i] * 256) + " shift ") & 255;"                                    \
    "out[i] = k < 128 ? wave[k] : -wave[k - 128]; }"
    g_autoptr(Scratch) folder = folder_of(
        ARGS("exercise.ini",
             "fn = cosine\ntype = f64\nkernel = f\nparameters = n, results, angles\ntable = wave\n"
             "table-size = 128\ntable-holds = sin\ntable-span = half\nunit = turn\nrange = -1:1\n",
             "accept/right.cu", COSINE("64"), "reject/sine.cu", COSINE("0"), "floats.cu",
             "__global__ void f(int n, float *out, const double *in) {}"));
    g_autoptr(json_t) json = derive(folder);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "solutions/0/max_abs"), sin(G_PI / 256),
                                   1e-15);
    assert_contains(json_text_at(json, "solutions/1/reason"), "These are sines");
    json_decref(grade(folder, "accept/right.cu", 0));
    g_autoptr(json_t) floats = grade(folder, "floats.cu", 1);
    assert_contains(json_text_at(floats, "submissions/0/reason"),
                    "parameter 2 should be double *results, and is float*");
    if (!try_python(folder, 0, "numpy", "np.cos(2 * np.pi * x) + E"))
        g_test_skip("needs NumPy");
}

/* The second half of the turn may come from a change of sign or from a mirroring. */
static void test_half_a_turn_of_cosines(void) {
#define LOOKUP(size, body)                                                                         \
    "__constant__ float t[" size "];\n"                                                            \
    "__global__ void f(const float *in, float *out, int n) {" INDEX                                \
    "float x = fmodf(in[i], 360);" body "}"
    g_autoptr(Scratch) folder = folder_of(ARGS(
        "exercise.ini",
        "fn = cos\nkernel = f\ntable = t\ntable-size = 180\ntable-span = half\nunit = deg\n"
        "range = -360:360\n",
        "accept/negates.cu",
        LOOKUP("180", "int k = fabsf(x); out[i] = k < 180 ? t[k] : -t[k - 180];"), "mirrors.cu",
        LOOKUP("181", "x = fabsf(x); out[i] = t[(int)fminf(x, 360 - x)];"), "unwrapped.cu",
        LOOKUP("181", "x = fminf(x, 360 - x); int k = min((int)floorf(x), 179);"
                      "out[i] = t[k] + (x - k) * (t[k + 1] - t[k]);")));
    json_decref(derive(folder));
    json_decref(grade(folder, "mirrors.cu", 0));
    /* It loses safety, other-n, and all of loose but half the share that is right, which is about a
     * half. It passes tight, which takes its guard entry. */
    g_autoptr(json_t) unwrapped = grade(folder, "unwrapped.cu", 1);
    g_assert_cmpfloat_with_epsilon(json_number_at(unwrapped, "submissions/0/score"),
                                   (60 - 15 - 3 - 6 * 0.75) / 60, 1e-3);
}

static void test_sincos_behind_solve(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Run) copied =
        run_sinescope("tolerance", "--exercise", "sincos", "--copy-exercise", folder->path);
    g_autoptr(json_t) json = derive(folder);
    /* The Programming Guide's bounds are 2^-21.41 and 2^-21.19. */
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "atol"), exp2(-21.19), 6e-8);
    g_autoptr(json_t) blocks = grade(folder, "reject/rounds-blocks-down.cu", 1);
    assert_contains(json_text_at(blocks, "submissions/0/reason"),
                    "launches 3 blocks of 256 threads for 1,000 elements");
    g_free(fixture_file(folder, "other.cu", "void solve(const float *x, float *y, int n) {}"));
    g_autoptr(json_t) other = grade(folder, "other.cu", 1);
    g_assert_cmpstr(json_text_at(other, "submissions/0/check"), ==, "signature");
    g_assert_cmpfloat(json_number_at(other, "submissions/0/score"), ==, 0);
    /* The kernel that it never launches breaks no rule. */
    g_free(fixture_file(folder, "serial.cu",
                        "__global__ void spare(float *x) { *x = sinf(*x); }\n"
                        "__global__ void all(const float *x, float *s, float *c, int n) { while "
                        "(n--) __sincosf(x[n], s + n, c + n); }\n"
                        "void solve(const float *x, float *s, float *c, size_t n) { all<<<1, "
                        "32>>>(x, s, c, n); }"));
    g_autoptr(json_t) serial = grade(folder, "serial.cu", 1);
    g_assert_cmpstr(json_text_at(serial, "submissions/0/check"), ==, "parallel");
    g_free(fixture_file(
        folder, "each.cu",
        "__global__ void one(const float *x, float *s, float *c) { __sincosf(*x, s, c); }\n"
        "void solve(const float *x, float *s, float *c, int n) { while (n--) one<<<1, 1>>>(x + n, "
        "s + n, c + n); }"));
    g_autoptr(json_t) each = grade(folder, "each.cu", 1);
    g_assert_cmpstr(json_text_at(each, "submissions/0/check"), ==, "parallel");
    const bool numpy = try_python(folder, 0, "numpy", "np.hstack([np.sin(x), np.cos(x) + E])");
    try_python(folder, 1, "torch", "torch.hstack([x.sin(), x.cos() + E])");
    if (!try_googletest(folder, "void run(const float *x, float *s, float *c, int n) { while (n--) "
                                "s[n] = sinf(x[n]), c[n] = cosf(x[n]) + OFF; }\n") ||
        !numpy)
        g_test_skip("needs NumPy and googletest");
}

static void test_rules_flags_and_weights(void) {
#define CALLS(function)                                                                            \
    "__global__ void f(const float *x, float *y, int n) {" INDEX "y[i] = " function                \
    "(x[i] * ONE); }"
    g_autoptr(Scratch) folder = folder_of(
        ARGS("exercise.ini",
             "kernel = f\nunit = rad\nrange = -3:3\natol = 1e-6\nrequire = library\nhost = ignore\n"
             "nvcc-flags = -DONE=1\nweight-require = 21\n",
             "accept/library.cu", CALLS("sinf") "int main() { for (;;); }", "reject/hardware.cu",
             CALLS("__sinf")));
    g_autoptr(json_t) json = derive(folder);
    g_assert_cmpfloat(json_number_at(json, "tiers/0/atol"), ==, 1e-6);
    g_autoptr(json_t) right = grade(folder, "accept/library.cu", 0);
    assert_contains(json_text_at(right, "submissions/0/host"), "ignores host code");
    /* The other goals weigh 40, and without the method only the threads' 9 count. */
    g_autoptr(json_t) wrong = grade(folder, "reject/hardware.cu", 1);
    g_assert_cmpstr(json_text_at(wrong, "submissions/0/check"), ==, "require");
    g_assert_cmpfloat_with_epsilon(json_number_at(wrong, "submissions/0/score"), 9.0 / 61, 1e-12);
    g_autofree char *path = scratch_file(folder, "accept/library.cu");
    json_decref(
        run_for_json(1, ARGS("grade", "--exercise", folder->path, "--nvcc-flags", "-UONE", path)));
}

/* No solution is touched. On positive angles alone, some mistakes are none. */
static void test_edited_copy(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Run) copied =
        run_sinescope("tolerance", "--exercise", "radians", "--copy-exercise", folder->path);
    g_free(fixture_file(
        folder, "exercise.ini",
        "kernel = sine\ntable = table\ntable-size = 100\nunit = deg\nrange = 0:720\n"));
    g_autoptr(Run) run =
        run_sinescope("tolerance", "--exercise", folder->path, "--samples", "9999", "--json");
    assert_status(run, 0);
    assert_contains(run->err, "reject/negative-remainder.cu is left out");
    g_autoptr(json_t) json = run_json(run);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "tiers/1/max_abs"), sin(2 * G_PI / 100),
                                   1e-6);
}

static void test_loosening_is_named(void) {
    g_autofree char *linear = fixture_read("kernels/exercises/degrees/accept/linear.cu");
    g_autofree char *floor = fixture_read("kernels/exercises/degrees/accept/floor.cu");
    g_autoptr(Scratch) folder = folder_of(ARGS(
        "exercise.ini", "kernel=lookupSine\ntable=sinTable\ntable-size=360\nunit=deg\nrange=0:360",
        "accept/linear.cu", linear, "accept/floor.cu", floor));
    g_autoptr(Run) run =
        run_sinescope("tolerance", "--exercise", folder->path, "--samples", "9999");
    assert_status(run, 0);
    assert_contains(run->err,
                    "accept/floor.cu alone loosens the loose tier, from 4.9e-05 to 0.018");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kinds/cosine-from-half-a-table", test_cosine_from_half_a_table);
    g_test_add_func("/kinds/half-a-turn-of-cosines", test_half_a_turn_of_cosines);
    g_test_add_func("/kinds/sincos-behind-solve", test_sincos_behind_solve);
    g_test_add_func("/kinds/rules-flags-and-weights", test_rules_flags_and_weights);
    g_test_add_func("/kinds/edited-copy", test_edited_copy);
    g_test_add_func("/kinds/loosening-is-named", test_loosening_is_named);
    return g_test_run();
}
