/* What the toolkit cannot compile counts against no submission. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define RIGHT "tests/grader/solutions/right/"

/* Grades with a host compiler that turns one name of the headers into nonsense. */
static Run *grade_without(const char *name, const char *const *args) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *gcc = g_find_program_in_path("gcc");
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec '%s' -D%s=+ \"$@\"\n", gcc, name);
    g_free(fixture_script(folder, "gcc", script));
    g_autofree char *path = g_strconcat("PATH=", folder->path, ":", g_getenv("PATH"), NULL);
    g_autofree char *cache = g_strconcat("SINESCOPE_CACHE=", folder->path, NULL);
    return run_program(&(Invocation){.args = args, .env = ARGS(path, cache)});
}

static void test_one_header(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *mistake = fixture_file(folder, "mistake.cu", "#include <cmath>\nint a = ;\n");
    g_autoptr(Run) run =
        grade_without("basic_istream", ARGS("grade", "--backend=cpu", "--json",
                                            RIGHT "iostream-main.cu", RIGHT "bare.cu", mistake));
    assert_status(run, 1);
    g_autoptr(json_t) json = run_json(run);
    g_assert_cmpstr(json_text_at(json, "submissions/0/verdict"), ==, "ungraded");
    g_assert_true(json_is_null(json_at(json, "submissions/0/score")));
    assert_contains(json_text_at(json, "submissions/0/reason"), "cannot compile the standard");
    g_assert_cmpstr(json_text_at(json, "submissions/1/verdict"), ==, "pass");
    g_assert_cmpstr(json_text_at(json, "submissions/2/verdict"), ==, "fail");
}

static void test_every_file(void) {
    g_autoptr(Run) run =
        grade_without("cudaError_t", ARGS("grade", "--backend=cpu", RIGHT "iostream-main.cu"));
    assert_status(run, 3);
    assert_contains(run->err, "nvcc cannot work here");
    g_assert_cmpstr(run->out, ==, "");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/toolkit-limits/one-header", test_one_header);
    g_test_add_func("/toolkit-limits/every-file", test_every_file);
    return g_test_run();
}
