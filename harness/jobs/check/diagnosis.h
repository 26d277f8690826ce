/* Why an output's errors are what they are. */
#pragma once

#include "harness/jobs/check/match.h"
#include "harness/support/json.h"

/* Appends an object for each diagnosis that the data supports: its "kind", a "text" of whole
 * sentences, and the figures that docs/check.md lists. Only that of a named output has "output".
 * `matches` may be NULL. */
void diagnose(const Assessment *assessment, const Matches *matches, json_t *list);
