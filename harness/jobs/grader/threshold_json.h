#pragma once

#include "harness/jobs/grader/threshold.h"
#include "harness/support/json.h"

/* What `tolerance METHOD --json` prints. `thresholds` is NULL if some result was not finite. */
json_t *thresholds_json(const SweepRecord *record, const Thresholds *thresholds);
