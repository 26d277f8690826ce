/* From PTX to steps. */
#pragma once

#include "harness/compile/steps/objects.h"

/* Appends the steps of `root` and of all that it calls to a new `code`, and the variables that they
 * name to `objects`. What has no exact model fails with ERROR_UNSUPPORTED; malformed PTX, with
 * ERROR_INPUT. */
bool lower(const PtxModule *module, const PtxFunction *root, GArray *objects, Code *code,
           GError **error);
