#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static Run *succeed(const Invocation *invocation) {
    Run *run = run_program(invocation);
    assert_status(run, 0);
    return run;
}

/* Runs a goal on the build that is being tested, which is up to date. */
static void make(const char *goal, const char *stage) {
    g_autofree char *folder = g_path_get_dirname(g_getenv("SINESCOPE"));
    g_autofree char *build = g_strconcat("BUILD=", folder, NULL);
    g_autofree char *destination = g_strconcat("DESTDIR=", stage, NULL);
    run_free(succeed(&(Invocation){
        .program = "make",
        .args = ARGS("-o", g_getenv("SINESCOPE"), goal, build, destination, "PREFIX=/opt/sine"),
        .env = ARGS("MAKEFLAGS")}));
}

static void test_install_and_uninstall(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *stage = scratch_file(folder, "it's a stage");
    make("install", stage);

    g_autofree char *program = g_strconcat(stage, "/opt/sine/bin/sinescope", NULL);
    run_free(succeed(&(Invocation){.program = program,
                                   .args = ARGS("report", "--recorded", "-o", "page.md"),
                                   .directory = folder->path}));
    g_autofree char *man_path = g_strconcat(stage, "/opt/sine/share/man/man1/sinescope.1", NULL);
    g_autofree char *man = fixture_read(man_path);
    assert_contains(man, "sinescope choose \\-\\-range 0:131072");
    g_autofree char *groff = g_find_program_in_path("groff");
    if (groff) {
        g_autoptr(Run) typeset = succeed(
            &(Invocation){.program = groff, .args = ARGS("-man", "-ww", "-z", "-Tutf8", man_path)});
        g_assert_cmpstr(typeset->err, ==, "");
    }

    make("uninstall", stage);
    g_autoptr(Run) left =
        succeed(&(Invocation){.program = "find", .args = ARGS(stage, "-type", "f")});
    g_assert_cmpstr(left->out, ==, "");
}

/* `make deps` fetches an nvcc because the one on PATH cannot compile. */
static void test_fetched_nvcc_comes_first(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *program = scratch_file(folder, "build/sinescope");
    g_autofree char *nvcc = scratch_file(folder, ".cuda/bin/nvcc");
    g_autofree char *stand_in = fixture_script(folder, "broken", "#!/bin/sh\nexit 1\n");
    run_free(succeed(
        &(Invocation){.program = "install", .args = ARGS("-D", g_getenv("SINESCOPE"), program)}));
    run_free(succeed(&(Invocation){.program = "install", .args = ARGS("-D", stand_in, nvcc)}));
    g_autoptr(Run) run =
        run_program(&(Invocation){.program = program, .args = ARGS("eval", "sinf", "1")});
    assert_status(run, 3);
    assert_contains(run->err, ".cuda/bin/nvcc");
}

/* `make dist` names its files, so a new one at the top could be forgotten. */
static void test_tarball_is_complete(void) {
    make("dist", "");
    g_autofree char *folder = g_path_get_dirname(g_getenv("SINESCOPE"));
    g_autofree char *tarball = g_strconcat(folder, "/sinescope-" SINESCOPE_VERSION ".tar.gz", NULL);
    g_autoptr(Run) listing =
        succeed(&(Invocation){.program = "tar", .args = ARGS("--list", "--file", tarball)});
    assert_contains(listing->out, "sinescope-" SINESCOPE_VERSION "/reports/recorded/gpu.json\n");
    g_autofree char *git = g_find_program_in_path("git");
    if (!git || !g_file_test(".git", G_FILE_TEST_EXISTS))
        return;
    g_autoptr(Run) tracked =
        succeed(&(Invocation){.program = "git", .args = ARGS("ls-tree", "--name-only", "HEAD")});
    g_auto(GStrv) names = g_strsplit(g_strchomp(tracked->out), "\n", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *packed = g_strconcat("sinescope-" SINESCOPE_VERSION "/", *name, NULL);
        assert_contains(listing->out, packed);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/install/install-and-uninstall", test_install_and_uninstall);
    g_test_add_func("/install/tarball-is-complete", test_tarball_is_complete);
    g_test_add_func("/install/fetched-nvcc-comes-first", test_fetched_nvcc_comes_first);
    return g_test_run();
}
