/* The progress bar, and the ways to print that take it away first. */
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

/* Prints text after `indent`, wrapped at spaces. Control characters, which a file's name or a
 * compiler's message may hold, become question marks. */
void print_wrapped(const char *indent, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A name, fit for one line of a terminal. */
char *printable(const char *name);
