/* The files of a submission that are compiled: its sources, and its own files that they include. */
#pragma once

#include "harness/jobs/grader/run/submission.h"

/* Fills `files`, from name to text, and adds to `sources` the names of those that no other
 * includes. `given` is NULL, or the one source where that is read already. */
bool files_read(const Exercise *exercise, const Submission *submission, const Source *given,
                GHashTable *files, GPtrArray *sources, GError **error);
