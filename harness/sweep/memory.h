/* Runs a program's checker, so that a card does not hide a fault that the CPU would name. Each
 * function fails with that fault, and does nothing where `checker` is NULL. */
#pragma once

#include "harness/sweep/sweep.h"

/* How many inputs the CPU takes beside the card: a few hundredths of a second for a usual sine. */
enum { MEMORY_SAMPLES = 1 << 21 };

/* Tries these inputs, on all cores, and counts them in `check` unless that is NULL. */
bool memory_try_inputs(Program *checker, const uint64_t *xs, size_t count, MemoryCheck *check,
                       GError **error);

/* Tries the hard inputs of the request's range, its ends, and at most `most` samples, spread over
 * all its binades. A request for fewer gets its own samples. */
bool memory_try_range(Program *checker, const SweepRequest *request, uint64_t most,
                      MemoryCheck *check, GError **error);

/* Tries the inputs that a finished record singles out: its worst, and its first failures. */
bool memory_try_worst(Program *checker, const SweepRecord *record, GError **error);
