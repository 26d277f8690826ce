/* Why a dump's errors are what they are. */
#pragma once

#include "harness/jobs/check/assess.h"
#include "harness/jobs/check/match.h"
#include "harness/support/json.h"

/* A JSON array with an object for each diagnosis that the data supports: its "kind", a "text" of
 * whole sentences, and the figures that docs/check.md lists. `matches` may be NULL. */
json_t *diagnose(const Assessment *assessment, const Matches *matches);
