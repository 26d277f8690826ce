/* Floating-point values to and from text. */
#pragma once

#include "harness/support/error.h"
#include "reference/exact.h"

/* Reads a decimal or hex number, inf, nan, a power such as "2^17", or a multiple of pi such as
 * "-pi", "2pi" or "3*pi/4". `value` is rounded to odd, so it can be rounded again to any narrower
 * format. */
bool number_parse(const char *text, mpfr_ptr value, GError **error);

/* Reads such a number and rounds it to the nearest value of the type. An integer must be exact. */
bool number_parse_bits(const char *text, const Type *type, uint64_t *bits, GError **error);

/* Whether the text is a bit pattern of the format's full width, as 0x3f800000 is for float32. */
bool number_is_pattern(const char *text, Format format, uint64_t *bits);

/* "0x1.8p+1", "-0x0p+0", "inf" or "nan". Subnormals are normalised too. */
Text number_hex(Format format, uint64_t bits);

/* The significant digits that tell all values of the format apart: 9 for float32. */
int full_digits(Format format);

/* The shortest decimal that reads back as this value; for a 16-bit format, as a float32. */
Text number_decimal(Format format, uint64_t bits);

/* f(x) as a hex float, rounded to odd at 113 bits. */
Text number_exact_hex(Target target, uint64_t x);

/* f(x) in decimal, with a few more digits than the type holds. */
Text number_exact_decimal(Target target, uint64_t x);

/* An error to `digits` significant digits; "unbounded" from DBL_MAX on. */
Text number_error(double error, int digits);

/* "4,278,190,080". */
Text number_count(uint64_t count);

/* The double that reads as `value` rounded to so many significant decimal digits. */
double number_round(double value, int digits, mpfr_rnd_t direction);

/* Sixteen hex digits. */
Text number_digest(uint64_t digest);
