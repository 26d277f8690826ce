/* Drivers and cards that do not suit the toolkit, played by mock_cuda.c. */
#include "tests/common/devices.h"
#include "tests/common/run.h"

static Run *run_on(const char *version, const char *arch, const char *result,
                   const char *const *args) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *path =
        g_strconcat("LD_LIBRARY_PATH=", folder, ":", g_getenv("LD_LIBRARY_PATH"), NULL);
    g_autofree char *driver = g_strconcat("MOCK_CUDA_VERSION=", version, NULL);
    g_autofree char *card = g_strconcat("MOCK_CUDA_ARCH=", arch, NULL);
    g_autofree char *kernels = g_strconcat("MOCK_CUDA_RESULT=", result, NULL);
    return run_program(&(Invocation){.args = args, .env = ARGS(path, driver, card, kernels)});
}

static void test_mismatches(void) {
    const char *nvcc = fixture_device("cpu")->nvcc->version;
    const struct {
        const char *version, *arch, *theirs, *ours, *remedy;
    } cases[] = {
        {"11040", "90", "CUDA 11.4", nvcc, "Install a driver"},
        {"99000", "990", "sm_990", nvcc, "Install the toolkit"},
        {"99000", "61", "sm_61", "sm_75", "or later"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) insisting = run_on(cases[i].version, cases[i].arch, "0",
                                          ARGS("eval", "sinf", "1", "--backend", "gpu"));
        assert_status(insisting, 3);
        g_autoptr(Run) yielding =
            run_on(cases[i].version, cases[i].arch, "0",
                   ARGS("measure", "__sinf", "--cpu-samples", "999", "--json"));
        assert_status(yielding, 0);
        g_autoptr(json_t) json = run_json(yielding);
        g_assert_cmpstr(json_text_at(json, "sweeps/0/backend"), ==, "cpu");
        const char *messages[] = {insisting->err, yielding->err};
        for (size_t m = 0; m < G_N_ELEMENTS(messages); m++) {
            assert_contains(messages[m], cases[i].theirs);
            assert_contains(messages[m], cases[i].ours);
            assert_contains(messages[m], cases[i].remedy);
        }
    }
}

static void test_whose_fault(void) {
    g_autoptr(Run) watchdog = run_on("99000", "90", "702", ARGS("eval", "sinf", "1"));
    assert_status(watchdog, 1);
    assert_contains(watchdog->err, "infinite loop");
    g_autoptr(Run) broken = run_on("99000", "90", "999", ARGS("eval", "sinf", "1"));
    assert_status(broken, 3);
    assert_contains(broken->err, "driver failed");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/driver/mismatches", test_mismatches);
    g_test_add_func("/driver/whose-fault", test_whose_fault);
    return g_test_run();
}
