/* Trouble around the program: each case gives the right result or a clear message. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <glib/gstdio.h>

#define EVAL "eval", "--expr", "x * 0.5f", "3", "--json"

static void assert_right(const Run *run) {
    assert_status(run, 0);
    g_autoptr(json_t) json = run_json(run);
    g_assert_cmpstr(json_text_at(json, "points/0/y"), ==, "0x1.8p+0");
}

static void *evaluate_with(void *setting) {
    g_autoptr(Run) run = run_program(&(Invocation){.args = ARGS(EVAL), .env = ARGS(setting)});
    assert_right(run);
    return NULL;
}

static void test_shared_and_corrupt_cache(void) {
    g_autoptr(Scratch) cache = fixture_folder();
    g_autofree char *setting = g_strconcat("SINESCOPE_CACHE=", cache->path, NULL);
    GThread *other = g_thread_new("other run", evaluate_with, setting);
    evaluate_with(setting);
    g_thread_join(other);

    int damaged = 0;
    g_autoptr(GDir) entries = g_dir_open(cache->path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries)); damaged++) {
        g_autofree char *path = scratch_file(cache, name);
        g_autofree char *data = NULL;
        size_t size = 0;
        g_assert_true(g_file_get_contents(path, &data, &size, NULL));
        data[size / 2] ^= 1;
        g_assert_true(g_file_set_contents(path, data, (gssize)size, NULL));
    }
    g_assert_cmpint(damaged, >=, 2);
    evaluate_with(setting);
}

/* Not even root can make a folder in /proc. */
static void test_read_only_home(void) {
    g_autoptr(Run) run = run_program(&(Invocation){
        .args = ARGS(EVAL), .env = ARGS("HOME=/proc", "SINESCOPE_CACHE", "XDG_CACHE_HOME")});
    assert_right(run);
}

static void test_parent_ignores_children(void) {
    g_autoptr(Run) run = run_program(&(Invocation){
        .program = "env", .args = ARGS("--ignore-signal=CHLD", g_getenv("SINESCOPE"), EVAL)});
    assert_right(run);
}

static void test_full_disk(void) {
    g_autoptr(Run) device = run_sinescope("methods", "-o", "/dev/full");
    assert_status(device, 3);
    assert_contains(device->err, "No space left");
    g_autoptr(Run) redirected = run_program(&(Invocation){
        .program = "sh", .args = ARGS("-c", "\"$SINESCOPE\" methods --json >/dev/full")});
    assert_status(redirected, 3);

    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "methods.json", "earlier");
    g_autoptr(Run) quota = run_program(
        &(Invocation){.program = "prlimit",
                      .args = ARGS("--fsize=100", g_getenv("SINESCOPE"), "methods", "-o", path)});
    assert_status(quota, 3);
    g_autofree char *kept = fixture_read(path);
    g_assert_cmpstr(kept, ==, "earlier");
    g_autoptr(GDir) entries = g_dir_open(folder->path, 0, NULL);
    g_assert_nonnull(g_dir_read_name(entries));
    g_assert_null(g_dir_read_name(entries));
}

/* Every path and the name hold what a shell, HTML, gnuplot or a spreadsheet would act on. */
static void test_text_stays_text(void) {
    static const char NAME[] = "=`touch made`\"'</td><script>$(touch made)";
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *odd = scratch_file(folder, "it's a \"dir\", `touch made` $HOME");
    g_assert_cmpint(g_mkdir(odd, 0700), ==, 0);
    g_autofree char *header = g_build_filename(odd, "my `touch made`.cuh", NULL);
    g_assert_true(g_file_set_contents(header, "#define HALF 0.5f", -1, NULL));
    g_autofree char *temporary = g_strconcat("TMPDIR=", odd, NULL);
    g_autofree char *cache = g_strconcat("SINESCOPE_CACHE=", odd, NULL);
    const char *const *const steps[] = {
        ARGS("sweep", "--expr", "x * HALF /* `touch made` */", "--name", NAME, "--include", header,
             "--range", "1:1.001", "-o", "a 'b'.json"),
        ARGS("report", "a 'b'.json", "-o", "c \"d\".html", "--csv", "e f.csv"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){
            .args = steps[i], .env = ARGS(temporary, cache), .directory = folder->path});
        assert_status(run, 0);
    }
    g_autofree char *made = scratch_file(folder, "made");
    g_assert_false(g_file_test(made, G_FILE_TEST_EXISTS));
    g_autofree char *page_path = scratch_file(folder, "c \"d\".html");
    g_autofree char *page = fixture_read(page_path);
    assert_contains(page, "&lt;/td&gt;&lt;script&gt;");
    g_assert_null(strstr(page, "<script>"));
    g_autofree char *csv_path = scratch_file(folder, "e f.csv");
    g_autofree char *csv = fixture_read(csv_path);
    assert_contains(csv, "\"'=`touch made`\"\"'");
}

static char *page_under(const char *const *env, const Scratch *folder) {
    g_autofree char *path = scratch_file(folder, "page.html");
    g_autoptr(Run) run = run_program(
        &(Invocation){.args = ARGS("report", "tests/data/format-1.json", "-o", path), .env = env});
    assert_status(run, 0);
    return fixture_read(path);
}

static void test_decimal_comma_locale(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *locale = scratch_file(folder, "de_DE.UTF-8");
    g_autoptr(Run) made = run_program(
        &(Invocation){.program = "localedef", .args = ARGS("-i", "de_DE", "-f", "UTF-8", locale)});
    if (made->status != 0) {
        g_test_skip("needs the package 'locales'");
        return;
    }
    g_autofree char *place = g_strconcat("LOCPATH=", folder->path, NULL);
    const char *const *german = ARGS(place, "LC_ALL=de_DE.UTF-8");
    g_autoptr(Run) proof =
        run_program(&(Invocation){.program = "printf", .args = ARGS("%.1f", "1"), .env = german});
    g_assert_cmpstr(proof->out, ==, "1,0");

    g_autoptr(Run) run = run_program(
        &(Invocation){.args = ARGS("eval", "--expr", "x * 0.75f", "2.0", "--json"), .env = german});
    assert_right(run);
    g_autofree char *got = page_under(german, folder);
    g_autofree char *want = page_under(ARGS("LC_ALL=C"), folder);
    g_assert_true(g_str_equal(got, want));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trouble/shared-and-corrupt-cache", test_shared_and_corrupt_cache);
    g_test_add_func("/trouble/read-only-home", test_read_only_home);
    g_test_add_func("/trouble/parent-ignores-children", test_parent_ignores_children);
    g_test_add_func("/trouble/full-disk", test_full_disk);
    fixture_add_needing("gnuplot", "/trouble/text-stays-text", test_text_stays_text);
    fixture_add_needing("gnuplot", "/trouble/decimal-comma-locale", test_decimal_comma_locale);
    return g_test_run();
}
