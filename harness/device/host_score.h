/* Program.score for programs that run on the host. */
#pragma once

#include "harness/device/device.h"

/* Scores the batch on all cores. It calls program->evaluate from several threads at once, for at
 * most STRETCH_POINTS inputs each time. Of several failures, it reports that of the first tile. */
bool host_score(Program *program, Batch *batch, GError **error);
