/* Joins a method's PTX to that of the kernels which run it. */
#pragma once

#include "harness/support/error.h"

/* One module, with the method's body in place of each move that is marked "sinescope_call" in the
 * kernels. Neither ptxas nor its linker inlines a function of another file, and a call would cost
 * as much as the quickest methods do. */
char *join_ptx(const char *method, const char *kernels, GError **error);
