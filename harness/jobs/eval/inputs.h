/* The inputs of `eval`, which were typed or lie in a file, and an array of their results. */
#pragma once

#include "harness/data/array.h"
#include "harness/sweep/memory.h"
#include "harness/sweep/points.h"

typedef struct {
    size_t count;
    GArray *listed; /* uint64_t; those that were typed, or text */
    Input *file;    /* or else this holds an array */
    Array array;
    uint64_t rounded; /* values of the array that the type does not hold, of those read so far */
} Inputs;

/* Takes an array of bit patterns. */
Inputs *inputs_new(GArray *listed);

/* Opens a file of any form that data/array.h writes. "-" is standard input. */
Inputs *inputs_open(const char *path, const Type *type, GError **error);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

/* May be called from several threads. */
bool inputs_read(Inputs *inputs, size_t first, size_t count, uint64_t *xs, GError **error);

/* Writes the results to `path` as data/array.h does, in the shape of the inputs. For several
 * methods, which are as in eval_run, a .npy file has a row for each input and a column for each
 * method. A checker tries about MEMORY_SAMPLES of the inputs, which `memory` counts. */
bool inputs_evaluate(Inputs *inputs, Program *program, const GPtrArray *methods, const char *path,
                     MemoryCheck *memory, GError **error);
