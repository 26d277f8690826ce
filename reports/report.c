#include "reports/report.h"

#include "harness/support/assets.h"
#include "reports/markdown.h"
#include "reports/sections.h"

/* The sections of both kinds of report. One with no data is left out. */
static const struct {
    const char *id; /* its anchor in the page; NULL if the page lacks it */
    const char *title;
    Grid *(*grid)(const Dataset *dataset); /* the whole of it, where it has no writer of its own */
    void (*html)(const Page *page, GString *out);
    void (*markdown)(const Dataset *dataset, GString *out);
} SECTIONS[] = {
    {.markdown = markdown_sources},
    {"summary", "Summary", .html = section_summary, .markdown = markdown_findings},
    {NULL, "The ranges swept", .grid = grid_ranges},
    {"angles", "The angle and the function", .html = section_angles},
    {"magnitude", "Error against the angle", .html = section_magnitude},
    {"pareto", "Accuracy against speed", .grid = grid_front, .html = section_pareto},
    {.markdown = markdown_answers},
    {.markdown = markdown_libraries},
    {.markdown = markdown_toolkits},
    {"budgets", "Usable range", .grid = grid_budgets},
    {NULL, "Errors", .grid = grid_periods},
    {"cost", "Cost", .html = section_cost},
    {NULL, "Cost when bound by arithmetic", .grid = grid_arithmetic},
    {NULL, "Cost when bound by memory", .grid = grid_memory},
    {"table-size", "Table size", .grid = grid_table_sizes, .html = section_table_size},
    {"fast-math", "Fast math", .grid = grid_fast_math},
    {"documented", "Documented bounds", .grid = grid_documented},
    {"grader", "Grading the exercise", .html = section_grader},
    {"methods", "Method by method", .html = section_leads},
    {"families", "More methods", .html = section_families},
    {"runs", "Runs and terms", .html = section_runs},
};

/* Names each run under the title, so that a recording is never taken for this machine's result. */
static void write_sources(const Dataset *dataset, GString *out) {
    for (size_t i = 0; i < dataset->run_count; i++) {
        const ReportRun *run = &dataset->runs[i];
        g_autofree char *where = text_environment(run);
        const Text number = dataset->run_count > 1 ? text_printf("Run %zu. ", i + 1) : (Text){""};
        html_template(out, run->recorded ? "source_recorded" : "source", "number", number.text,
                      "where", where, "label", run->label);
    }
}

char *report_html(const ReportRun *runs, size_t count, GError **error) {
    g_autoptr(Dataset) dataset = dataset_new(runs, count, error);
    if (!dataset)
        return NULL;
    g_autoptr(GString) charts = g_string_new(NULL);
    const Page page = {dataset, charts};

    g_autoptr(GString) links = g_string_new(NULL);
    g_autoptr(GString) sections = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        g_autoptr(GString) body = g_string_new(NULL);
        if (SECTIONS[i].html) {
            SECTIONS[i].html(&page, body);
        } else if (SECTIONS[i].id) {
            g_autoptr(Grid) grid = SECTIONS[i].grid(dataset);
            html_grid(body, grid);
        }
        if (body->len == 0)
            continue;
        html_printf(links, "<a href=\"#%s\">%s</a>\n", SECTIONS[i].id, SECTIONS[i].title);
        html_template(sections, "section", "id", SECTIONS[i].id, "title", SECTIONS[i].title, "body",
                      body->str);
    }
    g_autoptr(GString) sources = g_string_new(NULL);
    write_sources(dataset, sources);
    g_autoptr(GString) html = g_string_new(NULL);
    html_template(html, "page", "style", asset_text("reports/page/style.css"), "sources",
                  sources->str, "links", links->str, "sections", sections->str, "version",
                  SINESCOPE_VERSION);
    return charts_draw(charts, html->str, error);
}

char *report_markdown(const ReportRun *runs, size_t count, GError **error) {
    g_autoptr(Dataset) dataset = dataset_new(runs, count, error);
    if (!dataset)
        return NULL;
    GString *out = g_string_new(asset_text("reports/page/opening.md"));
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        if (SECTIONS[i].markdown) {
            SECTIONS[i].markdown(dataset, out);
        } else if (SECTIONS[i].grid) {
            g_autoptr(Grid) grid = SECTIONS[i].grid(dataset);
            markdown_grid(out, SECTIONS[i].title, grid);
        }
    }
    return g_string_free(out, FALSE);
}

char *report_svg(const ReportRun *runs, size_t count, GError **error) {
    g_autoptr(Dataset) dataset = dataset_new(runs, count, error);
    if (!dataset)
        return NULL;
    if (dataset->entries->len == 0)
        return fail_null(error, ERROR_INPUT, "the results hold no sweep to draw");
    g_autoptr(GString) charts = g_string_new(NULL);
    g_autoptr(GString) svg = g_string_new(NULL);
    magnitude_standalone(&(Page){dataset, charts}, svg);
    return charts_draw(charts, svg->str, error);
}
