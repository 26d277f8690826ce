/* Dumps that are binary arrays: .npy files, or raw little-endian values. */
#pragma once

#include "harness/jobs/check/read/dump.h"

/* Makes outputs of the dump's files. */
bool arrays_read(Dump *dump, GError **error);
