/* The header of NumPy's .npy format, versions 1 to 3. */
#pragma once

#include "harness/data/column.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct {
    Column column; /* all its values, as they are stored */
    bool patterns, fortran;
    char shape[128]; /* as Python writes it, for messages */
    int axes;        /* those longer than 1 */
    uint64_t lead;   /* the length of the first of them; 1 if there is none */
    uint64_t count;  /* of values; their bytes can be counted in 63 bits */
} Array;

/* Unsigned integers and opaque items, which is how NumPy holds bfloat16, are taken as bit patterns
 * if `given`, which may be NULL, has their width. */
bool npy_read_header(const Input *input, const Type *given, Array *header, GError **error);

/* Appends the header for little-endian floats of any type but bfloat16. */
void npy_append_header(GString *file, const Type *type, const char *shape, bool fortran);
