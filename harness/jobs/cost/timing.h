/* Times methods on the GPU. */
#pragma once

#include "harness/device/device.h"
#include "harness/results/cost_record.h"

/* Whether this backend can time methods. If not, the error says what to do. */
bool cost_possible(const Device *device, GError **error);

/* Compiles their timing kernels on all cores. Failures are left for the timing to report. */
void cost_prepare_all(const Device *device, const GPtrArray *methods);

/* Times every bound and pattern. */
CostRecord *cost_measure(const Device *device, const Method *method, GError **error);

/* Times the register loop on one pattern. */
bool cost_rate(const Device *device, const Method *method, Pattern pattern, Rate *rate,
               GError **error);
