/* How closely a column of decimals pins the values that it was printed from. One number does not
 * tell: "0.5" may be exact, or all that is left of 0.5000002. The column as a whole shows whether
 * it was printed in full, to a number of places (%f) or to a number of digits (%g, %e). */
#pragma once

#include "harness/data/cell.h"

/* Inputs of up to so many digits may have been typed, as 0.25 is. */
enum { TYPED_DIGITS = 4 };

/* What the decimals of a column have in common. All zero is none. */
typedef struct {
    uint64_t count, inexact, exponents;
    int digits, places;            /* the most that any has */
    uint64_t at_digits, at_places; /* how many have that many */
} DigitCounts;

void digit_counts_add(DigitCounts *counts, Digits digits, bool exact);

typedef struct {
    enum { PRINTED_IN_FULL, PRINTED_TO_PLACES, PRINTED_TO_DIGITS } style;
    int count;  /* of places or digits */
    int digits; /* the most that any number has */
} Printed;

/* Whole `inputs` are exact. In a printed `array`, NumPy drops zeros from the end of 8 places. */
Printed printed_judge(Format format, const DigitCounts *counts, bool inputs, bool array);
