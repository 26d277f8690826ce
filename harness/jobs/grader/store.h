/* The hidden tests as they are kept in an exercise's folder, with the evidence for them. */
#pragma once

#include "harness/jobs/grader/suite.h"

enum { TESTS_FORMAT = 1 };

/* Fails now if store_save plainly would. */
bool store_check_writable(const Exercise *exercise, GError **error);

bool store_save(const Exercise *exercise, const Suite *suite, const GraderRecord *record,
                GError **error);

/* Reads the tests, and their evidence into *record unless `record` is NULL. Fails with ERROR_INPUT
 * if there are none, or if the settings or solutions have changed since. */
Suite *store_load(const Exercise *exercise, GraderRecord **record, GError **error);

/* The evidence that came with the default exercise. */
GraderRecord *store_shipped_record(GError **error);

/* The tier's angles as an array of hex floats. */
json_t *store_angles_json(const Tier *tier);
