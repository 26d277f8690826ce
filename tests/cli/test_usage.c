/* Help, and bad input: one clear message, the right status, and earlier files left whole. */
#include "harness/results/recorded.h"
#include "harness/support/assets.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static void test_help(void) {
    g_autoptr(Run) version = run_sinescope("--version");
    g_assert_cmpstr(version->out, ==, "sinescope " SINESCOPE_VERSION "\n");

    g_autoptr(Run) overview = run_sinescope("--help");
    g_autoptr(Run) twice = run_sinescope("help", "--help");
    g_assert_cmpstr(twice->out, ==, overview->out);
    g_autoptr(GRegex) listed = g_regex_new("^  ([a-z]+)  ", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_assert_true(g_regex_match(listed, overview->out, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *example = g_strconcat("Examples:\n  sinescope ", name, NULL);
        g_autoptr(Run) help = run_sinescope(name, "--help");
        assert_status(help, 0);
        assert_contains(help->out, example);
    }
}

static void test_bad_input(void) {
    const struct {
        int status;
        const char *part;
        const char *const *args;
    } rows[] = {
        {2, "unknown command", ARGS("swep")},
        {2, "similar: __sinf", ARGS("sweep", "_sinf")},
        {2, "name a method", ARGS("sweep")},
        {2, "not expected", ARGS("sweep", "sinf", "cosf")},
        {2, "--rnage", ARGS("sweep", "sinf", "--rnage", "0:1")},
        {2, "reversed", ARGS("sweep", "sinf", "--range", "-1:-2")},
        {2, "empty", ARGS("sweep", "sinf", "--range", "0.1:0.1")},
        {2, "64 KB", ARGS("sweep", "lut-linear", "--table-size", "16385")},
        {2, "no table", ARGS("sweep", "sinf", "--table-size", "16")},
        {2, "whole number", ARGS("sweep", "sinf", "--samples", "0")},
        {2, "at least 0", ARGS("sweep", "sinf", "--max-ulp", "-1")},
        {2, "--max-abs", ARGS("sweep", "sinf", "--max-abs", "")},
        {2, "--type", ARGS("sweep", "sinf", "--type", "f64")},
        {2, "--unit", ARGS("sweep", "sinf", "--unit", "grad")},
        {2, "computes sin", ARGS("sweep", "sinf", "--fn", "cos")},
        {2, "--backend", ARGS("sweep", "sinf", "--backend", "tpu")},
        {2, "goes with --expr", ARGS("sweep", "sinf", "--include", "a.h")},
        {2, "does not compile", ARGS("eval", "--expr", "sinf(x", "1")},
        {2, "at least one input", ARGS("eval", "sinf")},
        {2, "1e39", ARGS("eval", "sinf", "1e39")},
        {2, "no-such.json", ARGS("report", "no-such.json", "-o", "/dev/null")},
        {2, "--type f16", ARGS("eval", "--expr", "hsin(x)", "1")},
        {2, "/dev/stdout", ARGS("methods", "--json", "-o", "-")},
        {2, "not .pdf", ARGS("report", "--recorded", "-o", "page.pdf")},
        {2, "not a results file",
         ARGS("report", "reports/recorded/toolkits.json", "-o", "/dev/null")},
        {3, "make deps", ARGS("sweep", "sinf", "--nvcc", "/no/such/nvcc")},
        {3, "not a working nvcc", ARGS("sweep", "sinf", "--nvcc", "true")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = rows[i].args});
        assert_status(run, rows[i].status);
        assert_contains(run->err, rows[i].part);
        g_assert_cmpstr(run->out, ==, "");
    }
}

