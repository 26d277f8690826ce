/* Ways to get a sine wrong, and how well each explains some rows. All of it is in doubles, so it is
 * for errors far above 2^-53. */
#pragma once

#include "harness/jobs/check/dump.h"

typedef struct {
    Row row;
    double x, y;
    double error; /* y - f(x), from the reference */
    double slack; /* what printing and the output's own rounding can explain */
} Point;

typedef enum { TO_NEAREST, TIES_AWAY, DOWNWARD, INTERPOLATED } Rounding;

/* What a program may have computed: f of an angle that kept only some bits, or f from a table. */
typedef struct {
    Target target;
    int bits;  /* 0: all */
    int steps; /* of the table, in one turn; 0: there is none */
    Rounding rounding;
} Model;

/* How far the point's output is from the model's, less its slack. */
double model_residual(Model model, Point point);

/* The RMS of that over an array of Point; infinite as soon as it is sure to be above `most`. */
double model_rms(Model model, const GArray *points, double most);

/* The rounded angle, or else the table, that leaves the least RMS error, if that is below *rms,
 * which is then set to it. Otherwise `bits` and `steps` are 0. */
Model model_fit_angle(Target target, const GArray *points, double *rms);
Model model_fit_table(Target target, const GArray *points, double *rms);

/* If the errors are those of an angle that is off by a small share of itself, at small and at large
 * x alike, the greatest such share; else 0. The points are in order of |x|. */
double model_fit_drift(Target target, const GArray *points);
