// The sine of x in radians, for every finite x. It takes off whole half turns in double, and then
// uses a polynomial of degree 15, in double. An |x| over 102944 takes a slower path, with a term
// more. Doubles are far slower on cards such as the T4 and GeForce: choose again on one of those.
//
// The sine's largest errors, over all 4,278,190,080 inputs: 2.981e-08 absolute (x = 106.13507),
// 0.5 ULP (x = 0.03279201), 5.96e-08 relative (x = 145057.28). Every result is correctly rounded.
// Every result lies within [-1, 1].
// Quarter turns are exact: it gives 0, 1 or -1 at each x that is a whole number of them (2 in the
// range).
// Where it gives the true 0, the sign is right.
// Compile without --use_fast_math, under which it breaks the budget at x = 1e-45.
// It gives the same bits in CUDA, C99 and C++. They were compared at all 4,278,190,080 inputs with
// gcc 13.3.0 as C, glibc 2.39, which was free to fuse, and at the 4,197,911 inputs that were tried
// with gcc 13.3.0 as C++, glibc 2.39, which was not. Do not give the host's compiler -ffast-math.
//
// To check it again, save it as rounded_sinf.h, and run:
//   sinescope sweep --expr 'rounded_sinf(x)' --include rounded_sinf.h --max-ulp 0.5
#pragma once

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__
#else
#define SINESCOPE_PORTABLE static inline
#endif

SINESCOPE_PORTABLE float rounded_sinf_near(float x) {
    // The half turns in one unit of x, as a sum of two parts.
    const double factor[2] = {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55};
    // x = k half turns + r. Adding `rounder` counts half turns in the low bits.
    const float rounder = 0x1.8p+23f;
    const float shifted = fmaf(x, 0x1.45f306p-2f, rounder);
    const double k = shifted - rounder;
    unsigned steps;
    memcpy(&steps, &shifted, sizeof steps);
    const double wide = (double)x;
    const double r = fma(wide, factor[1], fma(wide, factor[0], -k));
    const double z = r * r;
    double p = fma(z, -0x1.6242p-16, 0x1.e89b3p-12);
    p = fma(z, p, -0x1.e3061a74ec9f6p-8);
    p = fma(z, p, 0x1.50783230b1466p-4);
    p = fma(z, p, -0x1.32d2cce13642ep-1);
    p = fma(z, p, 0x1.466bc677503fp+1);
    p = fma(z, p, -0x1.4abbce625bd3fp+2);
    p = fma(z, p, 0x1.921fb54442d16p+1);
    float y = (float)(r * p);
    // Each half turn reverses the sign.
    unsigned y_bits;
    memcpy(&y_bits, &y, sizeof y_bits);
    y_bits += steps << 31;
    memcpy(&y, &y_bits, sizeof y);
    return y;
}

SINESCOPE_PORTABLE float rounded_sinf_far(float x) {
    // The half turns in one unit of x, as a sum of two parts.
    // Each sign and each 16 binades have a row, less the bits that add only whole turns.
    static const double factors[32][2] = {
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.f306dc9c882a5p-10, 0x1.fc2757d1f534dp-65},
        {0x1.b9391054a7f09p-27, 0x1.abe8fa9a6ee06p-80},
        {0x1.1054a7f09d5f4p-43, 0x1.f534ddc0db629p-97},
        {0x1.4fe13abe8fa9ap-60, 0x1.bb81b6c52b327p-114},
        {0x1.3abe8fa9a6eep-76, 0x1.b6c52b3278872p-130},
        {0x1.a3ea69bb81b6cp-90, 0x1.4acc9e21c820fp-144},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55},
        {0x1.f306dc9c882a5p-10, 0x1.fc2757d1f534dp-65},
        {0x1.b9391054a7f09p-27, 0x1.abe8fa9a6ee06p-80},
        {0x1.1054a7f09d5f4p-43, 0x1.f534ddc0db629p-97},
        {0x1.4fe13abe8fa9ap-60, 0x1.bb81b6c52b327p-114},
        {0x1.3abe8fa9a6eep-76, 0x1.b6c52b3278872p-130},
        {0x1.a3ea69bb81b6cp-90, 0x1.4acc9e21c820fp-144},
    };
    unsigned x_bits;
    memcpy(&x_bits, &x, sizeof x_bits);
    const double *factor = factors[x_bits >> 27];
    const double angle = (double)x;
    // x = k half turns + r. Adding `rounder` counts half turns in the low bits.
    const double rounder = 0x1.8p+52;
    const double shifted = fma(angle, factor[0], rounder);
    const double k = shifted - rounder;
    unsigned long long count;
    memcpy(&count, &shifted, sizeof count);
    unsigned steps = (unsigned)count;
    const double r = fma(angle, factor[1], fma(angle, factor[0], -k));
    const double z = r * r;
    double p = fma(z, 0x1.902a7p-21, -0x1.6f093p-16);
    p = fma(z, p, 0x1.e8f03af430fedp-12);
    p = fma(z, p, -0x1.e30741e9ec8b8p-8);
    p = fma(z, p, 0x1.5078346b1ee0fp-4);
    p = fma(z, p, -0x1.32d2cce5e70adp-1);
    p = fma(z, p, 0x1.466bc67759fd9p+1);
    p = fma(z, p, -0x1.4abbce625be37p+2);
    p = fma(z, p, 0x1.921fb54442d17p+1);
    float y = (float)(r * p);
    // Each half turn reverses the sign.
    unsigned y_bits;
    memcpy(&y_bits, &y, sizeof y_bits);
    y_bits += steps << 31;
    memcpy(&y, &y_bits, sizeof y);
    return y;
}

SINESCOPE_PORTABLE float rounded_sinf(float x) {
    float y = rounded_sinf_near(x);
    if (fabsf(x) > 0x1.921fb6p+16f)
        y = rounded_sinf_far(x);
    return y;
}
