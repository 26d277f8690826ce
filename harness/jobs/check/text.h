/* Dumps that are text: a row on each line, or printed arrays. */
#pragma once

#include "harness/jobs/check/dump.h"
#include "harness/jobs/check/input.h"

/* Fills in the dump. `columns` is as in DumpOptions. Messages do not name the file. */
bool text_read(Dump *dump, Input *input, const char *columns, GError **error);
