#include "reports/markdown.h"

#include "reports/cells.h"

void markdown_text(GString *out, const char *text) {
    g_autofree char *line = text_one_line(text);
    /* The last two would turn an address into a link. */
    g_autofree char *escaped =
        text_substitute(line, "(?i)[][\\\\`*_<>|~&$#@]|:(?=/)|(?<=www)\\.", "\\\\\\0");
    g_string_append(out, escaped);
}

void markdown_code(GString *out, const char *code) {
    /* Between backticks nothing can be escaped. */
    if (text_matches(code, "^[-\\w.:+()]+\\z") && g_str_is_ascii(code)) {
        g_string_append_printf(out, "`%s`", code);
        return;
    }
    g_string_append(out, "<code>");
    markdown_text(out, code);
    g_string_append(out, "</code>");
}

static void write_note(GString *out, const char *note) {
    if (!*note)
        return;
    g_string_append(out, " (");
    markdown_text(out, note);
    g_string_append_c(out, ')');
}

static void write_name(GString *out, const Entry *entry) {
    markdown_code(out, entry->method->name);
    write_note(out, entry->name_shared ? entry->qualifier : "");
}

static void write_row(GString *out, const Table *table, guint row) {
    for (guint i = 0; i < table_width(table, row); i++) {
        const TableCell *cell = table_cell(table, row, i);
        const char *mark = cell->tone == TONE_BAD || cell->tone == TONE_HEADING ? "**"
                           : cell->tone == TONE_FAINT                           ? "*"
                                                                                : "";
        const bool name = row > 0 && i == 0 && cell->tone != TONE_HEADING;
        g_string_append_printf(out, "| %s", mark);
        (name ? markdown_code : markdown_text)(out, cell->text);
        g_string_append(out, mark);
        write_note(out, cell->note);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
}

void markdown_table(GString *out, const Table *table, guint left) {
    if (table->len < 2)
        return;
    g_string_append_c(out, '\n');
    write_row(out, table, 0);
    for (guint i = 0; i < table_width(table, 0); i++)
        g_string_append(out, i < left ? "| --- " : "| ---: ");
    g_string_append(out, "|\n");
    for (guint row = 1; row < table->len; row++)
        write_row(out, table, row);
}

void markdown_grid(GString *out, const char *title, const Grid *grid) {
    if (grid->all->len < 2)
        return;
    g_string_append_printf(out, "\n## %s\n\n%s", title, grid->remark);
    markdown_table(out, grid_shown(grid), 1);
    if (grid_shown(grid)->len < grid->all->len) {
        g_string_append_printf(out, "\n<details><summary>All %u, by family</summary>\n",
                               grid->all->len - 1);
        markdown_table(out, grid->by_family, 1);
        g_string_append(out, "\n</details>\n");
    }
    if (grid->dataset->run_count > 1) {
        g_autofree char *sources = text_sources(grid->dataset, grid->runs);
        g_string_append_c(out, '\n');
        markdown_text(out, sources);
        g_string_append_c(out, '\n');
    }
}

void markdown_sources(const Dataset *dataset, GString *out) {
    for (size_t i = 0; i < dataset->run_count; i++) {
        g_autofree char *source = text_source(dataset, &dataset->runs[i]);
        g_string_append_c(out, '\n');
        markdown_text(out, source);
        g_string_append(out, " File: ");
        markdown_code(out, dataset->runs[i].label);
        g_string_append(out, ".\n");
    }
}

void markdown_findings(const Dataset *dataset, GString *out) {
    g_auto(GStrv) sentences = findings(dataset, (Markup){write_name, markdown_text});
    for (char **sentence = sentences; *sentence; sentence++)
        g_string_append_printf(out, "%s- %s\n", sentence == sentences ? "\n" : "", *sentence);
}
