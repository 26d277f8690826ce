/* Rules candidates out on samples. */
#pragma once

#include "harness/jobs/choose/trial.h"

/* So many recipes are compiled as one. */
enum { SCREENED_TOGETHER = 8 };

/* Leaves each of them promising, failed, or mended and so untried. */
bool candidates_screen(GPtrArray *candidates, const Trial *trial, GError **error);
