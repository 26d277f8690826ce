/* Why an output's errors are what they are. */
#pragma once

#include "harness/jobs/check/match.h"
#include "harness/support/json.h"

/* Appends an object for each diagnosis that the data supports: its "kind", a "text" of whole
 * sentences, and the figures that docs/check.md lists. `matches` may be NULL. */
void diagnose(const Assessment *assessment, const Matches *matches, json_t *list);

/* One of its texts, or NULL. Only that of a named output has "output". */
static inline const char *diagnosis_member(const json_t *diagnosis, const char *key) {
    return json_string_value(json_object_get(diagnosis, key));
}
