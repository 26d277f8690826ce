/* Tolerances from measured errors. */
#pragma once

#include "harness/results/sweep_record.h"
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
} Thresholds;

/* For a sweep whose results are all finite. */
Thresholds thresholds_of(const SweepRecord *record);

/* What `tolerance METHOD --json` prints. `thresholds` is NULL if a result was NaN or infinite. */
json_t *thresholds_json(const SweepRecord *record, const Thresholds *thresholds);
