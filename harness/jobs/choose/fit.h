/* Polynomials with coefficients of a float type, from Sollya's fpminimax. */
#pragma once

#include "harness/support/error.h"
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
    bool odd, relative;
    Lead lead;
    int terms;       /* the first included */
    double from, to; /* |r|, in that unit */

    double coefficients[MOST_TERMS];
    double head;  /* of LEAD_SPLIT */
    double error; /* of the polynomial itself; infinite if there is none */
} Polynomial;

/* Sets the last three members. Fails, with ERROR_MACHINE, only if Sollya is needed and cannot be
 * run. Fits are cached. May be called from several threads. */
bool polynomial_fit(Polynomial *polynomial, const Unit *unit, GError **error);
