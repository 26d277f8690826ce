/* Whether the host's compilers give code the bits that the device does. */
#pragma once

#include "harness/jobs/choose/evidence.h"

/* Takes the code, opened, and evidence that has its records. Sets the evidence's `hosts`, or else
 * *differs to an interned reason. */
bool measure_host(Evidence *evidence, const Outputs *outputs, const Question *question,
                  const char **differs, GError **error);
