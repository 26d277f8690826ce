// For kernels that run any method. They are joined to the method's PTX before ptxas.
#pragma once

#include "kernels/wrap/format.cuh"

extern "C" __device__ void sinescope_setup();

// harness/compile/join.c puts the method in place of this instruction, which it knows by its
// constant. The masks tell the compiler that a narrow type needs only 32-bit registers.
static __device__ __forceinline__ uint64_t method(uint64_t x) {
    uint64_t y;
    asm volatile("xor.b64 %0, %1, 0x5175ca11;" : "=l"(y) : "l"(x & format_ones(INPUT)));
    return y & format_ones(FORMAT);
}
