#include "harness/jobs/grader/tolerance/threshold.h"

#include "harness/results/record_json.h"
#include "harness/sweep/limits.h"

double threshold_round_up(double value) {
    return number_round(value, 2, MPFR_RNDU);
}

/* Worst inputs are ranked to 24 bits; the fast reference's own error is far below that. */
double threshold_ceiling(double measured) {
    return measured * (1 + 0x1p-21);
}

/* The bound that a proof gives for all inputs of a sweep from samples; or else infinity. */
static double proved_maximum(SweepSeries series, Measure measure) {
    const SweepRecord *record = series.records[0];
    if (series.count > 1 || record->exhaustive)
        return INFINITY;
    /* A bound in ULPs is of use only with one on the distance that a threshold can hold. */
    if (measure == MEASURE_ULP && bound_distance_over(record->bound, record->tally) >= 0x1p63)
        return INFINITY;
    return bound_over(record->bound, record->tally, measure);
}

static double greatest_error(SweepSeries series, Measure measure) {
    const double proved = proved_maximum(series, measure);
    return threshold_ceiling(isfinite(proved) ? proved
                                              : series_worst(series, measure)->maxima[measure]);
}

/* Rounding moves an expected value by half an ULP at most, which is 2^-(p+1) below 1. An ULP is at
 * most 2^(1-p) of a normal value, and below those it is the smallest subnormal. */
Thresholds thresholds_of(SweepSeries series) {
    const Format format = series.records[0]->method->target.type->format;
    const double max_ulp = greatest_error(series, MEASURE_ULP);
    const double max_abs = greatest_error(series, MEASURE_ABS);
    const double proved_ulp = proved_maximum(series, MEASURE_ULP);
    const double ulps = max_ulp + 0.5;
    const double rtol = threshold_round_up(ldexp(ulps, 1 - format.precision));
    const bool relative = rtol < 0.5;
    return (Thresholds){
        .atol = threshold_round_up(max_abs + ldexp(1, -format.precision - 1)),
        .rtol = relative ? rtol : 0,
        .rtol_floor = relative ? threshold_round_up(ldexp(ceil(ulps), format_etiny(format))) : 0,
        .ulp = threshold_round_up(max_ulp),
        .ulp_distance = isfinite(proved_ulp) ? (uint64_t)series.records[0]->bound->max_distance
                                             : series_total(series).max_distance,
        .proved_abs = proved_maximum(series, MEASURE_ABS),
        .proved_ulp = proved_ulp,
    };
}

json_t *thresholds_json(SweepSeries series, const Thresholds *thresholds) {
    const SweepRecord *record = series_worst(series, MEASURE_ABS);
    const Format format = record->method->target.input->format;
    const Tally *tally = record->tally;
    const Thresholds *t = thresholds;
    g_autoptr(json_t) name = json_text_or_null(record->method->name);
    g_autoptr(json_t) atol = t ? json_error(t->atol) : json_null();
    g_autoptr(json_t) max_abs = json_error(record->max_abs);
    const bool atol_proved = t && isfinite(t->proved_abs);
    return json_pack("{sO so sI sb sb sb so sO so so so so sO so s[{ss sO}] s[{sO sb sO s[]}]}",
                     "method", name, "range", range_json(format, tally->range), "points",
                     (json_int_t)series_total(series).points, "exhaustive", record->exhaustive,
                     "proved", atol_proved && isfinite(t->proved_ulp), "atol_proved", atol_proved,
                     "unproved", json_text_or_null(record->unproved), "atol", atol, "rtol",
                     json_error(t ? t->rtol : 0), "rtol_floor", json_error(t ? t->rtol_floor : 0),
                     "ulp", t ? json_error(t->ulp) : json_null(), "ulp_distance",
                     t ? json_count(t->ulp_distance) : json_null(), "max_abs", max_abs, "max_ulp",
                     json_error(series_worst(series, MEASURE_ULP)->max_ulp), "tiers", "name",
                     "range", "atol", atol, "solutions", "name", name, "valid", true, "max_abs",
                     max_abs, "caught_by");
}

/* The greatest |f| over the range: 1 if that holds a peak, and otherwise at one of its ends. */
static double largest_value(Target target, Range range) {
    const uint64_t ends[] = {range.lo, range.hi};
    double largest = 0;
    double peaks[2];
    for (int i = 0; i < 2; i++) {
        largest = fmax(largest, fabs(exact_score(target, ends[i], 0).error));
        peaks[i] = floor(2 * bits_value(target.input->format, ends[i]) / unit_turn(target.unit) +
                         (target.fn->odd ? 0.5 : 0));
    }
    return peaks[0] != peaks[1] ? 1 : largest;
}

MethodAudit method_audit(SweepSeries series, double atol) {
    MethodAudit audit = {atol, series.records[0]->rtol, .needed_atol = -1, .zeros_pass = true};
    for (size_t i = 0; i < series.count; i++) {
        const SweepRecord *record = series.records[i];
        const Target target = record->method->target;
        const Witness *worst = audit.rtol > 0 ? &record->max_excess : &record->tally->max_abs;
        const double error = exact_score(target, worst->x, worst->y).error;
        const double needed = record->tally->total.nonfinite ? INFINITY
                              : worst->found
                                  ? excess_of(target.type->format, worst->y, error, audit.rtol)
                                  : 0;
        if (needed > audit.needed_atol) {
            audit.needed_atol = needed;
            audit.record = record;
            audit.x = worst->x;
        }
        audit.zeros_pass &= largest_value(target, record->tally->range) * (1 - audit.rtol) <= atol;
    }
    audit.holds = audit.needed_atol <= atol;
    const Limit limit = {LIMIT_CLOSE, atol, .rtol = audit.rtol};
    audit.proved = audit.holds && series.count == 1 && limit_proved(&limit, audit.record);
    return audit;
}

json_t *method_audit_json(const MethodAudit *audit) {
    const Method *method = audit->record->method;
    return json_pack("{sf sf sb sb so so so* sb}", "atol", audit->atol, "rtol", audit->rtol,
                     "holds", audit->holds, "proved", audit->proved, "needed_atol",
                     json_error(audit->needed_atol), "x",
                     json_hex(method->target.input->format, audit->x), "parameter",
                     parameter_json(method->parameter), "zeros_pass", audit->zeros_pass);
}
