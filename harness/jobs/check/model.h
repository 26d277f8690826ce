/* Ways to get a sine wrong, and how well each explains some rows. All of it is in doubles, so it is
 * for errors far above 2^-53. */
#pragma once

#include "harness/jobs/check/margin.h"

typedef enum { TO_NEAREST, TIES_AWAY, DOWNWARD, INTERPOLATED } Rounding;

/* The angle in radians is x times a factor. Any of the three may have been rounded. */
enum { ROUNDS_X = 1, ROUNDS_FACTOR = 2, ROUNDS_PRODUCT = 4, ROUNDS_ALL = 7 };

/* What a program may have computed. All zero but for the target is the right value. */
typedef struct {
    Target target;
    const Type *narrow; /* that the `parts` were rounded to */
    int parts;
    Rounding rounding; /* of those, or of a table's index */
    int steps;         /* of a table, in one turn */
    double stretch;    /* the angle is too large by this share of itself */
    double pi;         /* the value of pi that makes it so, if one does */
    bool swapped;      /* x and y have changed places */
} Model;

/* How far the point's output is from the model's, less its slack. */
double model_residual(Model model, Point point);

/* The RMS of that over an array of Point; infinite as soon as it is sure to be above `most`. */
double model_rms(Model model, const GArray *points, double most);

/* Each appends a family of models to an array, the likelier first. */
void models_add_readings(Target target, GArray *models);
void models_add_roundings(Target target, GArray *models);
void models_add_short_pis(Target target, GArray *models);
void models_add_tables(Target target, GArray *models);

/* Whether an angle that is off by this share of itself is a fault of its own. Within two roundings
 * of the type, it may as well be the conversion's or the function's; and 2^-6 is no short constant.
 */
bool model_shows_stretch(Target target, double share);

/* The model of one stretch that fits best. Here and below, the points are in order of |x|. */
Model model_fit_stretch(Target target, const GArray *points);

/* If the errors are those of an angle that is off by a small and varying share of itself, at small
 * and at large x alike, the greatest such share; else 0. */
double model_fit_drift(Target target, const GArray *points);
