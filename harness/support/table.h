/* Rows of cells, and their text for a terminal and as CSV. reports/html.h and reports/markdown.c
 * write the same tables. Every writer escapes the cells' text for its own format. */
#pragma once

#include "harness/support/error.h"

/* How a report sets a cell off. A heading is alone in its row; a tag is no figure. */
typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_FAINT, TONE_HEADING, TONE_TAG } Tone;

typedef struct {
    const char *text;
    const char *note; /* small print, in a report */
    Tone tone;
    const char *html; /* markup that a page shows in place of the text, such as a link */
    bool number;      /* a spreadsheet may read the text as one */
} TableCell;

/* Of TableCell. In a report, the first names the row. */
typedef GArray TableRow;

/* Of TableRow, by reference. In a report and in CSV, the first holds the columns' heads. */
typedef GPtrArray Table;

Table *table_new(void);
Table *table_headed(const char *heads); /* with a first row, whose cells tabs part */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, g_ptr_array_unref)

/* Adds an empty row. */
TableRow *table_add(Table *table);

/* Adds a cell with copies of the strings. Those that are NULL become empty. */
void row_add(TableRow *row, TableCell cell);

TableCell *table_cell(const Table *table, guint row, guint column);
guint table_width(const Table *table, guint row);

/* Adds a row. Tabs in the formatted text part its cells. */
void table_row(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Aligned columns, each row after `indent`. A row's last cell does not widen its column. */
char *table_text(const Table *table, const char *indent);

/* RFC 4180 CSV, in which a spreadsheet runs no text as a formula. */
char *table_csv(const Table *table);
