/* How much of a row's error comes from printing it with too few digits. */
#pragma once

#include "harness/jobs/check/read/dump.h"
#include "reference/score.h"

enum { MOST_BINADES = 2098 }; /* those of float64 */

/* A row with a finite input. */
typedef struct {
    Row row;
    double x, y;
    double error; /* y - f(x), from the reference */
    double slack; /* what printing and the output's own rounding can explain; see causes.h */
} Point;

Point point_of(Target target, Row row);

/* The ULP of the format's value that is nearest to this one. */
double spacing_at(Format format, double value);

typedef struct {
    uint64_t rows;              /* those with a value that is not pinned */
    double abs, ulps;           /* the most error that printing can explain in any row */
    double own_abs, own_ulps;   /* the most that it leaves unexplained: the program errs by this */
    double most_abs, most_ulps; /* the least bounds that pass */
    double by_binade[MOST_BINADES]; /* own_abs of the finite outputs, for each binade of x */
} ErrorMargin;

/* Short inputs such as 0.25 were either cut by printing or typed so, and those that were `rounded`
 * to be read may not have been so in the program. Settles their style by the errors in `sample`, an
 * array of Point in the order of the file. The program may have `held` them in another format. */
void margin_settle_inputs(Printed printed[COLUMN_COUNT], bool rounded, Format held, Target target,
                          const GArray *sample);

/* The most error that printing can explain in a finite row, where the function is near `f`. */
double margin_at(const Printed printed[COLUMN_COUNT], Target target, Row row, double f);

/* The least and the most that the program's own error can be. */
typedef struct {
    Score least, most;
} ScoreRange;

/* Adds a row with this score. False if printing explains nothing, so that both ends are it. */
bool margin_add(ErrorMargin *margin, const Printed printed[COLUMN_COUNT], Target target, Row row,
                Score score, ScoreRange *range);

void margin_merge(ErrorMargin *into, const ErrorMargin *from);
