/* What is said on stderr while work goes on. */
#pragma once

#include "harness/support/table.h"

/* A Progress. Draws a bar once the run has lasted a second, if stderr is a terminal. */
void progress_show(const char *label, double fraction);

/* Takes the bar away, so that something else can be printed. */
void progress_clear(void);

/* Prints a line on stderr. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a table on stdout, each row after `indent`. */
void table_print(const Table *table, const char *indent);
