/* scripts/deps on a pretended machine: a PATH of stand-ins, so that nothing is installed. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <sys/stat.h>
#include <unistd.h>

static void pretend(const Scratch *machine, const char *name, const char *commands) {
    g_autofree char *text = g_strconcat("#!/bin/sh\n", commands, NULL);
    g_free(fixture_script(machine, name, text));
}

static void take_away(const Scratch *machine, const char *name) {
    g_autofree char *path = scratch_file(machine, name);
    g_assert_no_errno(unlink(path));
}

/* An ordinary user's machine that has everything. sudo and apt-get only note their arguments. */
static Scratch *complete_machine(void) {
    Scratch *machine = fixture_folder();
    for (const char *const *name =
             ARGS("bash", "chmod", "dirname", "env", "grep", "mkdir", "mktemp", "mv", "rm");
         *name; name++) {
        g_autofree char *real = g_find_program_in_path(*name);
        g_free(fixture_link(machine, *name, real));
    }
    for (const char *const *name = ARGS("gcc", "g++", "pkg-config", "gnuplot", "sollya", "nvcc");
         *name; name++)
        pretend(machine, *name, "true");
    pretend(machine, "id", "echo 1000");
    pretend(machine, "sudo", "printf 'sudo ' >> \"$PATH/log\"; exec \"$@\"");
    pretend(machine, "apt-get", "echo \"$*\" >> \"$PATH/log\"");
    g_free(fixture_file(machine, "log", ""));

    /* The script works on the checkout that it lies in, so it gets one of its own. */
    g_autofree char *script = fixture_read("scripts/deps");
    g_autofree char *folder = scratch_file(machine, "scripts");
    g_assert_no_errno(mkdir(folder, 0700));
    g_free(fixture_script(machine, "scripts/deps", script));
    return machine;
}

/* Gives what the stand-ins noted. */
static char *deps(const Scratch *machine, int status, const char *message) {
    g_autofree char *path = g_strconcat("PATH=", machine->path, NULL);
    g_autofree char *script = scratch_file(machine, "scripts/deps");
    g_autoptr(Run) run = run_program(&(Invocation){.program = script, .env = ARGS(path)});
    assert_status(run, status);
    assert_contains(run->err, message);
    g_autofree char *log = scratch_file(machine, "log");
    return fixture_read(log);
}

static void test_nothing_missing(void) {
    g_autoptr(Scratch) machine = complete_machine();
    g_autofree char *log = deps(machine, 0, "");
    g_assert_cmpstr(log, ==, "");
}

static void test_installs_only_what_is_missing(void) {
    g_autoptr(Scratch) machine = complete_machine();
    take_away(machine, "gnuplot");
    pretend(machine, "pkg-config", "[ \"$2\" != jansson ]");
    g_autofree char *log = deps(machine, 0, "");
    g_assert_true(g_str_has_prefix(log, "sudo "));
    assert_contains(log, "--no-upgrade libjansson-dev gnuplot-nox\n");
}

static void test_cannot_install(void) {
    g_autoptr(Scratch) machine = complete_machine();
    take_away(machine, "gnuplot");
    pretend(machine, "apt-get", "echo 'no route'; exit 100");
    g_free(deps(machine, 3, "no route"));
    take_away(machine, "sudo");
    g_free(deps(machine, 3, "as root, run: apt-get install gnuplot-nox"));
    take_away(machine, "apt-get");
    g_free(deps(machine, 3, "packages for: gnuplot-nox"));
}

/* A machine whose own nvcc compiles nothing. Its pip notes the nvcc that is asked for, and gives
 * one that works if that matches the shell pattern `able`. */
static Scratch *machine_with_unfit_nvcc(const char *able) {
    Scratch *machine = complete_machine();
    pretend(machine, "nvcc", "echo 'error: rsqrt is noexcept'; exit 1");
    g_autofree char *pip = g_strdup_printf(
        "[ $3 = install ] || exit 0\n"
        "echo $9 >> \"$PATH/log\"\n"
        "mkdir -p $8/nvidia/cu13 && cd $8/nvidia/cu13 && mkdir bin include lib nvvm\n"
        "echo \"case $9 in %s) ;; *) exit 1;; esac\" > bin/nvcc && chmod +x bin/nvcc",
        able);
    pretend(machine, "python3", pip);
    return machine;
}

#define OLDER "nvidia-cuda-nvcc==13.0.88\n"
#define NEWER "nvidia-cuda-nvcc==13.5.37\n"

static void test_fetches_first_nvcc_that_compiles(void) {
    static const char *const CASES[][2] = {{"*", OLDER}, {"*13.5*", OLDER NEWER}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) machine = machine_with_unfit_nvcc(CASES[i][0]);
        g_autofree char *log = deps(machine, 0, "cannot compile here: error: rsqrt is noexcept");
        g_assert_cmpstr(log, ==, CASES[i][1]);
        g_autofree char *after_second_run = deps(machine, 0, "");
        g_assert_cmpstr(after_second_run, ==, log);
    }
}

/* One left in .cuda/ would hide the toolkit that the user installs next. */
static void test_no_nvcc_compiles(void) {
    g_autoptr(Scratch) machine = machine_with_unfit_nvcc("none");
    g_free(deps(machine, 3, "install a CUDA toolkit"));
    g_autofree char *fetched = scratch_file(machine, ".cuda");
    g_assert_false(g_file_test(fetched, G_FILE_TEST_EXISTS));
}

static void test_make_names_missing_library(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *build = g_strconcat("BUILD=", folder->path, NULL);
    g_autoptr(Run) run = run_program(&(Invocation){
        .program = "make", .args = ARGS(build, "PACKAGES=absent"), .env = ARGS("MAKEFLAGS")});
    assert_status(run, 2);
    assert_contains(run->err, "absent");
    assert_contains(run->err, "Run 'make deps'");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/deps/nothing-missing", test_nothing_missing);
    g_test_add_func("/deps/installs-only-what-is-missing", test_installs_only_what_is_missing);
    g_test_add_func("/deps/cannot-install", test_cannot_install);
    g_test_add_func("/deps/fetches-first-nvcc-that-compiles",
                    test_fetches_first_nvcc_that_compiles);
    g_test_add_func("/deps/no-nvcc-compiles", test_no_nvcc_compiles);
    g_test_add_func("/deps/make-names-missing-library", test_make_names_missing_library);
    return g_test_run();
}
