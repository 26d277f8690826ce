/* `grade`, on whole programs. Those of students/ and class/ are model-written and model-labelled:
 * in the styles of a course's students, without sight of the grader's code, and each with its
 * verdict and cause on its first line before it was graded. Those of cases/ are model-labelled by
 * their folder, and those of solutions/hosts/ each aim at one rule. */
#include "tests/common/run.h"

#include <glob.h>

#define HERE "tests/grader/"

/* A program that is not listed passes, and must not lie in a folder of failures. */
static const struct {
    const char *name, *check, *phrase;
    int line; /* 0 for none */
} FAILURES[] = {
    {"class/fail/accumulates-into-fresh-memory", "tight", "does not start as zeros", 14},
    {"class/fail/benchmark-never-copies-back", "results", "never reach the host", 28},
    {"class/fail/calls-sinf-not-table", "table-use", "never reads the table", 12},
    {"class/fail/copy-back-count-not-bytes", "results", "Only 2048 bytes", 30},
    {"class/fail/guard-off-by-one", "buffer-bounds", "i < n", 11},
    {"class/fail/helper-table-sizeof-pointer", "table-copy", "only 8 bytes", 20},
    {"class/fail/index-uses-grid-dim", "unwritten", "whatever the number of blocks", 12},
    {"class/fail/kernel-only-abs-loses-sign", "loose", "sign of a negative angle", 23},
    {"class/fail/managed-read-before-sync", "results", "cudaDeviceSynchronize first", 26},
    {"class/fail/one-block-too-large", "launch", "2161 threads", 25},
    {"class/fail/prints-device-pointer", "host", "device memory in host code", 26},
    {"class/fail/raii-allocation-too-small", "launch", "a size is in bytes", 32},
    {"class/fail/removed-clock-rate", "unsupported", "--nvcc of CUDA 12", 15},
    {"class/fail/shared-copy-no-barrier", "race", "__syncthreads()", 12},
    {"class/fail/streams-download-does-not-wait", "results", "in another stream", 33},
    {"class/fail/table-integer-division", "table-values", "integer division", 20},
    {"class/fail/table-plain-memcpy", "table-copy", "cudaMemcpy does not fill", 25},
    {"class/fail/thrust-arguments-swapped", "results", "order of the arguments", 24},
    {"class/fail/tiny-negative-reads-360", "table-bounds", "sinTable[360]", 13},
    {"class/fail/wrapper-grid-rounds-down", "launch", "results[768] is never written", 26},
    {"cases/cuda-12/print-device-clockrate", "unsupported", "--nvcc of CUDA 12", 21},
    {"cases/fail/asserts-on-other-n", "host", "n = 1000", 12},
    {"cases/fail/benchmark-wrong-table", "table-values", "The angle is in degrees", 28},
    {"cases/fail/colab-magic", "compile", "notebook's command", 1},
    {"cases/fail/fills-table-in-kernel", "crash", "can only read constant memory", 12},
    {"cases/fail/global-scratch-race", "race", "Blocks run in any order", 14},
    {"cases/fail/init-helper-wrong-table", "table-values", "The angle is in degrees", 21},
    {"cases/fail/main-compiled-out", "table-copy", "never copies anything", 8},
    {"cases/fail/managed-no-sync", "results", "cudaDeviceSynchronize first", 26},
    {"cases/fail/never-copies-back", "results", "never reach the host", 30},
    {"cases/fail/nosync-stream", "results", "in another stream", 37},
    {"cases/fail/notiming", "host", "cudaEventDisableTiming", 38},
    {"cases/fail/thrust-no-table-copy", "table-copy", "never copies anything", 26},
    {"cases/fail/wrong-table-exit", "table-values", "The angle is in degrees", 21},
    {"cases/scored/double-table", "constant-memory", "another type", 7},
    {"cases/scored/plain-modulo-bare", "table-bounds", "sinTable[-1]", 13},
    {"cases/scored/plain-modulo", "table-bounds", "sinTable[-1]", 13},
    {"cases/scored/plain-sinf-with-main", "table-use", "do not compute it with sinf", 12},
    {"cases/scored/zero-with-main", "table-use", "never reads the table", 12},
    {"students/pass/size-from-stdin", "unsupported", "The kernel by itself passes", 0},
    {"students/fail/angles-count-not-bytes", "launch", "only 1024 bytes", 22},
    {"students/fail/block-too-big", "launch", "2048 threads", 23},
    {"students/fail/copy-after-launch", "table-copy", "only after the launch", 22},
    {"students/fail/copy-back-direction", "host", "the source is host memory", 23},
    {"students/fail/degrees-as-radians", "table-values", "The angle is in degrees", 17},
    {"students/fail/double-table", "table-values", "has the table's type", 16},
    {"students/fail/grid-rounded-down", "launch", "results[768] is never written", 23},
    {"students/fail/host-pointers", "launch", "not to device memory", 23},
    {"students/fail/init-never-called", "table-copy", "never copies anything", 25},
    {"students/fail/memcpy-checked", "table-copy", "cudaMemcpy does not fill sinTable", 22},
    {"students/fail/negative-index", "table-bounds", "sinTable[-1]", 10},
    {"students/fail/no-barrier", "race", "__syncthreads()", 10},
    {"students/fail/one-thread", "parallel", "a single thread", 22},
    {"students/fail/sizeof-vector", "table-copy", "only 24 bytes", 17},
    {"students/fail/symbol-as-string", "table-copy", "without & or quotes", 16},
    {"solutions/hosts/drops-the-last-chunk", "results", "no launch has written", 23},
    {"solutions/hosts/chunks-without-offsets", "results", "no launch has written", 21},
    {"solutions/hosts/clears-after-launch", "results", "before anything overwrites", 20},
    {"solutions/hosts/fetches-sizeof-vector", "results", "Only 24 bytes", 20},
    {"solutions/hosts/managed-arguments-swapped", "launch", "Nothing has written", 17},
    {"solutions/hosts/refused-after-warm-up", "launch", "2000 threads", 22},
    {"solutions/hosts/fixed-grid", "launch", "results[4096] is never written", 17},
    {"solutions/hosts/launcher-passes-host-array", "launch", "not to device memory", 19},
    {"solutions/hosts/fills-one-too-many", "host", "out of bounds", 14},
    {"solutions/hosts/series-with-decoy", "table-use", "do not depend on the table", 10},
    {"solutions/hosts/divides-by-zero", "host", "has a warning: division by zero", 21},
    {"solutions/hosts/fetches-count-not-bytes", "results", "Only 1024 bytes", 25},
    {"solutions/hosts/large-grid-rounded-down", "launch", "results[9999872] is never written", 25},
    {"solutions/hosts/last-chunk-overruns", "host", "[1024]", 25},
    {"solutions/hosts/mistake-then-getchar", "launch", "results[768] is never written", 25},
    {"solutions/hosts/no-fetch-then-getchar", "results", "never reach the host", 26},
    {"solutions/hosts/only-the-warm-up-runs", "launch", "2048 threads", 26},
    {"solutions/hosts/own-block-size", "unsupported", "As far as it could be run here, it fails",
     0},
    {"solutions/hosts/registered-memory", "unsupported", "registered memory", 0},
    {"solutions/hosts/rough-table-wrong-index", "tight", "one too high", 8},
    {"solutions/hosts/rounds-down-after-warm-up", "launch", "results[768] is never written", 22},
    {"solutions/hosts/second-half-misplaced", "launch", "solve leaves results[51", 22},
    {"solutions/hosts/square-blocks", "launch", "results[64] is never written", 24},
    {"solutions/hosts/unchecked-argument", "unsupported", "command-line arguments", 0},
    {"solutions/hosts/unused-arguments", "host", "device memory in host code", 16},
    {"solutions/hosts/wrong-table-then-stdin", "table-values", "half what it should be", 16},
};

