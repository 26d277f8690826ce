#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static void test_planted_includes(void) {
    static const struct {
        const char *file, *header, *complaint;
    } CASES[] = {
        {"harness/sweep/a.c", "harness/device/device.h", NULL},
        {"harness/results/a.h", "harness/sweep/sweep.h", "is of a later layer"},
        {"reference/a.c", "harness/support/error.h", "is of a later layer"},
        {"harness/jobs/grader/a.c", "harness/device/gpu/gpu.h", "is private to its device"},
        {"harness/device/gpu/a.c", "harness/device/cpu/cpu.h", "is private to its device"},
        {"harness/other/a.c", "harness/support/error.h", "is outside the layers"},
        {"harness/sweep/a.c", "harness/sweep/../cli/options.h", "is outside the layers"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) root = fixture_folder();
        for (const char *const *name =
                 ARGS("reference/x", "kernels/x", "reports/x", "bench/x", "harness/x");
             *name; name++)
            g_free(fixture_file(root, *name, ""));
        g_autofree char *line = g_strdup_printf("#include \"%s\"\n", CASES[i].header);
        g_free(fixture_file(root, CASES[i].file, line));
        g_autoptr(Run) run =
            run_program(&(Invocation){.program = "scripts/check-layers", .args = ARGS(root->path)});
        assert_status(run, CASES[i].complaint != NULL);
        assert_contains(run->out, CASES[i].complaint ? CASES[i].complaint : "");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layers/planted-includes", test_planted_includes);
    return g_test_run();
}
