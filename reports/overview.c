/* The sections that list methods and runs. */
#include "reports/cells.h"
#include "reports/sections.h"
#include "reports/speeds.h"

static void summary_rows(const Dataset *dataset, Table *table, const Entry *entry) {
    FOR_EACH(const View, view, entry->views) {
        TableRow *row = table_add(table);
        if (view == entry->views->pdata[0]) {
            html_row_name(row, entry->method->name, entry);
            row_note(row, entry->qualifier);
        } else {
            row_add(row, (TableCell){0});
        }
        g_autoptr(GString) tag = g_string_new(NULL);
        html_run_tag(tag, dataset, view);
        if (tag->len > 0)
            row_add(row, (TableCell){.html = tag->str, .tone = TONE_TAG});
        summary_cells(row, view);
    }
}

static void summary_part(const Dataset *dataset, GString *out, const GPtrArray *entries,
                         bool paired) {
    g_autoptr(Table) table = table_headed("Method");
    if (dataset->run_count > 1)
        row_add(table->pdata[0], (TableCell){.text = "Run", .tone = TONE_TAG});
    summary_heads(table->pdata[0], paired);
    FOR_EACH(const Entry, entry, entries)
        if (entry->paired == paired)
            summary_rows(dataset, table, entry);
    html_table(out, "summary", table);
}

/* The summary of these entries, with a row for each run. */
static void summary_table(const Page *page, GString *out, const GPtrArray *entries) {
    summary_part(page->dataset, out, entries, true);
    summary_part(page->dataset, out, entries, false);
}

/* What the user timed comes first too, beside the leads' speeds. */
static void summary_speeds(const Dataset *dataset, GString *out) {
    bool any = false;
    FOR_EACH(const Cost, cost, dataset->costs)
        any |= cost->own;
    if (!any)
        return;
    g_autoptr(Grid) grid = grid_arithmetic(dataset);
    html_template(out, "summary_speeds", "card", card_name(dataset->card));
    html_table(out, GRID_CLASS, grid_shown(grid));
}

void section_summary(const Page *page, GString *out) {
    if (page->dataset->entries->len == 0)
        return;
    g_autoptr(GString) table = g_string_new(NULL);
    summary_table(page, table, page->dataset->leads);
    summary_speeds(page->dataset, table);
    g_auto(GStrv) sentences = findings(page->dataset, (Markup){html_distinct_name, html_text});
    g_autoptr(GString) items = g_string_new(NULL);
    for (char **sentence = sentences; *sentence; sentence++)
        g_string_append_printf(items, "<li>%s</li>\n", *sentence);
    html_template(out, "summary", "table", table->str, "findings", items->str, "basis",
                  page->dataset->run_count > 1
                      ? "These sentences take each method from the run that tried most inputs."
                      : "");
}

void section_leads(const Page *page, GString *out) {
    FOR_EACH(const Entry, entry, page->dataset->leads)
        method_details(page, out, entry);
}

void section_families(const Page *page, GString *out) {
    FOR_EACH(const GPtrArray, family, page->dataset->families) {
        html_printf(out, "<h3 class=\"family\">%s</h3>\n",
                    family_title(((const Entry *)family->pdata[0])->method));
        summary_table(page, out, family);
        magnitude_pair(page, out, family);
        FOR_EACH(const Entry, entry, family)
            if (!entry->lead)
                method_details(page, out, entry);
    }
}

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

void section_runs(const Page *page, GString *out) {
    for (size_t i = 0; i < page->dataset->run_count; i++) {
        const ReportRun *run = &page->dataset->runs[i];
        const Environment *environment = &run->results->environment;
        uint64_t points = 0;
        FOR_EACH(const SweepRecord, record, run->results->sweeps)
            points += record->tally->total.points;
        g_autofree char *where = text_environment(run);
        html_template(out, "run", "number", text_printf("%zu", i + 1).text, "label", run->label,
                      "how", run->recorded ? "Recorded" : "Measured", "where", where, "date",
                      or_unknown(environment->date), "mpfr", or_unknown(environment->mpfr),
                      "version", or_unknown(environment->sinescope), "sweeps",
                      number_count(run->results->sweeps->len).text, "costs",
                      number_count(run->results->costs->len).text, "points",
                      number_count(points).text);
    }
    html_template(out, "terms");
}
