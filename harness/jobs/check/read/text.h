/* Dumps that are text: a row on each line, or printed arrays. */
#pragma once

#include "harness/jobs/check/read/dump.h"

/* Adds the text's outputs to the dump. Messages do not name the file. */
bool text_read(Dump *dump, Input *input, GError **error);
