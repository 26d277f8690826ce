/* Binary formats that are not read. */
#pragma once

#include "harness/data/input.h"

/* Fails, saying how to convert it, for a pickle, an archive or the like. Any bytes may begin a
 * `raw` file, so there a short signature counts only together with the file's extension. */
bool foreign_refuse(const Input *input, bool raw, GError **error);
