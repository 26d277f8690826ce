/* Writes a prediction out as PTX that leaves ptxas no choice. */
#pragma once

#include "harness/compile/steps/fuse.h"

/* Whether ptxas may change the step's rounding, as it may where the instruction names none. */
bool step_is_open(const Step *step);

/* The arithmetic that gets .rn. It takes an open product and an open sum to fuse, so either will
 * do, but for the products within approximations, which take no .rn. */
typedef enum { PIN_PRODUCTS = 1, PIN_SUMS = 2, PIN_BOTH = 3 } Pins;

/* The module's text, with each fusion as an fma.rn, and the code's other arithmetic pinned. PTX has
 * no way to write FUSION_SCALED, so that stays as it is. */
char *pinned_text(const PtxModule *module, const Code *code, const Constants *constants,
                  const Fusion *fusions, Pins pins);
