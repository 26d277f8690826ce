/* What is measured is the code that was given, or nothing. */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define DATA "tests/compile/data/"

typedef struct {
    const char *header, *expression;
    const char *table; /* of four entries, or NULL */
    int status;
    const char *outcome; /* the result for 1, or part of the message */
} Case;

static void assert_cases(const Case *cases, size_t count) {
    g_autoptr(Scratch) folder = fixture_folder();
    for (const Case *one = cases; one < cases + count; one++) {
        g_test_message("%s", one->header);
        g_autofree char *path = fixture_file(folder, "mine.cuh", one->header);
        g_autoptr(Run) run =
            run_sinescope("eval", "1", "--json", "--expr", one->expression, "--include", path,
                          one->table ? "--table" : NULL, one->table, "--table-size", "4");
        assert_status(run, one->status);
        assert_contains(one->status ? run->err : run->out, one->outcome);
        if (one->status && !strstr(one->outcome, "--table"))
            g_assert_null(strstr(run->err, "add --table"));
    }
}

static void test_redefinitions(void) {
    g_autoptr(Run) run = run_sinescope("sweep", "--expr", "sinf(x)", "--include", DATA "own-sinf.h",
                                       "--range", "-pi:pi", "--max-ulp", "2");
    assert_status(run, 2);
    assert_contains(run->err, "its own sinf");

    static const Case CASES[] = {
        {"typedef double real; extern \"C\" real (sin)(real v) { return 2; }", "sin(x)", NULL, 2,
         "its own sin,"},
        {"__device__ float f(float v) { return __cosf(v); }\n"
         "__device__ float __cosf(float v) { return 2; }",
         "f(x)", NULL, 2, "its own __cosf"},
        {"static inline float fabsf(float v) { return 2; }", "fabsf(x)", NULL, 2, "its own fabsf"},
        {"#include <complex>\n#include <cstdio>\nfloat cosf(float v) { return 2; }\n"
         "__device__ float2 sin(float2 v) { return {3, sin(v.y)}; }",
         "sin(float2{x, x}).x", NULL, 0, "\"y\": \"0x1.8p+1\""},
    };
    assert_cases(CASES, G_N_ELEMENTS(CASES));
}

static void test_tables_hold_floats(void) {
    g_autoptr(Run) run =
        run_sinescope("sweep", "--expr", "nco(x)", "--include", DATA "short-table.cuh", "--table",
                      "q15", "--table-size", "512");
    assert_status(run, 2);
    assert_contains(run->err, "not an array of float");

    static const Case CASES[] = {
        {"__constant__ double t[2];", "t[(int)x]", "t", 2, "not an array of float"},
        {"__constant__ int t[4];", "t[(int)x]", "t", 2, "not an array of float"},
        {"__device__ __half t[8];", "t[(int)x]", "t", 2, "not an array of float"},
        {"__device__ float2 t[2];", "t[(int)x].x", "t", 2, "not an array of float"},
        {"namespace a { __device__ float t[4]; } namespace b { __device__ float t[4]; }",
         "a::t[(int)x]", "t", 2, "more than one"},
        {"__device__ __align__(16) float t[2][2];", "t[1][(int)x]", "t", 0, "\"y\": \"-0x1p+0\""},
    };
    assert_cases(CASES, G_N_ELEMENTS(CASES));
}

static void test_unfilled_variables(void) {
    static const Case CASES[] = {
        {"__device__ float t[4] = {0}; __global__ void fill() { t[threadIdx.x] = 1; }", "t[(int)x]",
         NULL, 2, "--table t --table-size 4"},
        {"__device__ short t[4]; __device__ __noinline__ float at(short *p) { return *p; }",
         "at(t + (int)x)", NULL, 2, "nothing fills __device__ t"},
        {"__device__ float scale;", "x * scale", NULL, 2, "nothing fills __device__ scale"},
        {"__shared__ float s[4];", "s[(int)x]", NULL, 2, "never writes it"},
        {"__device__ float bias = 0; __device__ volatile float kept[2];",
         "(kept[(int)x] = 3, kept[1] + bias)", NULL, 1, "race on kept[1]"},
        {"__device__ float bias = 0; __device__ float kept[2];",
         "(atomicExch(&kept[(int)x], 3.f), atomicAdd(&kept[1], 0.f) + bias)", NULL, 0,
         "\"y\": \"0x1.8p+1\""},
    };
    assert_cases(CASES, G_N_ELEMENTS(CASES));
}

