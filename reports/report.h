/* Results files as a page and as a table. Nothing here measures: it draws what was recorded. */
#pragma once

#include "harness/results/results.h"

/* One results file. */
typedef struct {
    const Results *results;
    const char *label; /* the file's name */
    bool recorded;     /* the GPU run shipped with sinescope, not measured on this machine */
} ReportRun;

/* One self-contained HTML page of the runs, side by side. Fails with ERROR_MACHINE without gnuplot,
 * and with ERROR_INPUT if the runs hold nothing. */
char *report_html(const ReportRun *runs, size_t count, GError **error);

/* The page's first table and its answers, as Markdown. It has no charts, so it needs no gnuplot. */
char *report_markdown(const ReportRun *runs, size_t count, GError **error);

/* The page's chart of absolute error, as an SVG file. */
char *report_svg(const ReportRun *runs, size_t count, GError **error);

/* A header and one row per sweep. No cell is read as a formula by a spreadsheet. */
char *report_csv(const ReportRun *runs, size_t count);
