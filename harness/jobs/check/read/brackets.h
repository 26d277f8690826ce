/* Arrays as NumPy, PyTorch, Python and JSON print them: in square brackets, over any lines. */
#pragma once

#include "harness/data/cell.h"
#include "harness/support/error.h"

/* If most numbers of the text are in such arrays, gives `table` the same lines without them, and
 * then a row for each point. Otherwise leaves it empty. `pick` is --columns, or NULL. */
bool brackets_to_table(Slice text, const char *pick, GString *table, GError **error);
