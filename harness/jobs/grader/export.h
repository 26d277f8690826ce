/* The hidden tests, for graders other than `grade`. */
#pragma once

#include "harness/jobs/grader/suite.h"

/* The names of the files that an export writes. Ends with NULL. */
extern const char *const EXPORT_FILES[];

/* Fails now if export_write plainly would. */
bool export_check_writable(const char *folder, GError **error);

bool export_write(const char *folder, const Exercise *exercise, const Suite *suite,
                  const GraderRecord *record, GError **error);
