/* The CPU backend: a method's PTX, translated to C, gives the bits that a GPU would. */
#pragma once

#include "harness/device/device.h"

/* `arch` may be 0 for sm_90. The caller sets the backend's nvcc. */
Device *cpu_open(int arch);
