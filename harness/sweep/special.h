/* The inputs at which a sine has a prescribed result: zeros, infinities, quarter turns. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/range.h"

/* Evaluates them, and appends a Special for each. A user's code may loop or stray outside the range
 * that it was written for, so it is given only those in `range`, unless that is the whole type. */
bool special_evaluate(Program *program, Range range, GArray *specials, GError **error);
