/* The CPU as a device: PTX, translated to C, gives the bits that a GPU would.
 *
 * The PTX need not be trusted. It can reach no memory but its own variables and the launch's
 * arrays, and it always ends. A launch runs its blocks in order on the calling thread, and in each
 * the warps in order from barrier to barrier. A block finds its shared memory filled with 0xff,
 * which as a float is NaN. What a kernel writes to a variable lasts until its launch ends, unless
 * it was lent. printf prints nothing. docs/cpu-backend.md lists the limits. */
#pragma once

#include "harness/device/device.h"

enum { CPU_DYNAMIC_SHARED_LIMIT = 48 << 10 };

/* `arch` may be 0 for sm_90. The caller sets the device's nvcc. */
Device *cpu_open(int arch);
