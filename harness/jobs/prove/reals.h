/* Floating-point operations on forms. Operands are finite, and a result that might not be is NULL.
 * A form does not tell the sign of a zero. */
#pragma once

#include "harness/jobs/prove/path.h"
#include "reference/bits.h"

/* The exponent of the ULP, for a value with this exponent. */
int ulp_exponent(Format format, int exponent);

/* A copy that says what any value of the format is known to be. */
Form *real_in_format(const Form *value, Format format);

/* Rounds as the mode says. */
const Form *real_round(Path *path, const Form *exact, Format format, Mode mode);

/* a b + c, rounded once. c must be a value of the format. */
const Form *real_fma(Path *path, const Form *a, const Form *b, const Form *c, Format format,
                     Mode mode);

/* Rounds to an integer. */
const Form *real_whole(Path *path, const Form *value, Mode mode);

/* What .ftz makes of a float32 operand, or of a result that has been rounded. */
const Form *real_flush(Path *path, const Form *value);

/* |value|, and its sign bit. */
const Form *real_magnitude(Path *path, const Form *value, bool *negative);

/* Whether the mode's comparison holds. */
bool real_compare(Path *path, const Form *a, const Form *b, Mode mode);
