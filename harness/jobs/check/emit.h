/* Test inputs for another program, and the files that hold arrays of values. */
#pragma once

#include "harness/results/range.h"

/* The inputs that a sweep with these samples would take, and the worst ones on record: distinct
 * uint64_t patterns in ascending order of value. */
GArray *emit_inputs(Target target, Range range, uint64_t samples, uint64_t seed, GError **error);

/* A file is a NumPy array for a .npy name, bare little-endian values for .bin or .raw, and
 * otherwise a decimal on each line. */
typedef enum { FORM_TEXT, FORM_NPY, FORM_RAW } Form;
Form emit_form(const char *name);

/* Floats as packed.h has them. */
typedef struct {
    const Type *type;
    const void *values;
    size_t count;
    const char *shape; /* as Python writes it; NULL for one axis */
    bool fortran;
} Packed;

/* NumPy lacks bfloat16, so that is widened to float32. */
bool emit_write(const char *path, const Packed *array, GError **error);
