/* No output overwrites a file that the run reads, or another output. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <unistd.h>

#define INPUT "would overwrite the input"
#define OUTPUT "are the same file"
#define GRADE "grade", "--exercise", "ex", "class"

static Run *run_in(const Scratch *folder, const char *const *args) {
    return run_program(&(Invocation){.args = args, .directory = folder->path});
}

static Scratch *folder_of_inputs(void) {
    Scratch *folder = fixture_folder();
    g_autoptr(Run) copy = run_in(folder, ARGS("tolerance", "--copy-exercise", "ex"));
    assert_status(copy, 0);
    g_free(fixture_file(folder, "class/ann.cu", "#include \"table.inc\"\n"));
    g_free(fixture_file(folder, "class/table.inc", "// kept\n"));
    g_free(fixture_file(folder, "rows", "1\n"));
    g_free(fixture_file(folder, "more.c", "int more;\n"));
    g_free(fixture_link(folder, "to-ann", "class/ann.cu"));
    g_free(fixture_link(folder, "to-new", "new"));
    g_free(fixture_link(folder, "here", "."));
    g_free(fixture_link(folder, "hidden_tests.json", "ex/tests.json"));
    g_autofree char *rows = scratch_file(folder, "rows");
    g_autofree char *hard = scratch_file(folder, "hard");
    g_assert_cmpint(link(rows, hard), ==, 0);
    return folder;
}

static void test_clashes(void) {
    const struct {
        const char *message;
        const char *const *args;
    } CASES[] = {
        {INPUT, ARGS(GRADE, "-o", "ex/tests.json")},
        {INPUT, ARGS(GRADE, "--junit", "missing/../here/ex/exercise.ini")},
        {INPUT, ARGS(GRADE, "--csv", "to-ann")},
        {INPUT, ARGS(GRADE, "--csv", "class/table.inc")},
        {INPUT, ARGS("eval", "sinf", "--inputs", "rows", "-o", "hard")},
        {INPUT, ARGS("sweep", "sinf", "--inputs-from", "rows", "-o", "./rows")},
        {INPUT, ARGS("eval", "1", "--program", "sh rows", "-o", "rows")},
        {INPUT, ARGS("eval", "sinf", "1", "--host", "--host-flags", "-g more.c", "-o", "more.c")},
        {INPUT,
         ARGS("eval", "1", "--expr", "x", "--include", "class/ann.cu", "-o", "class/table.inc")},
        {INPUT, ARGS("eval", "1", "--host", "--expr", "x", "--include", "class/ann.cu", "-o",
                     "class/table.inc")},
        {INPUT, ARGS("tolerance", "--expr", "x", "--include", "rows", "-o", "rows")},
        {OUTPUT, ARGS(GRADE, "--csv", "new", "--junit", "new")},
        {OUTPUT, ARGS(GRADE, "-o", "to-new", "--gradescope", "here/new")},
        {OUTPUT, ARGS("report", "--recorded", "-o", "new/a.md", "--csv", "here/new/./a.md")},
        {OUTPUT, ARGS("tolerance", "--exercise", "ex", "--save", "-o", ".")},
    };
    g_autoptr(Scratch) folder = folder_of_inputs();
    const Invocation sums = {"find", ARGS(".", "-type", "f", "-exec", "cksum", "{}", "+"),
                             .directory = folder->path};
    g_autoptr(Run) before = run_program(&sums);
    assert_contains(before->out, "ex/tests.json");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_in(folder, CASES[i].args);
        assert_status(run, 2);
        assert_contains(run->err, CASES[i].message);
    }
    g_autoptr(Run) after = run_program(&sums);
    g_assert_cmpstr(after->out, ==, before->out);
}

static void test_what_stays_allowed(void) {
    g_autoptr(Scratch) folder = folder_of_inputs();
    for (int again = 0; again < 2; again++) {
        g_autoptr(Run) named = run_in(folder, ARGS("eval", "sinf", "--host", "1", "-o", "sinf"));
        assert_status(named, 0);
    }
    g_free(fixture_file(folder, "class/grades.csv", "earlier"));
    g_autoptr(Run) run = run_in(folder, ARGS(GRADE, "--csv", "class/grades.csv", "--junit",
                                             "/dev/null", "-o", "/dev/null"));
    assert_status(run, 1);
    g_autofree char *path = scratch_file(folder, "class/grades.csv");
    g_autofree char *grades = fixture_read(path);
    assert_contains(grades, "ann.cu,fail");

    g_autoptr(Run) both = run_program(&(Invocation){
        "sh", ARGS("-c", "\"$SINESCOPE\" report --recorded -o a.md --csv /dev/stdout >a.md"),
        .directory = folder->path});
    assert_status(both, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/outputs/clashes", test_clashes);
    g_test_add_func("/outputs/what-stays-allowed", test_what_stays_allowed);
    return g_test_run();
}
