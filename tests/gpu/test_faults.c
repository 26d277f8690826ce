/* Kernels that go wrong on the card, and the project's own under compute-sanitizer. */
#include "tests/common/devices.h"
#include "tests/common/run.h"

/* The CPU has no model of __tanhf, and so leaves these two faults to the card. */
static void test_stray_read(void) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(Run) run =
        run_sinescope("sweep", "--backend", "gpu", "--expr",
                      "*(volatile float *)(size_t)(8 * (int)x) + __tanhf(x)", "--range", "1:2");
    assert_status(run, 1);
    assert_contains(run->err, "faulted on the GPU");
}

static void test_endless_loop(void) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(Run) run = run_sinescope(
        "eval", "--backend", "gpu", "--expr",
        "[](volatile float a) { while (a > 7) a = a - 6.28f; return __tanhf(a); }(x)", "1e30");
    assert_status(run, 1);
    assert_contains(run->err, "still running on the GPU");
}

/* Only sinescope itself launches kernels. The sanitizer can hang while it follows the compilers. */
static void test_sanitizer(void) {
    const char *const *const rows[] = {
        ARGS("memcheck", "sweep", "lut-linear", "--samples", "2e5"),
        ARGS("memcheck", "sweep", "sin", "--samples", "2e5"),
        ARGS("memcheck", "sweep", "hsin"),
        ARGS("racecheck", "sweep", "lut-linear-shared", "--samples", "2e5"),
        ARGS("initcheck", "sweep", "cos", "--samples", "2e5"),
        ARGS("synccheck", "sweep", "sinf", "--samples", "2e5"),
        ARGS("memcheck", "cost", "lut-nearest-shared-padded"),
        ARGS("memcheck", "tolerance", "--exercise", "radians", "--samples", "1e5"),
    };
    g_autofree char *sanitizer = g_find_program_in_path("compute-sanitizer");
    if (!fixture_device("gpu"))
        return;
    if (!sanitizer)
        g_test_skip("needs compute-sanitizer");
    for (size_t i = 0; sanitizer && i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "--tool", rows[i][0], "--error-exitcode", "9",
                                "--print-limit", "3", "--target-processes", "application-only",
                                g_getenv("SINESCOPE"), NULL);
        g_strv_builder_addv(builder, (const char **)rows[i] + 1);
        g_auto(GStrv) args = g_strv_builder_end(builder);
        g_autoptr(Run) run =
            run_program(&(Invocation){.program = sanitizer, .args = (const char *const *)args});
        assert_status(run, 0);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gpu/stray-read", test_stray_read);
    g_test_add_func("/gpu/endless-loop", test_endless_loop);
    g_test_add_func("/gpu/sanitizer", test_sanitizer);
    return g_test_run();
}
