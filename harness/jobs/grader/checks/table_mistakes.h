/* Guesses how a student came by a wrong table. */
#pragma once

#include "harness/jobs/grader/exercise/values.h"

/* A sentence of advice if the entries are just what a known mistake gives, or else NULL. */
const char *table_mistake(const Exercise *exercise, const double *entries);
