/* Diagnoses of outputs that are scaled integers, in the form that diagnosis.h gives. */
#pragma once

#include "harness/jobs/check/assess.h"
#include "harness/support/json.h"

/* Whether outputs that were read without a scale seem to need one. If so, it says so in `list`. */
bool fixed_point_suspected(const Assessment *assessment, json_t *list);

/* All the diagnoses of outputs that were read with a scale. */
json_t *fixed_point_diagnose(const Assessment *assessment, double scale);
