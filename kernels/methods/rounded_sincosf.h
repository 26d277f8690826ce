// The sine and the cosine of x in radians, for every finite x. It takes off whole quarter turns in
// double, and then uses polynomials of degree 13 and 12, in double. An |x| over 102944 takes a
// slower path, with a term more. Doubles are far slower on cards such as the T4 and GeForce:
// choose again on one of those.
//
// The sine's largest errors, over all 4,278,190,080 inputs: 2.981e-08 absolute (x = 106.13507),
// 0.5 ULP (x = 0.03279201), 5.96e-08 relative (x = 145057.28). Every result is correctly rounded.
// The cosine's largest errors, over all 4,278,190,080 inputs: 2.981e-08 absolute (x =
// 0.00024414062), 0.5 ULP (x = 0.00024414062), 5.96e-08 relative (x = 6.3764604e+21). Every result
// is correctly rounded.
// s^2 + c^2 lies within 8.42e-08 of 1 at the 4,194,306 inputs that were tried, and within 8.43e-08
// at any.
// Every result lies within [-1, 1].
// Quarter turns are exact: it gives 0, 1 or -1 at each x that is a whole number of them (2 in the
// range).
// Where it gives the true 0, the sign is right.
// Compile without --use_fast_math, under which it breaks the budget at x = 1e-45.
// It gives the same bits in CUDA, C99 and C++. They were compared at all 4,278,190,080 inputs with
// gcc 13.3.0 as C, glibc 2.39, which was free to fuse, and at the 4,197,911 inputs that were tried
// with gcc 13.3.0 as C++, glibc 2.39, which was not. Do not give the host's compiler -ffast-math.
//
// To check it again, save it as rounded_sincosf.h, and run:
//   sinescope sweep --expr '({ float s, c; rounded_sincosf(x, &s, &c); s; })' --include rounded_sincosf.h --max-ulp 0.5
//   sinescope sweep --expr '({ float s, c; rounded_sincosf(x, &s, &c); c; })' --include rounded_sincosf.h --fn cos --max-ulp 0.5
#pragma once

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__
#else
#define SINESCOPE_PORTABLE static inline
#endif

SINESCOPE_PORTABLE void rounded_sincosf_near(float x, float *s, float *c) {
    // The half turns in one unit of x, as a sum of two parts.
    const double factor[2] = {0x1.45f306dc9c882p-2, 0x1.4a7f09d5f47d4p-55};
    // x = k half turns + r. Adding `rounder` counts quarter turns in the low bits.
    const float rounder = 0x1.8p+22f;
    const float shifted = fmaf(x, 0x1.45f306p-2f, rounder);
    const double k = shifted - rounder;
    unsigned steps;
    memcpy(&steps, &shifted, sizeof steps);
    const double wide = (double)x;
    const double r = fma(wide, factor[1], fma(wide, factor[0], -k));
    const double z = r * r;
    double p = fma(z, 0x1.e3552p-12, -0x1.e2fe7p-8);
    p = fma(z, p, 0x1.50782d58eabf7p-4);
    p = fma(z, p, -0x1.32d2ccdfe4c2ap-1);
    p = fma(z, p, 0x1.466bc67754fdbp+1);
    p = fma(z, p, -0x1.4abbce625be09p+2);
    p = fma(z, p, 0x1.921fb54442d18p+1);
    double q = fma(z, 0x1.f3c26p-10, -0x1.a6c98p-6);
    q = fma(z, q, 0x1.e1f4fae9d56a6p-3);
    q = fma(z, q, -0x1.55d3c7dbac322p+0);
    q = fma(z, q, 0x1.03c1f081b06a1p+2);
    q = fma(z, q, -0x1.3bd3cc9be4595p+2);
    q = fma(z, q, 1.0);
    float sine = (float)(r * p);
    float cosine = (float)q;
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

SINESCOPE_PORTABLE void rounded_sincosf_far(float x, float *s, float *c) {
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
    // x = k half turns + r. Adding `rounder` counts quarter turns in the low bits.
    const double rounder = 0x1.8p+51;
    const double shifted = fma(angle, factor[0], rounder);
    const double k = shifted - rounder;
    unsigned long long count;
    memcpy(&count, &shifted, sizeof count);
    unsigned steps = (unsigned)count;
    const double r = fma(angle, factor[1], fma(angle, factor[0], -k));
    const double z = r * r;
    double p = fma(z, 0x1.2274fp-17, 0x1.e1521p-12);
    p = fma(z, p, -0x1.e2fba43b35719p-8);
    p = fma(z, p, 0x1.50782b6e2a9b9p-4);
    p = fma(z, p, -0x1.32d2ccde8f0acp-1);
    p = fma(z, p, 0x1.466bc67754215p+1);
    p = fma(z, p, -0x1.4abbce625be03p+2);
    p = fma(z, p, 0x1.921fb54442d18p+1);
    double q = fma(z, -0x1.b1773p-14, 0x1.f9c8dp-10);
    q = fma(z, q, -0x1.a6d1e76870df4p-6);
    q = fma(z, q, 0x1.e1f5067bda442p-3);
    q = fma(z, q, -0x1.55d3c7e3c34dcp+0);
    q = fma(z, q, 0x1.03c1f081b5a68p+2);
    q = fma(z, q, -0x1.3bd3cc9be45dep+2);
    q = fma(z, q, 1.0);
    float sine = (float)(r * p);
    float cosine = (float)q;
    float ys = steps & 1 ? cosine : sine;
    float yc = steps & 1 ? -sine : cosine;
    // Each half turn reverses the sign.
    steps <<= 30;
    float sign;
    memcpy(&sign, &steps, sizeof sign);
    sign = copysignf(1.0f, sign);
    ys *= sign;
    yc *= sign;
    if (fabsf(x) == 0x1.3170fp+63f) // too close to a tie for the arithmetic above
        yc = 0x1.fe2976p-1f;
    if (fabsf(x) == 0x1.2b9622p+67f) // too close to a tie for the arithmetic above
        yc = 0x1.f0285ep-1f;
    *s = ys;
    *c = yc;
}

SINESCOPE_PORTABLE void rounded_sincosf(float x, float *s, float *c) {
    rounded_sincosf_near(x, s, c);
    if (fabsf(x) > 0x1.921fb6p+16f)
        rounded_sincosf_far(x, s, c);
}
