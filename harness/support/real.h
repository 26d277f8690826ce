/* Arithmetic on the real numbers that a period is written with. */
#pragma once

#include "harness/support/error.h"
#include "reference/exact.h"

/* A number that is not finite has a value of NaN. */
typedef struct {
    bool exact; /* it is ratio * pi^pi_power, and the ratio's terms have at most RATIONAL_BITS */
    mpq_t ratio;
    long pi_power;
    mpfr_t value; /* of PERIOD_BITS */
    long lost;    /* the relative error of that is under 2^(lost - PERIOD_BITS) */
} Real;

/* whole * pi^pi_power. */
Real *real_new(long whole, long pi_power);
void real_free(Real *real);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Real, real_free)

/* Sets a to a + b, or likewise for one of - * / ^. */
void real_apply(Real *a, char operation, const Real *b);
