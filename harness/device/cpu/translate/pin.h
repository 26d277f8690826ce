/* Writes a prediction out as PTX that leaves ptxas no choice. */
#pragma once

#include "harness/device/cpu/translate/fuse.h"

/* Whether ptxas may change the step's rounding, as it may where the instruction names none. */
bool step_is_open(const Step *step);

/* The module's text, with each fusion as an fma.rn and all other arithmetic of the code as .rn. PTX
 * has no way to write FUSION_SCALED, so those products alone stay open. */
char *pinned_text(const PtxModule *module, const Code *code, const Constants *constants,
                  const Fusion *fusions);
