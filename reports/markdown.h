/* Text as GitHub's Markdown. What these append stays text, in a table or out of one. */
#pragma once

#include "reports/cells.h"

void markdown_text(GString *out, const char *text);

/* Nothing for a table that is only a head. */
void markdown_table(GString *out, const Table *table);
