/* A program's results at single inputs, scored with MPFR. */
#pragma once

#include "harness/device/program.h"
#include "harness/support/json.h"
#include "reference/exact.h"

/* An input that is not finite has no error to measure: its result is a NaN, or it is wrong. */
Score eval_score(Target target, uint64_t x, uint64_t y);

/* What `eval --json` prints. */
json_t *eval_json(const Program *program, const uint64_t *xs, const uint64_t *ys, size_t count);
