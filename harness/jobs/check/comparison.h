/* Two results for the same angles, side by side. */
#pragma once

#include "harness/jobs/check/assess.h"
#include "harness/support/json.h"

/* Fails if the "inputs" are results too: they lie in [-1, 1], and the outputs are far nearer to
 * them than to their sines. */
bool comparison_require_angles(const Assessment *assessment, GError **error);

/* Compares each of an array of Assessment with the most accurate that has its function and its
 * inputs, and appends a diagnosis of the kind "comparison" to `list`. */
bool comparisons_add(const GPtrArray *assessments, json_t *list, GError **error);
