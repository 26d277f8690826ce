/* The code that takes whole steps off the angle. */
#pragma once

#include "harness/jobs/choose/compose/writer.h"

/* Leaves the rest in `r`, or as 2 `h` + `lo`; and, unless the steps are whole turns, the low bits
 * of their number in `steps`. */
void write_reduction(Writer *writer);

/* The condition that `steps` is odd. */
const char *write_odd_test(const Writer *writer);
