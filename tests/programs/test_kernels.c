/* Whole kernels, and tables that host code builds. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define KERNELS "--include", "tests/programs/data/kernels.cu"
#define TABLE "--expr", "qsin(x)", "--include", "tests/programs/data/host-built-table.cuh"
#define CHANGED                                                                                    \
    "--expr", "chosen[(int)x] + bias", "--include", "tests/programs/data/changed-by-setup.cuh"
#define SOME "--range", "-1e6:1e6", "--samples", "99999"

static void test_same_bits_as_the_function(void) {
    static const char *const CASES[][3] = {
        {"strided", "f64", "sin"}, {"vectors", "f32", "__sinf"}, {"bounded", "f32", "sinf"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(json_t) kernel = run_for_json(
            0, ARGS("sweep", "--kernel", CASES[i][0], "--type", CASES[i][1], KERNELS, SOME));
        g_autoptr(json_t) function = run_for_json(0, ARGS("sweep", CASES[i][2], SOME));
        g_assert_cmpstr(json_text_at(kernel, "sweeps/0/digest"), ==,
                        json_text_at(function, "sweeps/0/digest"));
    }
}

/* Interpolation over steps of h = pi / 2048 errs by h^2 / 8 = 2.94e-7, and then come roundings. */
static void test_host_built_table(void) {
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("sweep", TABLE, "--setup", "init()", "--range", "1:1.57", "--max-abs", "4e-7"));
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/max_abs/value"), >, 2.9e-7);
    g_assert_cmpstr(json_text_at(json, "sweeps/0/definition/host_setup"), ==, "init()");
}

static void test_setup_overrides_initialisers(void) {
    g_autoptr(json_t) json =
        run_for_json(0, ARGS("eval", "1", CHANGED, "--setup", "retune<<<1, 1>>>()"));
    g_assert_cmpstr(json_text_at(json, "points/0/y"), ==, "0x1p+3");
}

static void test_faults_and_refusals(void) {
    const struct {
        const char *const *args;
        int status;
        const char *message;
    } CASES[] = {
        {ARGS("eval", "1", "64", "3", "--kernel", "lookup", "--setup", "fill<<<1, 64>>>()",
              KERNELS),
         1, "read of table[64], which has 64 entries, at x = 64 "},
        {ARGS("eval", "1", "--kernel", "lookup", "--setup", "fill<<<1, 2000>>>()", KERNELS), 1,
         "2000 threads"},
        {ARGS("sweep", "--kernel", "one_block", KERNELS, "--range", "1:2"), 1,
         "never writes out[256]"},
        {ARGS("eval", "1", "--kernel", "bounded", "--block-size", "128", KERNELS), 2,
         "__launch_bounds__ of bounded allow 96"},
        {ARGS("eval", "1", "--kernel", "swapped", KERNELS), 2,
         "(const float *in, float *out, int n)"},
        {ARGS("eval", "1", CHANGED, "--setup", "choose_fine<<<1, 1>>>()"), 3,
         "a pointer in chosen"},
        {ARGS("eval", "1", TABLE), 2, "--setup"},
        {ARGS("eval", "1", TABLE, "--setup", ""), 2, "tab, which --setup does not fill"},
        {ARGS("eval", "1", "--expr", "(init(), x)", "--include",
              "tests/programs/data/host-built-table.cuh"),
         2, "add --host"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = CASES[i].args});
        assert_status(run, CASES[i].status);
        assert_contains(run->err, CASES[i].message);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kernels/same-bits-as-the-function", test_same_bits_as_the_function);
    g_test_add_func("/kernels/host-built-table", test_host_built_table);
    g_test_add_func("/kernels/setup-overrides-initialisers", test_setup_overrides_initialisers);
    g_test_add_func("/kernels/faults-and-refusals", test_faults_and_refusals);
    return g_test_run();
}
