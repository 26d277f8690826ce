/* What reports ask of one sweep, or of one method. */
#pragma once

#include "harness/results/sweep_record.h"

/* Whether two descriptions, perhaps from different runs, are of one method. */
bool same_method(const Method *a, const Method *b);

/* The entry of the catalogue or of its comparisons that has this name, or NULL. */
const Method *listed_method(const char *name);

/* Whether the method is that entry, with no option applied to it. */
bool method_is_listed_as(const Method *method, const char *name);

/* "binary32, degrees, 360 entries". */
char *method_qualifier(const Method *method);

const char *family_title(const Method *method);

/* Whether the sweep saw every input of its range. If not, its maxima are lower bounds. */
bool record_complete(const SweepRecord *record);

/* Whether its range is every finite value. Then the RMS error means nothing: the largest binades
 * have all the weight. */
bool record_spans_type(const SweepRecord *record);

/* The sweep's first limit that has the role, or NULL. */
const Limit *record_limit(const SweepRecord *record, unsigned role);

/* Its limit for this budget of absolute error, or NULL. */
const Limit *record_budget(const SweepRecord *record, double budget);
