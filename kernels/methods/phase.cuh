// The angle position * frequency, for a rotary embedding or an oscillator, without drift.
//
//     const unsigned long long step = phase_step(pow(500000.0, -2.0 * k / 128)); // once for each k
//     __sincosf(phase_angle(position, step), &sine, &cosine);
//
// The phase is kept in turns, as a 64-bit fraction, so whole turns drop out as the product wraps.
// docs/angles.md has the measured error.
#pragma once

#include <math.h>

// The turns for each position, times 2^64. The frequency is in radians, and not negative. Work it
// out in double: a float's rounding, times 2^20 positions, is 0.03 radians.
__host__ __device__ inline unsigned long long phase_step(double frequency) {
    const double turns = frequency / 6.283185307179586;
    return (unsigned long long)((turns - floor(turns)) * 18446744073709551616.0);
}

// In [-pi, pi], where __sinf and __cosf are at their best.
__device__ inline float phase_angle(unsigned position, unsigned long long step) {
    const int phase = (int)(position * step >> 32);
    return (float)phase * 1.46291808e-9f; // 2 pi / 2^32
}
