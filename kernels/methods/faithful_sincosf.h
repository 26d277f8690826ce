// The sine and the cosine of x in radians, for x from -105615 to 105615. Nothing is promised of
// any other x. It takes off whole quarter turns, and then uses polynomials of degree 7 and 8.
//
// The sine's largest errors, over all 2,409,402,114 inputs: 5.262e-08 absolute (x = 3335.5828),
// 0.8828 ULP (x = 3335.5828), 7.417e-08 relative (x = 3335.5828).
// The cosine's largest errors, over all 2,409,402,114 inputs: 5.25e-08 absolute (x = 2.3745208),
// 0.8808 ULP (x = 2.3745208), 7.37e-08 relative (x = 0.78423196).
// s^2 + c^2 lies within 1.2e-07 of 1 at the 4,194,306 inputs that were tried, and within 1.49e-07
// at any.
// Every result lies within [-1, 1].
// Quarter turns are exact: it gives 0, 1 or -1 at each x that is a whole number of them (2 in the
// range).
// A zero can have the wrong sign: at x = -0 the sine is 0, not -0.
// Compile without --use_fast_math, under which it breaks the budget at x = 1e-45.
// It gives the same bits in CUDA, C99 and C++. They were compared at all 2,409,402,114 inputs with
// gcc 13.3.0 as C, glibc 2.39, which was free to fuse, and at the 4,196,462 inputs that were tried
// with gcc 13.3.0 as C++, glibc 2.39, which was not. Do not give the host's compiler -ffast-math.
//
// To check it again, save it as faithful_sincosf.h, and run:
//   sinescope sweep --expr '({ float s, c; faithful_sincosf(x, &s, &c); s; })' --include faithful_sincosf.h --range -0x1.9c8fp+16:0x1.9c8fp+16 --max-ulp 0.95
//   sinescope sweep --expr '({ float s, c; faithful_sincosf(x, &s, &c); c; })' --include faithful_sincosf.h --fn cos --range -0x1.9c8fp+16:0x1.9c8fp+16 --max-ulp 0.95
#pragma once

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__
#else
#define SINESCOPE_PORTABLE static inline
#endif

SINESCOPE_PORTABLE void faithful_sincosf(float x, float *s, float *c) {
    // x = k quarter turns + r + lo. Adding `rounder` counts quarter turns in the low bits.
    const float rounder = 0x1.8p+23f;
    const float shifted = fmaf(x, 0x1.45f306p-1f, rounder);
    const float k = shifted - rounder;
    unsigned steps;
    memcpy(&steps, &shifted, sizeof steps);
    const float head = fmaf(k, -0x1.921fb6p+0f, x);
    // h is r / 2, which spares a doubling in z. head - 2 h is exact, so lo is what h has lost.
    const float h = fmaf(head, 0.5f, k * 0x1.777a5cp-26f);
    float lo = fmaf(k, 0x1.777a5cp-25f, fmaf(h, -2.0f, head));
    lo = fmaf(k, 0x1.ee59dap-50f, lo);
    const float z = fmaf(h, h, h * lo); // (r + lo)^2 / 4
    float p = fmaf(z, -0x1.991396p-6f, 0x1.1106b6p-2f);
    p = fmaf(z, p, -0x1.555544p+0f);
    float q = fmaf(z, 0x1.999c52p-8f, -0x1.6c0b0cp-4f);
    q = fmaf(z, q, 0x1.555548p-1f);
    q = fmaf(z, q, -2.0f);
    q = fmaf(z, q, 1.0f);
    float sine = fmaf(h, 2.0f, fmaf(z * h, p, lo));
    float cosine = q;
    // The top bit is 0. With it in the mask, nvcc tests the lowest in one instruction.
    float ys = steps & 0x80000001 ? cosine : sine;
    float yc = steps & 0x80000001 ? -sine : cosine;
    // Each half turn reverses the sign.
    steps <<= 30;
    float sign;
    memcpy(&sign, &steps, sizeof sign);
    sign = copysignf(1.0f, sign);
    ys *= sign;
    yc *= sign;
    *s = ys;
    *c = yc;
}
