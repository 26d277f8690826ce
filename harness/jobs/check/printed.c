#include "harness/jobs/check/printed.h"

#include <glib.h>

enum { POWER_LIMIT = 330, NUMPY_PLACES = 8 };

void digit_counts_add(DigitCounts *counts, Digits digits, bool exact) {
    digit_counts_merge(
        counts, &(DigitCounts){1, !exact, digits.exponent, digits.digits, digits.places, 1, 1});
}

static void keep_most(bool first, int *most, uint64_t *count, int value, uint64_t times) {
    if (first || value > *most) {
        *most = value;
        *count = 0;
    }
    *count += value == *most ? times : 0;
}

void digit_counts_merge(DigitCounts *into, const DigitCounts *from) {
    if (from->count == 0)
        return;
    keep_most(!into->count, &into->digits, &into->at_digits, from->digits, from->at_digits);
    keep_most(!into->count, &into->places, &into->at_places, from->places, from->at_places);
    into->count += from->count;
    into->inexact += from->inexact;
    into->exponents += from->exponents;
}

int printed_full_digits(Format format) {
    return 2 + format.precision * 30103 / 100000;
}

/* Where trailing zeros are dropped, nine numbers in ten still have the full length. Printing the
 * shortest text that reads back gives mixed lengths, of which the longest are nearly full. */
Printed printed_judge(Format format, const DigitCounts *counts, bool inputs, bool array) {
    const bool fixed = counts->exponents == 0;
    if (counts->inexact == 0 || (inputs && fixed && counts->places <= 0))
        return (Printed){PRINTED_IN_FULL, 0, counts->digits};
    if (fixed &&
        (4 * counts->at_places >= 3 * counts->count || (array && counts->places == NUMPY_PLACES)))
        return (Printed){PRINTED_TO_PLACES, counts->places, counts->digits};
    const bool uniform = counts->exponents == counts->count && counts->at_digits == counts->count;
    const bool full = counts->digits >= printed_full_digits(format) - !uniform;
    return (Printed){full ? PRINTED_IN_FULL : PRINTED_TO_DIGITS, counts->digits, counts->digits};
}

double printed_power(int exponent) {
    static double powers[2 * POWER_LIMIT + 1];
    static double *ready;
    if (g_once_init_enter(&ready)) {
        for (int i = -POWER_LIMIT; i <= POWER_LIMIT; i++)
            powers[i + POWER_LIMIT] = pow(10, i);
        g_once_init_leave(&ready, &powers[POWER_LIMIT]);
    }
    return ready[CLAMP(exponent, -POWER_LIMIT, POWER_LIMIT)];
}

double printed_gap(Format format, uint64_t bits) {
    const int field = (int)bits_field(format, bits);
    return ldexp(1, format_etiny(format) + MAX(field, 1) - 1);
}
