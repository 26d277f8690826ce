/* `grade`, on whole programs. Those of students/ are model-written and model-labelled: in the
 * styles of a course's students, without sight of the grader's code, and each with its verdict and
 * cause on its first line before it was graded. Those of solutions/hosts/ each aim at one rule.
 *
 * A program takes seconds to compile, so all but a few wait for -m thorough. */
#include "tests/common/run.h"

#define PASS "students/pass/"
#define FAIL "students/fail/"
#define HOSTS "solutions/hosts/"

typedef struct {
    const char *name;
    const char *check;  /* NULL for a pass */
    const char *phrase; /* of the reason; for a pass, of `host` */
} Expected;

static const Expected QUICK[] = {
    {PASS "streams-chunks", NULL, "checked"},
    {PASS "dynamic-shared", NULL, "checked"},
    {FAIL "copy-after-launch", "table-copy", "only after the launch"},
    {FAIL "copy-back-direction", "host", "the source is host memory"},
    {HOSTS "second-half-misplaced", "launch", "solve leaves results[51"},
    {HOSTS "square-blocks", "launch", "results[64] is never written"},
    {HOSTS "unused-arguments", "host", "device memory in host code"},
};

static const Expected THOROUGH[] = {
    {PASS "block-size-study", NULL, "checked"},
    {PASS "check-macro", NULL, "checked"},
    {PASS "four-per-thread", NULL, "checked"},
    {PASS "grid-2d", NULL, "checked"},
    {PASS "guard-entry-and-scale", NULL, "checked"},
    {PASS "managed-argc", NULL, "checked"},
    {PASS "namespace-class", NULL, "checked"},
    {PASS "results-file", NULL, "checked"},
    {PASS "size-from-stdin", NULL, "standard input"},
    {PASS "table-built-on-device", NULL, "checked"},
    {PASS "thrust-vectors", NULL, "it calls"},
    {PASS "timed-against-sinf", NULL, "checked"},
    {PASS "vector-self-check", NULL, "checked"},
    {FAIL "angles-count-not-bytes", "launch", "only 1024 bytes"},
    {FAIL "block-too-big", "launch", "2048 threads"},
    {FAIL "degrees-as-radians", "table-values", "The angle is in degrees"},
    {FAIL "double-table", "table-values", "has the table's type"},
    {FAIL "grid-rounded-down", "launch", "results[768] is never written"},
    {FAIL "host-pointers", "launch", "not to device memory"},
    {FAIL "init-never-called", "table-copy", "never copies anything"},
    {FAIL "memcpy-checked", "table-copy", "cudaMemcpy does not fill sinTable"},
    {FAIL "negative-index", "table-bounds", "sinTable[-1]"},
    {FAIL "no-barrier", "race", "__syncthreads()"},
    {FAIL "one-thread", "parallel", "a single thread"},
    {FAIL "sizeof-vector", "table-copy", "only 24 bytes"},
    {FAIL "symbol-as-string", "table-copy", "without & or quotes"},
    {HOSTS "last-chunk-overruns", "host", "[1024]"},
    {HOSTS "mistake-then-getchar", "unsupported", "results[768] is never written"},
    {HOSTS "own-block-size", "unsupported", "may depend on something from its host code"},
    {HOSTS "rough-table-wrong-index", "tight", "one too high"},
    {HOSTS "unchecked-argument", NULL, "command-line arguments"},
};

static void test_program(const void *data) {
    const Expected *expected = data;
    g_autofree char *path = g_strconcat("tests/grader/", expected->name, ".cu", NULL);
    g_autoptr(json_t) json = run_for_json(expected->check != NULL, ARGS("grade", path));
    const json_t *grade = json_at(json, "submissions/0");
    g_assert_cmpstr(json_string_value(json_at(grade, "check")), ==, expected->check);
    assert_contains(json_text_at(grade, expected->check ? "reason" : "host"), expected->phrase);
}

static void leave_out(G_GNUC_UNUSED const void *data) {
    g_test_skip("make test-long runs it");
}

static void add_programs(const Expected *programs, size_t count, bool wanted) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strconcat("/", programs[i].name, NULL);
        g_test_add_data_func(name, &programs[i], wanted ? test_program : leave_out);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_programs(QUICK, G_N_ELEMENTS(QUICK), true);
    add_programs(THOROUGH, G_N_ELEMENTS(THOROUGH), g_test_thorough());
    return g_test_run();
}