static void test_flags_reach_ptxas(void) {
    g_autoptr(json_t) halves =
        run_for_json(0, ARGS("sweep", "--type", "f16", "--expr", "x - x*x*x*__half(0.16667f)",
                             "--range", "0:0.5", "--nvcc-flags", "--fmad=false"));
    g_assert_cmpfloat_with_epsilon(json_number_at(halves, "sweeps/0/max_ulp/value"), 1.5118, 1e-4);

    /* (1 + 2^-12)^2 - 1 is 2^-11 + 2^-24, and rounding the product loses the last term. */
    static const char *const FLAGS[][2] = {{"-lineinfo", "0x1.0008p-11"},
                                           {"-G", "0x1p-11"},
                                           {"--fmad=false", "0x1p-11"},
                                           {"-Xptxas -O1", "0x1.0008p-11"}};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        g_autoptr(json_t) json = run_for_json(
            0, ARGS("eval", "--expr", "x * x - 1", "--nvcc-flags", FLAGS[i][0], "0x1.001p0"));
        g_assert_cmpstr(json_text_at(json, "points/0/y"), ==, FLAGS[i][1]);
        g_assert_null(json_at(json, "caveat"));
    }
}

/* A cubin records the options that it was made with. */
static void test_flags_reach_the_cubin(void) {
    static const char *const FLAGS[][2] = {{"--fmad=false", "-fmad false"}, {"-G", " -g "}};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        g_autoptr(Method) method = method_new("x * x - 1");
        method_add_flags(method, FLAGS[i][0]);
        g_autoptr(GBytes) cubin = fixture_cubin(method, "sweep.cu", 90);
        g_assert_nonnull(memmem(g_bytes_get_data(cubin, NULL), g_bytes_get_size(cubin), FLAGS[i][1],
                                strlen(FLAGS[i][1])));
    }
}

static void test_bit_patterns(void) {
    g_autoptr(Run) run =
        run_sinescope("eval", "sinf", "0x3f800000", "0x10", "0xFF800000", "--json");
    assert_contains(run->err, "0x3f800000 is read as the bit pattern of the float32 1\n");
    g_autoptr(json_t) json = run_json(run);
    g_assert_cmpstr(json_text_at(json, "points/0/x"), ==, "0x1p+0");
    g_assert_cmpstr(json_text_at(json, "points/1/x"), ==, "0x1p+4");
    g_assert_cmpstr(json_text_at(json, "points/2/x"), ==, "-inf");

    g_autoptr(json_t) range = run_for_json(0, ARGS("sweep", "hsin", "--range", "0x3c00:0x4000"));
    g_assert_cmpstr(json_text_at(range, "sweeps/0/range/lo"), ==, "0x1p+0");
    g_assert_cmpstr(json_text_at(range, "sweeps/0/range/hi"), ==, "0x1p+1");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/given-code/redefinitions", test_redefinitions);
    g_test_add_func("/given-code/tables-hold-floats", test_tables_hold_floats);
    g_test_add_func("/given-code/unfilled-variables", test_unfilled_variables);
    g_test_add_func("/given-code/flags-reach-ptxas", test_flags_reach_ptxas);
    g_test_add_func("/given-code/flags-reach-the-cubin", test_flags_reach_the_cubin);
    g_test_add_func("/given-code/bit-patterns", test_bit_patterns);
    return g_test_run();
}
