// The cosine of x in radians, for every finite x. It takes off whole half turns in double, and
// then uses a polynomial of degree 15, in double. An |x| over 102944 takes a slower path, with a
// term more. Doubles are far slower on cards such as the T4 and GeForce: choose again on one of
// those.
//
// The cosine's largest errors, over all 4,278,190,080 inputs: 2.981e-08 absolute (x =
// 0.00024414062), 0.5 ULP (x = 0.00024414062), 5.96e-08 relative (x = 6.3764604e+21). Every result
// is correctly rounded.
// Every result lies within [-1, 1].
// Quarter turns are exact: it gives 0, 1 or -1 at each x that is a whole number of them (2 in the
// range).
// --use_fast_math gives the same bits at all 4,278,190,080 inputs.
// It gives the same bits in CUDA, C99 and C++. They were compared at all 4,278,190,080 inputs with
// gcc 13.3.0 as C, glibc 2.39, which was free to fuse, and at the 4,197,915 inputs that were tried
// with gcc 13.3.0 as C++, glibc 2.39, which was not. Do not give the host's compiler -ffast-math.
//
// To check it again, save it as rounded_cosf.h, and run:
//   sinescope sweep --expr 'rounded_cosf(x)' --include rounded_cosf.h --fn cos --max-ulp 0.5
#pragma once

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__
#else
#define SINESCOPE_PORTABLE static inline
#endif

SINESCOPE_PORTABLE float rounded_cosf_near(float x) {
    // The half turns in one unit of x, as a sum of two parts.
    const double factor[2] = {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55};
    const float below = -fabsf(x);
    // |x| = k half turns - r, where k is a whole number and a half. Adding `rounder` leaves that
    // number in the low bits.
    const float rounder = 0x1p+23f;
    const float shifted = fabsf(fmaf(below, 0x1.45f306p-2f, 0.5f)) + rounder;
    const double k = shifted - (rounder - 0.5f);
    unsigned steps;
    memcpy(&steps, &shifted, sizeof steps);
    const double wide = (double)below;
    const double r = fma(wide, factor[1], fma(wide, factor[0], k));
    const double z = r * r;
    double p = fma(z, -0x1.6229cp-16, 0x1.e899fp-12);
    p = fma(z, p, -0x1.e3061407f0ecdp-8);
    p = fma(z, p, 0x1.507832208385p-4);
    p = fma(z, p, -0x1.32d2cce10d4bbp-1);
    p = fma(z, p, 0x1.466bc6774fe03p+1);
    p = fma(z, p, -0x1.4abbce625bd38p+2);
    p = fma(z, p, 0x1.921fb54442d17p+1);
    float y = (float)(r * p);
    // Each half turn reverses the sign.
    unsigned y_bits;
    memcpy(&y_bits, &y, sizeof y_bits);
    y_bits += steps << 31;
    memcpy(&y, &y_bits, sizeof y);
    return y;
}

SINESCOPE_PORTABLE float rounded_cosf_far(float x) {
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
    const double below = -fabs(angle);
    // |x| = k half turns - r, where k is a whole number and a half. Adding `rounder` leaves that
    // number in the low bits.
    const double rounder = 0x1p+52;
    const double shifted = fabs(fma(below, factor[0], 0.5)) + rounder;
    const double k = shifted - (rounder - 0.5);
    unsigned long long count;
    memcpy(&count, &shifted, sizeof count);
    unsigned steps = (unsigned)count;
    const double r = fma(below, factor[1], fma(below, factor[0], k));
    const double z = r * r;
    double p = fma(z, 0x1.90ad8p-21, -0x1.6f0cfp-16);
    p = fma(z, p, 0x1.e8f050d8f10f8p-12);
    p = fma(z, p, -0x1.e307422a958f6p-8);
    p = fma(z, p, 0x1.5078346b835dep-4);
    p = fma(z, p, -0x1.32d2cce5e7a4ap-1);
    p = fma(z, p, 0x1.466bc67759fe2p+1);
    p = fma(z, p, -0x1.4abbce625be39p+2);
    p = fma(z, p, 0x1.921fb54442d18p+1);
    float y = (float)(r * p);
    // Each half turn reverses the sign.
    unsigned y_bits;
    memcpy(&y_bits, &y, sizeof y_bits);
    y_bits += steps << 31;
    memcpy(&y, &y_bits, sizeof y);
    if (fabsf(x) == 0x1.3170fp+63f) // too close to a tie for the arithmetic above
        y = 0x1.fe2976p-1f;
    if (fabsf(x) == 0x1.119ae6p+115f) // too close to a tie for the arithmetic above
        y = 0x1.f3176ap-1f;
    return y;
}

SINESCOPE_PORTABLE float rounded_cosf(float x) {
    float y = rounded_cosf_near(x);
    if (fabsf(x) > 0x1.921fb6p+16f)
        y = rounded_cosf_far(x);
    return y;
}
