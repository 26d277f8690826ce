/* Sine and cosine of an exact fraction of a turn. MPFR has them only from 4.2 on. */
#pragma once

#include "reference/target.h"

#include <mpfr.h>

/* Sets `value` to f(2 pi angle / period), rounded toward zero, and tells whether that is exact. The
 * period is not 0. A zero of the sine has the angle's sign, and one of the cosine is +0. */
bool turns_evaluate(mpfr_ptr value, const Function *fn, mpfr_srcptr angle, unsigned long period);
