#include "reports/grids.h"

#include "harness/support/assets.h"
#include "reports/html.h"

Grid *grid_new(const Dataset *dataset, const char *name, const char *heads) {
    const Text path = text_printf("reports/page/remarks/%s.txt", name);
    Grid *grid = g_new(Grid, 1);
    Table *all = table_headed(heads);
    *grid = (Grid){dataset, asset_text(path.text), all->pdata[0], all, table_new(), table_new()};
    g_ptr_array_add(grid->featured, g_array_ref(grid->heads));
    g_ptr_array_add(grid->by_family, g_array_ref(grid->heads));
    return grid;
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->all);
    g_ptr_array_unref(grid->featured);
    g_ptr_array_unref(grid->by_family);
    g_free(grid);
}

/* The place after the family's last row. A new family gets its heading, at the end. */
static int family_end(Table *table, const char *family) {
    bool inside = false;
    for (guint i = 1; i < table->len; i++) {
        const TableCell *name = table_cell(table, i, 0);
        if (name->tone == TONE_HEADING && inside)
            return (int)i;
        inside |= name->tone == TONE_HEADING && g_str_equal(name->text, family);
    }
    if (!inside)
        row_add(table_add(table), (TableCell){.text = family, .tone = TONE_HEADING});
    return (int)table->len;
}

TableRow *grid_add(Grid *grid, const char *name, const char *family, const Entry *entry,
                   bool featured) {
    TableRow *row = table_add(grid->all);
    html_row_name(row, name, entry);
    if (featured)
        g_ptr_array_add(grid->featured, g_array_ref(row));
    g_ptr_array_insert(grid->by_family, family_end(grid->by_family, family), g_array_ref(row));
    return row;
}

TableRow *grid_add_entry(Grid *grid, const Entry *entry, bool featured) {
    TableRow *row =
        grid_add(grid, entry->method->name, family_title(entry->method), entry, featured);
    if (entry->name_shared)
        row_note(row, entry->qualifier);
    return row;
}

void row_note(TableRow *row, const char *note) {
    TableCell *name = &g_array_index(row, TableCell, 0);
    g_autofree char *earlier = (char *)name->note;
    name->note = g_strconcat(earlier, *earlier ? "; " : "", note, NULL);
}

const Table *grid_shown(const Grid *grid) {
    return grid->featured->len > 1 ? grid->featured : grid->all;
}
