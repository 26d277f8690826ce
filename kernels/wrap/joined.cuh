// For kernels that run any method. They are compiled once for each type, with fixed flags, and
// joined to the method's PTX before ptxas. WIDTH and PRECISION give the type.
#pragma once

#include "reference/bits.h"

extern "C" __device__ void sinescope_setup();

// harness/device/gpu/gpu.h launches with the same number.
constexpr int BLOCK = 256;

#define FORMAT (Format{WIDTH, PRECISION})

// harness/device/gpu/join.c puts the method in place of this marked move.
// The masks tell the compiler that a narrow type needs only 32-bit registers.
static __device__ __forceinline__ uint64_t method(uint64_t x) {
    uint64_t y;
    asm volatile("mov.b64 %0, %1; // sinescope_call" : "=l"(y) : "l"(x & format_ones(FORMAT)));
    return y & format_ones(FORMAT);
}
