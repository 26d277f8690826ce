/* Text in aligned columns, on stdout. */
#pragma once

#include <glib.h>

typedef GPtrArray Table;

Table *table_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, g_ptr_array_unref)

/* Adds a row. Tabs in the formatted text part its cells. */
void table_row(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints the rows, each after `indent`. A row's last cell does not widen its column. */
void table_print(const Table *table, const char *indent);
