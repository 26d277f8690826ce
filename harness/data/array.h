/* Files that hold one array of values. */
#pragma once

#include "harness/data/npy.h"

/* One array. A raw file holds values of `given`, which for .npy is as in npy_read_header. */
bool array_open(const Input *input, const Type *given, Array *array, GError **error);

/* A file is a NumPy array for a .npy name, bare little-endian values for .bin or .raw, and
 * otherwise a decimal on each line. */
typedef enum { FORM_TEXT, FORM_NPY, FORM_RAW } Form;
Form array_form(const char *name);

/* Floats as packed.h has them. */
typedef struct {
    const Type *type;
    const void *values;
    size_t count;
    const char *shape; /* as Python writes it; NULL for one axis */
    bool fortran;
} Packed;

/* NumPy lacks bfloat16, so that is widened to float32. */
bool array_write(const char *path, const Packed *array, GError **error);