/* All are graded at once, on all cores. */
static const json_t *grade_of(const char *path) {
    static json_t *all;
    if (!all)
        all = run_for_json(
            1, ARGS("grade", HERE "class", HERE "cases", HERE "students", HERE "solutions/hosts"));
    size_t index;
    const json_t *grade;
    json_array_foreach(json_at(all, "submissions"), index, grade) {
        if (g_str_equal(json_text_at(grade, "file"), path))
            return grade;
    }
    g_assert_not_reached();
}

static void test_program(const void *path) {
    const json_t *grade = grade_of(path);
    for (size_t i = 0; i < G_N_ELEMENTS(FAILURES); i++) {
        g_autofree char *listed = g_strconcat(HERE, FAILURES[i].name, ".cu", NULL);
        if (!g_str_equal(listed, path))
            continue;
        assert_contains(json_text_at(grade, "reason"), FAILURES[i].phrase);
        g_assert_cmpstr(json_text_at(grade, "check"), ==, FAILURES[i].check);
        g_assert_cmpstr(json_text_at(grade, "verdict"), ==,
                        g_str_equal(FAILURES[i].check, "unsupported") ? "ungraded" : "fail");
        g_assert_cmpint(json_integer_value(json_at(grade, "line")), ==, FAILURES[i].line);
        return;
    }
    g_assert_null(strstr(path, "/fail/"));
    g_assert_cmpstr(json_text_at(grade, "reason"), ==, "");
    g_assert_cmpstr(json_text_at(grade, "verdict"), ==, "pass");
    g_assert_cmpstr(json_text_at(grade, "host"), ==,
                    strstr(path, "kernel-only") ? "none" : "checked");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    glob_t found;
    g_assert_cmpint(
        glob(HERE "{class/*,cases/*,students/*,solutions/hosts}/*.cu", GLOB_BRACE, NULL, &found),
        ==, 0);
    for (char **path = found.gl_pathv; *path; path++)
        g_test_add_data_func(*path + strlen(HERE) - 1, *path, test_program);
    const int status = g_test_run();
    globfree(&found);
    return status;
}
