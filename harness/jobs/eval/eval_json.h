/* A method's results at given points, and their JSON. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/memory_check.h"

typedef struct {
    const Method *method;
    uint64_t x, y;
    uint64_t angle; /* if the method has one */
} Evaluation;

/* An array of Evaluation: all the inputs, for each of the methods in turn. Those are the program's
 * own, or that at each of several values of its parameter. A checker tries them all, and `memory`
 * counts that. */
GArray *eval_run(Program *program, const GPtrArray *methods, const uint64_t *xs, size_t count,
                 MemoryCheck *memory, GError **error);

/* An input that is not finite has no error to measure: its result is a NaN, or it is wrong. */
Score eval_score(Target target, uint64_t x, uint64_t y);

/* What `eval --json` prints. */
json_t *eval_json(const Program *program, const GArray *evaluations);
