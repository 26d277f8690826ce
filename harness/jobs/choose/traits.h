/* Measures what a header says beside its errors. Each function takes the chosen code, opened, and
 * evidence that has its records. */
#pragma once

#include "harness/jobs/choose/evidence.h"

/* The same code under --use_fast_math; with no outputs if it is the user's, and has that already.
 */
Outputs outputs_under_fast_math(const Outputs *outputs);

/* `fast` is that, and need not be open. */
bool measure_fast_math(Evidence *evidence, const Outputs *outputs, Outputs *fast,
                       const Question *question, GError **error);

/* Sweeps `other` on samples, or if `whole` on every input as the record did. *same is whether it
 * gives the bits of `program`, whose record that is. */
SweepRecord *compare_bits(Program *program, const SweepRecord *record, Program *other, bool whole,
                          const Question *question, bool *same, GError **error);

/* Does nothing unless it is a pair. */
bool measure_circle(Evidence *evidence, const Outputs *outputs, const Question *question,
                    GError **error);
