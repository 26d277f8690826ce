/* The report in a real browser, 390 px wide. inspect.html does the looking. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

/* What Chromium makes of the folder's page.html; NULL, and the test is skipped, without Chromium.
 * Its stdout holds the verdict, and its stderr what went to the console. */
static Run *inspect(const Scratch *folder) {
    g_autofree char *chromium = g_find_program_in_path("chromium");
    if (!chromium) {
        g_test_skip("needs chromium");
        return NULL;
    }
    g_autofree char *text = fixture_read("tests/browser/inspect.html");
    g_autofree char *inspector = fixture_file(folder, "inspect.html", text);
    g_autofree char *profile = g_strconcat("--user-data-dir=", folder->path, "/profile", NULL);
    Run *run = run_program(&(Invocation){
        .program = chromium,
        .args =
            ARGS("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                 "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
                 "--enable-logging=stderr", profile, "--dump-dom", inspector)});
    assert_status(run, 0);
    return run;
}

static void test_report(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *page = scratch_file(folder, "page.html");
    g_autoptr(Run) report =
        run_sinescope("report", "tests/data/format-1.json", "--recorded", "-o", page);
    assert_status(report, 0);
    g_autoptr(Run) run = inspect(folder);
    if (run) {
        assert_contains(run->out, "\"verdict\">all is well<");
        assert_contains(run->out,
                        "before: 0 picked\n2^8: __sinf __sinf-reduced sin-polynomial "
                        "sin-faithful sinf sin-rounded sin-via-double.\n"
                        "1e9: sinf sin-rounded sin-via-double.\nafter: picked on 3 charts");
        g_assert_null(strstr(run->err, "CONSOLE"));
    }
}

/* A student chooses the name of their file, and what its errors quote. */
static void test_class(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    const char *const copies[][2] = {
        {"class/a.cu", "kernels/exercises/degrees/accept/floor.cu"},
        {"class/b.cu", "kernels/exercises/degrees/reject/linear-reads-360.cu"},
        {"class/c.cu", "kernels/exercises/degrees/reject/fmodf-gives-360.cu"},
        {"class/d.zip", "Makefile"}};
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        g_autofree char *text = fixture_read(copies[i][1]);
        g_free(fixture_file(folder, copies[i][0], text));
    }
    g_free(fixture_file(folder, "class/e<img src=x>.cu", "<script>alert(1)</script><img src=y>\n"));
    g_autoptr(Run) graded = run_program(
        &(Invocation){.args = ARGS("grade", "--students", "class", "--html", "page.html"),
                      .directory = folder->path});
    assert_status(graded, 1);
    g_autoptr(Run) run = inspect(folder);
    if (run) {
        assert_contains(run->out, "\"verdict\">all is well<");
        assert_contains(run->out, "1|0|0|0|0|0|0|2|0|0|1\n2|table-bounds|1|compile\nclass/d.zip\n"
                                  "pass 100%|fail 75%|fail 75%|ungraded |fail 0%\n\n.");
        g_assert_null(strstr(run->err, "CONSOLE"));
    }
}

static void test_planted_faults(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *page =
        fixture_file(folder, "page.html",
                     "<!doctype html><p style='width: 500px'><a href='#gone'>a</a><img "
                     "src='chart.png'><svg><path d='M nonsense'/></svg>");
    g_autoptr(Run) run = inspect(folder);
    if (run) {
        assert_contains(run->out, "overflow: 508 px");
        assert_contains(run->out, "broken anchor: #gone");
        assert_contains(run->out, "request: chart.png");
        assert_contains(run->err, "CONSOLE");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    fixture_add_needing("gnuplot", "/browser/report", test_report);
    g_test_add_func("/browser/class", test_class);
    g_test_add_func("/browser/planted-faults", test_planted_faults);
    return g_test_run();
}
