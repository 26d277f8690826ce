#include "reports/report.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/results/recorded.h"
#include "harness/support/files.h"

static const Option OPTION_RECORDED = {"recorded", 0, NULL,
                                       "add the GPU run that comes with sinescope"};
static const Option OPTION_IF_NEEDED = {
    "recorded-if-needed", 0, NULL, "add it unless a file holds the whole catalogue from a GPU"};
static const Option OPTION_CSV = {"csv", 0, "FILE", "also write a row for each sweep to FILE"};

typedef char *(*Writer)(const ReportRun *runs, size_t count, GError **error);

static Writer writer_for(const char *path) {
    if (text_matches(path, "(?i)\\.(md|markdown)\\z"))
        return report_markdown;
    return text_matches(path, "(?i)\\.svg\\z") ? report_svg : report_html;
}

static void clear_run(void *element) {
    ReportRun *run = element;
    results_free((Results *)run->results);
    g_free((char *)run->label);
}

/* A path of NULL stands for the recording. */
static bool add_run(GArray *runs, const char *path, GError **error) {
    const Results *results = path ? results_read(path, error) : recorded_results(error);
    if (!results)
        return false;
    const ReportRun run = {.results = results,
                           .label = g_filename_display_basename(path ? path : RECORDED_ASSET),
                           .recorded = !path};
    g_array_append_val(runs, run);
    return true;
}

static bool wants_recording(const Arguments *arguments, const GArray *runs) {
    bool needed = option_given(arguments, &OPTION_IF_NEEDED);
    FOR_EACH_VALUE(const ReportRun, run, runs)
        needed &= !(results_of_catalogue(run->results) && run->results->environment.gpu);
    return needed || option_given(arguments, &OPTION_RECORDED);
}

static GArray *read_runs(const Arguments *arguments, GError **error) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(ReportRun));
    g_array_set_clear_func(runs, clear_run);
    for (char **path = arguments_operands(arguments); *path; path++)
        if (!add_run(runs, *path, error))
            return NULL;
    if (wants_recording(arguments, runs) && !add_run(runs, NULL, error))
        return NULL;
    if (runs->len == 0)
        return fail_null(
            error, ERROR_INPUT,
            "name a results file, as 'sinescope measure -o' writes, or give --recorded");
    return g_steal_pointer(&runs);
}

static int run(const Arguments *arguments, GError **error) {
    const char *page_path = option_text(arguments, &OPTION_OUTPUT);
    const char *csv_path = option_text(arguments, &OPTION_CSV);
    g_autoptr(GArray) runs = read_runs(arguments, error);
    if (!runs)
        return STATUS_FAILED;
    if (!page_path)
        return fail(error, ERROR_INPUT, "say where the report goes, as in -o report.html");
    if (text_matches(page_path, "(?i)\\.(pdf|png|csv|json|docx?)$"))
        return fail(error, ERROR_INPUT,
                    "the report is .html, .md or .svg, not %s. A browser prints the page as PDF, "
                    "and --csv writes the table",
                    strrchr(page_path, '.'));

    const ReportRun *list = (void *)runs->data;
    g_autofree char *page = writer_for(page_path)(list, runs->len, error);
    g_autofree char *csv = csv_path ? report_csv(list, runs->len) : NULL;
    if (!page || !file_write(page_path, page, -1, error) ||
        (csv && !file_write(csv_path, csv, -1, error)))
        return STATUS_FAILED;
    note("wrote %s", page_path);
    return STATUS_DONE;
}

const Command REPORT_COMMAND = {
    .name = "report",
    .operands = "RESULTS...",
    .summary = "draw results files as one HTML page, or as Markdown",
    .details =
        "Writes one self-contained page from results files. It needs gnuplot, but no GPU or nvcc.\n"
        "A name that ends in .md gets Markdown, which needs no gnuplot; one that ends in .svg "
        "gets\n"
        "the chart of absolute error alone.",
    .examples = "sinescope report results.json -o report.html\n"
                "sinescope report mine.json --recorded -o report.html --csv summary.csv\n"
                "sinescope report --recorded -o tradeoffs.md\n",
    .options = OPTIONS(&OPTION_RECORDED, &OPTION_IF_NEEDED, &OPTION_CSV, &OPTION_OUTPUT),
    .other_formats = true,
    .run = run,
};
