/* How many jobs the Makefile runs at a time, and in which order it makes its goals. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

/* These are patterns, which yield to the rule that passes each of several goals on. */
static const char RULES[] = "job%:; @echo '[$(filter -j%,$(MAKEFLAGS))]'\n"
                            "slo%:; @sleep 0.3; echo first\n"
                            "quic%:; @echo second\n";

/* Runs make on a pretended machine of 7 cores. `flags` sets or removes MAKEFLAGS. */
static Run *make(const Scratch *folder, const char *flags, const char *const *args) {
    g_free(fixture_script(folder, "nproc", "#!/bin/sh\necho 7"));
    g_autofree char *path = g_strconcat("PATH=", folder->path, ":", g_getenv("PATH"), NULL);
    g_autofree char *build = g_strconcat("BUILD=", folder->path, "/build", NULL);
    g_autofree char *file = fixture_file(folder, "rules.mk", RULES);
    g_autofree char *rules = g_strconcat("MAKEFILES=", file, NULL);
    Run *run = run_program(
        &(Invocation){.program = "make", .args = args, .env = ARGS(path, build, rules, flags)});
    assert_status(run, 0);
    return run;
}

static void test_jobs(void) {
    static const struct {
        const char *flags, *argument, *jobs;
    } CASES[] = {
        {"MAKEFLAGS", "NAME=obj", "[-j7]"},    {"MAKEFLAGS=-k", "-s", "[-j7]"},
        {"MAKEFLAGS", "-j1", "[-j1]"},         {"MAKEFLAGS", "-j3", "[-j3]"},
        {"MAKEFLAGS=-j1", "-s", "[-j1]"},      {"MAKEFLAGS=-kj3", "-s", "[-j3]"},
        {"MAKEFLAGS=--jobs=3", "-s", "[-j3]"},
    };
    g_autoptr(Scratch) folder = fixture_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = make(folder, CASES[i].flags, ARGS(CASES[i].argument, "jobs"));
        assert_contains(run->out, CASES[i].jobs);
        /* The second of two goals is left to another make, which must get the same number. */
        g_autoptr(Run) second =
            make(folder, CASES[i].flags, ARGS(CASES[i].argument, "check-libraries", "jobs"));
        assert_contains(second->out, CASES[i].jobs);
        g_assert_cmpstr(second->err, ==, "");
    }
}

static void test_goals_in_turn(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Run) run = make(folder, "MAKEFLAGS", ARGS("-s", "slow", "quick"));
    g_assert_cmpstr(run->out, ==, "first\nsecond\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/make/jobs", test_jobs);
    g_test_add_func("/make/goals-in-turn", test_goals_in_turn);
    return g_test_run();
}
