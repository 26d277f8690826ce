/* The inputs at which a sine has a prescribed result: zeros, infinities, quarter turns. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/sweep_record.h"

/* Evaluates them, and adds a Special for each to the record. A user's code may hang or read out of
 * bounds outside the range that it was written for, so it is given only those in its range, unless
 * that is the whole type. A fault at one that is not finite becomes the record's, and may leave a
 * GPU unusable. */
bool special_evaluate(Program *program, SweepRecord *record, GError **error);
