/* The hidden tests for graders other than `grade`, and the students' kit. */
#pragma once

#include "harness/jobs/grader/exercise/store.h"

/* The files that an export writes: three to keep hidden, three for students, and NULL. */
extern const char *const EXPORT_FILES[];

/* Fails now if export_write plainly would. */
bool export_check_writable(const char *folder, GError **error);

bool export_write(const char *folder, const Exercise *exercise, const Suite *suite,
                  const GraderRecord *record, GError **error);
