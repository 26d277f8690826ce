#include "tests/common/fixtures.h"
#include "tests/common/run.h"

/* Runs a program that passes one case, and then one made of these shell commands. */
static void assert_judged(const char *commands, int status, const char *shown, const char *counts) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *text = g_strconcat("#!/bin/sh\n", commands, NULL);
    g_autofree char *good = fixture_script(folder, "good", "#!/bin/sh\necho 1..1; echo ok 1 /a");
    g_autofree char *other = fixture_script(folder, "with space", text);
    g_autoptr(Run) run =
        run_program(&(Invocation){.program = "scripts/run-tests", .args = ARGS(good, other)});
    assert_status(run, status);
    assert_contains(run->out, shown);
    g_autofree char *last_line = g_strdup_printf("\n%s\n", counts);
    g_assert_cmpstr(g_strrstr(run->out, last_line), ==, last_line);
}

static void test_skips_are_listed(void) {
    assert_judged("echo 1..2; echo ok 1 /a; echo 'ok 2 /b # SKIP no GPU'", 0, "skipped /b: no GPU",
                  "2 passed, 0 failed, 1 skipped");
}

static void test_failures_are_counted(void) {
    assert_judged("echo 1..2; echo not ok 1 /a; echo not ok 2 /b; echo why >&2; exit 1", 1, "why",
                  "1 passed, 2 failed, 0 skipped");
}

static void test_crash_fails(void) {
    assert_judged("echo 1..1; echo ok 1 /a; kill -KILL $$", 1, "signal 9",
                  "2 passed, 1 failed, 0 skipped");
}

static void test_plan_is_needed(void) {
    assert_judged("true", 1, "planned no tests", "1 passed, 1 failed, 0 skipped");
    assert_judged("echo 1..2; echo ok 1 /a", 1, "broke its plan", "2 passed, 1 failed, 0 skipped");
}

/* This program itself serves, with the one case that lies two levels under the path. */
static void test_choice_of_cases(void) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(Run) run =
        run_program(&(Invocation){.program = "scripts/run-tests",
                                  .args = ARGS(self),
                                  .env = ARGS("TEST_PATH=/judging", "TEST_LEFT_OUT=one two")});
    assert_status(run, 0);
    assert_contains(run->out, "skipped one: ALL=1 runs it\n");
    assert_contains(run->out, "1 passed, 0 failed, 2 skipped");
}

static void test_hang_fails(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *hang = fixture_script(folder, "hang", "#!/bin/sh\nexec sleep 1000");
    g_autoptr(Run) run = run_program(&(Invocation){
        .program = "scripts/run-tests", .args = ARGS(hang), .env = ARGS("TEST_SECONDS=0.1")});
    assert_status(run, 1);
    assert_contains(run->out, "ran out of time");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/run-tests/skips-are-listed", test_skips_are_listed);
    g_test_add_func("/run-tests/failures-are-counted", test_failures_are_counted);
    g_test_add_func("/run-tests/crash-fails", test_crash_fails);
    g_test_add_func("/judging/plan/is-needed", test_plan_is_needed);
    g_test_add_func("/run-tests/hang-fails", test_hang_fails);
    g_test_add_func("/run-tests/choice-of-cases", test_choice_of_cases);
    return g_test_run();
}
