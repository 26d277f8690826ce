/* Arrays as NumPy, PyTorch, Python and JSON print them: in square brackets, over any lines. */
#pragma once

#include "harness/jobs/check/cell.h"
#include "harness/jobs/check/dump.h"

/* If most numbers of the text are in such arrays, appends them to `table`, a row on each line. */
bool brackets_to_table(Slice text, GString *table, Dump *dump, GError **error);
