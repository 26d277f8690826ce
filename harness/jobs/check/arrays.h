/* Dumps that are binary arrays. Each function fills in the dump's type, rows and columns. */
#pragma once

#include "harness/jobs/check/dump.h"
#include "harness/jobs/check/npy.h"

/* One .npy file with a row for each point. `columns` is as in DumpOptions. */
bool arrays_open_table(Dump *dump, Input *input, const char *columns, GError **error);

/* The inputs and the outputs, each a .npy file or raw little-endian values of the dump's type. */
bool arrays_open_pair(Dump *dump, Input *inputs, Input *outputs, GError **error);

/* A table with dump->breadth outputs for each input. `inputs` may be NULL. */
bool arrays_open_grid(Dump *dump, Input *inputs, Input *outputs, GError **error);

/* Inputs alone, of the dump's `input` type, from such a file. */
bool arrays_open_inputs(Dump *dump, Input *inputs, NpyHeader *header, GError **error);
