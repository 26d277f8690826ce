/* A card as a device. */
#pragma once

#include "harness/device/device.h"

/* Opens a card, as DeviceChoice numbers them; `arch` may be 0 for its own. The caller sets the
 * device's nvcc and checker. Fails with ERROR_UNSUPPORTED if there is no card that this nvcc's code
 * can run on; *present then tells whether there is any. */
Device *gpu_open(const Nvcc *nvcc, int arch, unsigned card, bool *present, GError **error);
