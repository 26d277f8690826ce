/* Text as GitHub's Markdown. What these append stays text, in a table or out of one. */
#pragma once

#include "reports/grids.h"

void markdown_text(GString *out, const char *text);
void markdown_code(GString *out, const char *code);

/* Nothing for a table that is only a head. The first `left` columns are aligned left. */
void markdown_table(GString *out, const Table *table, guint left);

/* A section with the grid's remark, its featured rows, and all rows in a fold; or nothing. */
void markdown_grid(GString *out, const char *title, const Grid *grid);

/* Where each run was measured, and the sentences that open the report. */
void markdown_sources(const Dataset *dataset, GString *out);
void markdown_findings(const Dataset *dataset, GString *out);

/* The section on toolkit versions. It belongs to the recording, and is left out without it. */
void markdown_libraries(const Dataset *dataset, GString *out);
void markdown_toolkits(const Dataset *dataset, GString *out);

/* Each answer for which the dataset has all the data. Speeds are those of its card. */
void markdown_answers(const Dataset *dataset, GString *out);
