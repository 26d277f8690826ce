/* Polynomials with coefficients of a float type, from Sollya's fpminimax. */
#pragma once

#include "harness/support/parallel.h"
#include "reference/target.h"

enum { MOST_TERMS = 13 };

/* How the first term is had. One that is exact, or has two parts, leaves the rest only a small
 * correction to round. */
typedef enum {
    LEAD_FITTED,
    LEAD_ONE,   /* a cosine's 1, and in radians a sine's r */
    LEAD_SPLIT, /* a sine's factor rounded, and the fitted rest of it in coefficients[0] */
} Lead;

/* Of sin or cos of r in some unit: the sum of coefficients[i] r^(2i + 1), or r^2i. */
typedef struct {
    const Type *type;
    const Unit *unit;
    int scale; /* its argument is r 2^scale, and `from` and `to` are scaled likewise */
    bool odd, relative;
    Lead lead;
    int terms;       /* the first included */
    double from, to; /* |r|, in that unit */

    double coefficients[MOST_TERMS];
    double head;  /* the series' first coefficient, rounded */
    double error; /* of the polynomial itself; infinite if there is none */
} Polynomial;

/* Whether the coefficient has only the 21 bits that fit in an instruction on doubles. The last two
 * of a long polynomial need no more. */
static inline bool polynomial_term_is_short(const Polynomial *polynomial, int term) {
    return format_is_wide(polynomial->type->format) && polynomial->terms >= 6 &&
           term >= polynomial->terms - 2;
}

/* Sets the last three members of each Polynomial, working on all cores. Fits are cached. Fails,
 * with ERROR_MACHINE, only if Sollya cannot be run or takes too long; the others are set even so.
 */
bool polynomials_fit(GPtrArray *polynomials, Progress progress, GError **error);