static void test_failed_report_keeps_the_old(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *page = fixture_file(folder, "page.html", "earlier");
    g_autofree char *start = g_strndup(asset_text(RECORDED_ASSET), 5000);
    g_autofree char *cut = fixture_file(folder, "cut.json", start);
    g_autofree char *whole = fixture_file(folder, "whole", asset_text(RECORDED_ASSET));

    g_autoptr(Run) truncated = run_sinescope("report", cut, "-o", page);
    assert_status(truncated, 2);
    assert_contains(truncated->err, "cut.json");
    g_autoptr(Run) lacking = run_program(
        &(Invocation){.args = ARGS("report", whole, "-o", page), .env = ARGS("PATH=/nowhere")});
    assert_status(lacking, 3);
    assert_contains(lacking->err, "gnuplot");
    g_autofree char *kept = fixture_read(page);
    g_assert_cmpstr(kept, ==, "earlier");

    g_autoptr(Run) onto_input = run_sinescope("report", whole, "-o", whole);
    assert_status(onto_input, 2);
    assert_contains(onto_input->err, "would overwrite the input");
}

/* Of the CSV that `report` writes for a results file with this text. */
static guint rows_with_recording_if_needed(const char *results) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *in = fixture_file(folder, "results.json", results);
    g_autofree char *page = scratch_file(folder, "page.md");
    g_autofree char *csv = scratch_file(folder, "rows.csv");
    g_autoptr(Run) run =
        run_sinescope("report", in, "--recorded-if-needed", "-o", page, "--csv", csv);
    assert_status(run, 0);
    g_autofree char *text = fixture_read(csv);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    return g_strv_length(lines) - 1;
}

static void test_recording_if_needed(void) {
    g_autoptr(json_t) json = json_loads(asset_text(RECORDED_ASSET), 0, NULL);
    const size_t sweeps = json_array_size(json_at(json, "sweeps"));
    g_assert_cmpuint(rows_with_recording_if_needed(asset_text(RECORDED_ASSET)), ==, sweeps);
    json_object_set_new(json_at(json, "environment"), "gpu", json_null());
    g_autofree char *without_card = json_dumps(json, 0);
    g_assert_cmpuint(rows_with_recording_if_needed(without_card), ==, 2 * sweeps);
}

static void test_inputs_are_not_overwritten(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "mine", "// kept");
    const char *const *const commands[] = {
        ARGS("sweep", "--expr", "x", "--include", path, "-o", path),
        ARGS("eval", "--expr", "x", "--include", path, "1", "-o", path),
        ARGS("compare", path, path, "-o", path), ARGS("merge", path, "-o", path)};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = commands[i]});
        assert_status(run, 2);
        assert_contains(run->err, "would overwrite the input");
    }
    g_autofree char *kept = fixture_read(path);
    g_assert_cmpstr(kept, ==, "// kept");
}

static void test_range_past_the_type(void) {
    g_autoptr(Run) run = run_sinescope("sweep", "hsin", "--range", "0:2^17");
    assert_status(run, 0);
    assert_contains(run->err, "float16 ends at 65504");
}

static void test_interrupted_run_keeps_the_old(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Scratch) temporary = fixture_folder();
    g_autofree char *results = fixture_file(folder, "results.json", "earlier");
    g_autofree char *setting = g_strconcat("TMPDIR=", temporary->path, NULL);
    g_autoptr(Run) run = run_program(&(Invocation){
        .program = "timeout",
        .args = ARGS("--preserve-status", "--foreground", "-s", "INT", "0.7", g_getenv("SINESCOPE"),
                     "sweep", "--expr", "sin(x)", "--type", "f64", "--samples", "2^48",
                     "--nvcc-flags", "-I.", "-o", results),
        .env = ARGS(setting)});
    assert_status(run, 130);
    g_autofree char *kept = fixture_read(results);
    g_assert_cmpstr(kept, ==, "earlier");
    g_autoptr(GDir) left = g_dir_open(temporary->path, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(left), ==, NULL);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/usage/help", test_help);
    g_test_add_func("/usage/bad-input", test_bad_input);
    g_test_add_func("/usage/failed-report-keeps-the-old", test_failed_report_keeps_the_old);
    g_test_add_func("/usage/recording-if-needed", test_recording_if_needed);
    g_test_add_func("/usage/inputs-are-not-overwritten", test_inputs_are_not_overwritten);
    g_test_add_func("/usage/range-past-the-type", test_range_past_the_type);
    g_test_add_func("/usage/interrupted-run-keeps-the-old", test_interrupted_run_keeps_the_old);
    return g_test_run();
}
