/* The hidden tests as they are stored in an exercise's folder, with their evidence. */
#pragma once

#include "harness/jobs/grader/exercise/suite.h"

enum { TESTS_FORMAT = 1 };

/* Claims the file of the tests, and fails now if store_save plainly would. It comes before that. */
bool store_check_writable(const Exercise *exercise, GError **error);

bool store_save(const Exercise *exercise, const Suite *suite, const GraderRecord *record,
                GError **error);

/* Reads the tests, and their evidence into *record unless `record` is NULL. Fails with ERROR_INPUT
 * if there are none, or if the settings or solutions have changed since. */
Suite *store_load(const Exercise *exercise, GraderRecord **record, GError **error);

/* The evidence that came with the default exercise. */
GraderRecord *store_shipped_record(GError **error);

/* An array of hex floats. */
json_t *values_json(const Exercise *exercise, const double *values, size_t count);
