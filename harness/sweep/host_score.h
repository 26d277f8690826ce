/* What Program.score does, for programs without it and for MPFR. */
#pragma once

#include "harness/device/program.h"

/* Scores the batch on all cores; with `mpfr`, every point by MPFR. Of several failures it reports
 * that of the first tile, which is also the last that the program meets. */
bool host_score(Program *program, bool mpfr, Batch *batch, GError **error);
