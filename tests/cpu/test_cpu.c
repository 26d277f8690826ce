/* The CPU backend as a method meets it. */
#include "harness/device/expression.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static Method *table_method(void) {
    Method *method = method_new("sine_table[(int)x]");
    method->header = g_strdup("table_constant.cuh");
    method->table = g_strdup("sine_table");
    method->table_size = 360;
    return method;
}

static void test_first_stray_input_is_named(void) {
    enum { COUNT = 100000 };
    const Device *device = fixture_device("cpu");
    g_autoptr(Method) method = table_method();
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = expression_program(device, method, &error);
    g_assert_no_error(error);
    g_autofree uint64_t *xs = g_new(uint64_t, COUNT);
    g_autofree uint64_t *ys = g_new(uint64_t, COUNT);
    for (int i = 0; i < COUNT; i++)
        xs[i] = float_bits(i % 2 ? 30 : 270);
    g_assert_true(program->evaluate(program, xs, ys, COUNT, &error));
    for (int i = 0; i < COUNT; i++)
        g_assert_cmphex(ys[i], ==, float_bits(i % 2 ? 0.5f : -1));

    xs[8191] = float_bits(360);
    xs[8192] = float_bits(-1);
    g_assert_false(program->evaluate(program, xs, ys, COUNT, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_FAULT);
    g_assert_cmpstr(error->message, ==,
                    "read of sine_table[360], which has 360 entries, at x = 360 (0x1.68p+8)");
    g_clear_error(&error);
    g_assert_false(program->evaluate(program, xs + 8192, ys, 1, &error));
    assert_contains(error->message, "read of sine_table[-1]");
}

static void test_missing_table(void) {
    const Device *device = fixture_device("cpu");
    g_autoptr(Method) method = table_method();
    g_autoptr(GError) error = NULL;
    method->table[0] = 'l';
    g_assert_null(expression_program(device, method, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
    assert_contains(error->message, "no __constant__ or __device__ array named 'line_table'");
}

static void test_endless_loop(void) {
    g_autoptr(Run) run =
        run_sinescope("eval", "--backend", "cpu", "--expr",
                      "[](float a) { while (a >= 360) a -= 360; return a; }(x)", "1e6", "0x1p40");
    assert_status(run, 1);
    assert_contains(run->err, "an infinite loop at x = ");
    assert_contains(run->err, "(0x1p+40)");
}

/* The second input goes wrong at an earlier instruction than the first. */
static void test_first_of_two_faults(void) {
    g_autoptr(Run) run = run_sinescope(
        "eval", "--backend", "cpu", "--expr",
        "[](int i) { const int q = 100 / i; if (q == 50) __trap(); return q; }(x)", "1", "2", "0");
    assert_status(run, 1);
    assert_contains(run->err, "a trap at x = 2 ");
}

/* The folder goes ahead of the others in a search path. */
static Run *run_with(const Scratch *folder, const char *variable, const char *device) {
    const char *rest = g_getenv(variable);
    g_autofree char *setting =
        g_strconcat(variable, "=", folder->path, rest ? ":" : "", rest, NULL);
    return run_program(&(Invocation){.args = ARGS("eval", "--backend", device, "__sinf", "1"),
                                     .env = ARGS(setting)});
}

static void test_broken_compiler(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *script = fixture_script(folder, "cc", "#!/bin/sh\necho planted\nexit 1\n");
    g_autoptr(Run) run = run_with(folder, "PATH", "cpu");
    assert_status(run, 3);
    assert_contains(run->err, "the C compiler, cc, failed:\nplanted");
}

static void test_broken_driver_is_not_hidden(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *library = fixture_file(folder, "libcuda.so.1", "no library\n");
    g_autoptr(Run) automatic = run_with(folder, "LD_LIBRARY_PATH", "auto");
    assert_status(automatic, 3);
    assert_contains(automatic->err, "--backend cpu");
    g_autoptr(Run) advised = run_with(folder, "LD_LIBRARY_PATH", "cpu");
    assert_status(advised, 0);
}

static void test_auto_without_a_card(void) {
    g_autoptr(Run) run =
        run_program(&(Invocation){.args = ARGS("sweep", "__sinf", "--range", "1:1.001", "--json"),
                                  .env = ARGS("CUDA_VISIBLE_DEVICES=")});
    assert_status(run, 0);
    assert_contains(run->out, "\"backend\": \"cpu\"");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/backend/first-stray-input-is-named", test_first_stray_input_is_named);
    g_test_add_func("/cpu/backend/missing-table", test_missing_table);
    g_test_add_func("/cpu/backend/endless-loop", test_endless_loop);
    g_test_add_func("/cpu/backend/first-of-two-faults", test_first_of_two_faults);
    g_test_add_func("/cpu/backend/broken-compiler", test_broken_compiler);
    g_test_add_func("/cpu/backend/broken-driver-is-not-hidden", test_broken_driver_is_not_hidden);
    g_test_add_func("/cpu/backend/auto-without-a-card", test_auto_without_a_card);
    return g_test_run();
}
