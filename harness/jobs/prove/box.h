/* A set of inputs that are analysed together. Each has the same sign, and the magnitude
 *
 *     t + (4 n + quadrant) * turn / 4
 *
 * for some whole number n of turns, and an offset t of at most an eighth of a turn either way. f
 * depends on t alone, and is small only where t is. */
#pragma once

#include "harness/jobs/prove/path.h"
#include "harness/results/range.h"

/* The magnitudes go by their bit patterns, and the offsets by bits_ordinal of their doubles. */
typedef enum { AXIS_X, AXIS_T } Axis;

typedef struct {
    int64_t lo, hi;
} Run;

typedef struct {
    Run sides[2]; /* by Axis */
    uint8_t quadrant;
    bool negative;
    bool one_turn; /* n has one value, so the box holds just the magnitudes of its side */
} Box;

/* What all the boxes of a proof share. It lies in the pool. */
typedef struct {
    Target target;
    Interval turn, quarter;
    Interval radians; /* in one unit of x */
    bool exact;       /* a quarter turn is a double, and so is every offset */
} Domain;

Domain domain_of(Target target);

/* Appends boxes that hold all the inputs of the range. */
void boxes_cover(const Domain *domain, Range range, GArray *boxes);

/* Narrows each side by what the other allows. False if that shows the box to be empty. */
bool box_fit(const Domain *domain, Box *box);

double offset_at(int64_t ordinal);
int64_t offset_ordinal(double offset);
Interval box_offsets(const Box *box);

/* The spacing of the offsets that can occur; 0 unless the domain is exact. */
double box_grain(const Domain *domain, const Box *box);

/* About how many inputs it holds, if their offsets are spread evenly. */
double box_population(const Domain *domain, const Box *box);

/* The forms of a box's inputs. */
typedef struct {
    const Form *turns, *magnitude, *x;
    const Form *f;         /* the exact f(x) */
    Interval middle, half; /* t = middle + half s */
} BoxForms;

BoxForms box_forms(const Domain *domain, const Box *box);
