#include "reports/html.h"

#include "harness/support/assets.h"

void html_printf(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(out, valid);
}

void html_text(GString *out, const char *text) {
    html_printf(out, "%s", text);
}

static gboolean fill_field(const GMatchInfo *match, GString *out, void *fields) {
    g_autofree char *raw = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    const char *value = g_hash_table_lookup(fields, name);
    g_assert(value);
    if (*raw)
        g_string_append(out, value);
    else
        html_printf(out, "%s", value);
    return FALSE;
}

void html_template(GString *out, const char *name, ...) {
    g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
    va_list arguments;
    va_start(arguments, name);
    for (char *field = va_arg(arguments, char *); field; field = va_arg(arguments, char *))
        g_hash_table_insert(fields, field, va_arg(arguments, char *));
    va_end(arguments);

    g_autofree char *path =
        g_strdup_printf("reports/page/%s%s", name, strchr(name, '.') ? "" : ".html");
    g_autoptr(GRegex) field = g_regex_new("\\{\\{(&?)(\\w+)\\}\\}", 0, 0, NULL);
    g_autofree char *filled =
        g_regex_replace_eval(field, asset_text(path), -1, 0, 0, fill_field, fields, NULL);
    g_string_append(out, filled);
}

void html_swatch(GString *out, Pen pen) {
    html_printf(out,
                "<svg class=\"swatch\" viewBox=\"0 0 11 2\" aria-hidden=\"true\">"
                "<path d=\"M0 1h11\" stroke=\"#%06x\" stroke-dasharray=\"%d %d\"/></svg>",
                pen.colour, pen.dash, pen.gap);
}

void html_name(GString *out, const Entry *entry) {
    html_printf(out, "<a href=\"#method-%d\"><code>%s</code></a>", entry->number,
                entry->method->name);
}

void html_distinct_name(GString *out, const Entry *entry) {
    html_name(out, entry);
    if (entry->namesake)
        html_printf(out, " <small>[%s%s%s]</small>", entry->qualifier, entry->paired ? "" : ", ",
                    entry->paired ? "" : text_range(entry->best->near).text);
}

void html_run_tag(GString *out, const Study *study, const View *view) {
    if (study->run_count > 1)
        html_printf(out, " <span class=\"tag%s\">run %d: %s</span>",
                    view->run->recorded ? " recorded" : "", view->number, text_backend(view).text);
}

void html_cell(GString *out, Cell cell) {
    static const char *const CLASSES[] = {
        [TONE_PLAIN] = "plain", [TONE_GOOD] = "good", [TONE_BAD] = "bad", [TONE_FAINT] = "faint"};
    html_printf(out, "<td class=\"%s\">%s", CLASSES[cell.tone], cell.text.text);
    if (*cell.note.text)
        html_printf(out, " <small>%s</small>", cell.note.text);
    g_string_append(out, "</td>");
}

static void write_row(GString *out, const Row *row) {
    g_string_append(out, "<tbody><tr><th scope=\"row\">");
    if (row->entry) {
        html_swatch(out, row->entry->pen);
        html_name(out, row->entry);
    } else {
        html_printf(out, "<code class=\"unswept\">%s</code>", row->name);
    }
    html_printf(out, " <small>%s</small></th>", row->note->str);
    for (guint i = 0; i < row->cells->len; i++)
        html_cell(out, g_array_index(row->cells, Cell, i));
    g_string_append(out, "</tr></tbody>\n");
}

static void write_grid(GString *out, const Grid *grid, bool all) {
    g_autoptr(GString) heads = g_string_new(NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < grid->heads->len; i++) {
        const Cell *head = &g_array_index(grid->heads, Cell, i);
        html_printf(heads, "<th scope=\"col\">%s <small>%s</small></th>", head->text.text,
                    head->note.text);
    }
    g_autoptr(GPtrArray) shown = grid_rows(grid, all);
    for (guint i = 0; i < shown->len; i++) {
        const Row *row = shown->pdata[i];
        if (all && grid_opens_family(shown, i))
            html_printf(rows, "<tbody class=\"group\"><tr><th colspan=\"%u\">%s</th></tr></tbody>",
                        grid->heads->len + 1, row->family);
        write_row(rows, row);
    }
    if (shown->len > 0)
        html_template(out, "grid", "columns", text_printf("%u", grid->heads->len).text, "corner",
                      grid->corner, "heads", heads->str, "rows", rows->str, NULL);
}

void html_grid_featured(GString *out, const Grid *grid) {
    write_grid(out, grid, false);
}

void html_grid(GString *out, const Grid *grid) {
    if (grid->rows->len == 0)
        return;
    html_printf(out, "<p>%s</p>\n", grid->remark);
    write_grid(out, grid, false);
    if (grid_folds(grid)) {
        html_printf(out, "<details class=\"fold\"><summary>All %u, by family</summary>\n",
                    grid->rows->len);
        write_grid(out, grid, true);
        g_string_append(out, "</details>\n");
    }
    g_autofree char *sources = grid_sources(grid);
    html_printf(out, "<p class=\"provenance faint\">%s</p>\n", sources);
}

void html_run_source(GString *out, const Study *study, const ReportRun *run) {
    g_autofree char *source = text_source(study, run);
    html_printf(out, "%s ", source);
}

void html_provenance(GString *out, const Study *study, const GPtrArray *entries) {
    g_string_append(out, "<p class=\"provenance\">");
    for (size_t i = 0; i < study->run_count; i++) {
        const ReportRun *run = &study->runs[i];
        bool used = false;
        for (guint j = 0; j < entries->len; j++)
            used |= ((const Entry *)entries->pdata[j])->best->run == run;
        if (used)
            html_run_source(out, study, run);
    }
    bool flagged = false;
    bool compiled = false; /* a dump's program is unknown */
    for (guint i = 0; i < entries->len; i++) {
        const Method *method = ((const Entry *)entries->pdata[i])->method;
        compiled |= ((const Entry *)entries->pdata[i])->best->wide->scope != SCOPE_DUMP;
        if (*method->flags)
            html_printf(out, "%s <code>%s</code> for <code>%s</code>",
                        flagged ? ";" : "Flags:", method->flags, method->name);
        flagged |= *method->flags != 0;
    }
    html_printf(out, "%s.</p>\n",
                flagged    ? ""
                : compiled ? "Flags: nvcc’s defaults"
                           : "The outputs came from a file");
}
