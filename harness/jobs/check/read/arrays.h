/* Dumps that are binary arrays: .npy files, or raw little-endian values. */
#pragma once

#include "harness/jobs/check/read/dump.h"
#include "harness/jobs/check/read/npy.h"

/* Makes outputs of the dump's files. */
bool arrays_read(Dump *dump, GError **error);

/* One array. A raw file holds values of `given`, which for .npy is as in npy_read_header. */
bool array_open(const Input *input, const Type *given, Array *array, GError **error);
