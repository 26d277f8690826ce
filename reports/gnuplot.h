/* Draws all the charts of a page with one run of gnuplot. gnuplot can start programs, so it is
 * given numbers and the program's own words only: names and legends are written in HTML. */
#pragma once

#include "reports/dataset.h"

enum { NARROW = 400, WIDE = 960 };

typedef struct {
    const char *script; /* plots/SCRIPT.gp */
    int width, height;
    const char *variables; /* gnuplot assignments that the script reads */
    const char *data;      /* the rows that the script knows as `data` */
    const char *label;     /* describes a <div> around it, "wide" or "narrow"; NULL for none */
} Chart;

/* Adds a chart to gnuplot's script, and appends to `out` a comment that marks its place. */
void charts_add(GString *charts, GString *out, const Chart *chart);

/* The page with each such comment replaced by inline SVG, which has no ids. */
char *charts_draw(const GString *charts, const char *page, GError **error);

/* Appends to a chart's variables the definition of line style `number`, from 1. */
void chart_pen(GString *variables, unsigned number, Pen pen, double width);

/* What is drawn in an entry's pick colour stays hidden until a reader picks that entry. Entries
 * that give the same bits have one colour. It is 0 for those past the first 255. */
unsigned pick_colour(const Entry *entry);
