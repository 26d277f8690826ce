/* Tolerances from measured errors. */
#pragma once

#include "harness/results/series.h"
#include "harness/support/json.h"

/* Rounds up to two significant digits. */
double threshold_round_up(double value);

/* The most that a sweep's largest error can be, given the figure for its worst input. */
double threshold_ceiling(double measured);

/* Each of these alone passes a method against correctly rounded expected values. */
typedef struct {
    double atol;       /* with an rtol of 0 */
    double rtol;       /* 0 where no relative tolerance would mean anything */
    double rtol_floor; /* the atol that goes with it, for subnormal results */
    double ulp;        /* of the error, against exact values */
    uint64_t ulp_distance;
    /* The bounds of a proof from which they come: atol from the first, and the others from the
     * second. Infinite where they come from the sweep's maxima. */
    double proved_abs, proved_ulp;
} Thresholds;

/* For sweeps whose results are all finite. */
Thresholds thresholds_of(SweepSeries series);

/* What `tolerance METHOD --json` prints. `thresholds` is NULL if a result was NaN or infinite. */
json_t *thresholds_json(SweepSeries series, const Thresholds *thresholds);

/* What |y - f| <= atol + rtol |f| makes of a method. */
typedef struct {
    double atol, rtol;
    bool holds;         /* at the inputs tried */
    bool proved;        /* and by a proof, at all others */
    double needed_atol; /* beside that rtol, at x of the record; infinite if a result is NaN or
                           infinite */
    const SweepRecord *record;
    uint64_t x;
    bool zeros_pass; /* so would a result of 0 for every input */
} MethodAudit;

/* The sweeps must have been run with the rtol. */
MethodAudit method_audit(SweepSeries series, double atol);
json_t *method_audit_json(const MethodAudit *audit);
