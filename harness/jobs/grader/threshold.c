#include "harness/jobs/grader/threshold.h"

#include <mpfr.h>

double threshold_round_up(double value) {
    MPFR_DECL_INIT(exact, 53);
    char text[32];
    mpfr_set_d(exact, value, MPFR_RNDN);
    mpfr_snprintf(text, sizeof text, "%.1RUe", exact);
    return g_ascii_strtod(text, NULL);
}

/* Worst inputs are ranked to 24 bits; the fast reference's own error is far below that. */
double threshold_ceiling(double measured) {
    return measured * (1 + 0x1p-21);
}

/* Rounding moves an expected value by half an ULP at most, which is 2^-(p+1) below 1. An ULP is at
 * most 2^(1-p) of a normal value, and below those it is the smallest subnormal. */
Thresholds thresholds_of(const SweepRecord *record) {
    const Format format = record->method->target.type->format;
    const uint64_t distance = record->tally->total.max_distance;
    const double ulps = threshold_ceiling(record->max_ulp) + 0.5;
    const double rtol = threshold_round_up(ldexp(ulps, 1 - format.precision));
    const bool relative = rtol < 0.5;
    return (Thresholds){
        .atol = threshold_round_up(threshold_ceiling(record->max_abs) +
                                   ldexp(1, -format.precision - 1)),
        .rtol = relative ? rtol : 0,
        .rtol_floor = relative ? threshold_round_up(ldexp(ceil(ulps), format_etiny(format))) : 0,
        .ulp = threshold_round_up(threshold_ceiling(record->max_ulp)),
        .ulp_distance = distance,
    };
}
