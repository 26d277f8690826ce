#include "harness/support/table.h"

#include "harness/cli/progress.h"

#include <stdio.h>

enum { MOST_COLUMNS = 16, GAP = 2 };

Table *table_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void table_row(Table *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_ptr_array_add(table, g_strsplit(valid, "\t", MOST_COLUMNS));
}

void table_print(const Table *table, const char *indent) {
    glong widths[MOST_COLUMNS] = {0};
    for (guint row = 0; row < table->len; row++) {
        char **cells = table->pdata[row];
        for (int i = 0; cells[i] && cells[i + 1]; i++)
            widths[i] = MAX(widths[i], g_utf8_strlen(cells[i], -1));
    }
    progress_clear();
    for (guint row = 0; row < table->len; row++) {
        char **cells = table->pdata[row];
        g_autoptr(GString) line = g_string_new(indent);
        for (int i = 0; cells[i]; i++)
            g_string_append_printf(
                line, "%s%*s", cells[i],
                cells[i + 1] ? (int)(widths[i] - g_utf8_strlen(cells[i], -1)) + GAP : 0, "");
        puts(g_strchomp(line->str));
    }
}
