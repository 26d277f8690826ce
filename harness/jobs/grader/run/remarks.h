/* Turns what the compilers print into remarks for a student. */
#pragma once

#include "harness/jobs/grader/run/build.h"

/* Sets the build's warnings; and its failure, unless `cause` is NULL. `files` are the submission's.
 */
void remarks_add(Build *build, GHashTable *files, const char *messages, const GError *cause);
