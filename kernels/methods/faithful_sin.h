// The sine of x in radians, for x from -1048576 to 1048576. Nothing is promised of any other x. It
// takes off whole quarter turns, and then uses polynomials of degree 13 and 14.
//
// The sine's errors are proved to be at most: 9.901e-17 absolute, 0.8918 ULP, 1.401e-16 relative.
// The largest that were seen: 9.722e-17 absolute (x = -40970.295201393), 0.8757 ULP (x =
// -40970.295201393), 1.375e-16 relative (x = -40970.295201393).
// Every result lies within [-1, 1].
// Quarter turns are exact: it gives 0, 1 or -1 at each x that is a whole number of them (2 in the
// range).
// A zero can have the wrong sign: at x = -0 the sine is 0, not -0.
// --use_fast_math gives the same bits at the 4,200,245 inputs that were tried.
// It gives the same bits in CUDA, C99 and C++. They were compared at the 4,200,245 inputs that
// were tried with gcc 13.3.0 as C, glibc 2.39, which was free to fuse, and at the 4,200,245 inputs
// that were tried with gcc 13.3.0 as C++, glibc 2.39, which was not. Do not give the host's
// compiler -ffast-math.
// The proof assumes this. A GPU runs the PTX of nvcc 13.0.88 for sm_90 as the CPU backend does,
// with the products fused that ptxas fuses.
//
// To check it again, save it as faithful_sin.h, and run:
//   sinescope prove --expr 'faithful_sin(x)' --include faithful_sin.h --type f64 --range -0x1p+20:0x1p+20 --max-ulp 0.95
#pragma once

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__
#else
#define SINESCOPE_PORTABLE static inline
#endif

SINESCOPE_PORTABLE double faithful_sin(double x) {
    // x = k quarter turns + r + lo. Adding `rounder` counts quarter turns in the low bits.
    const double rounder = 0x1.800004p+52;
    const double shifted = fma(x, 0x1.45f306dc9c883p-1, rounder);
    const double k = shifted - rounder;
    unsigned long long count;
    memcpy(&count, &shifted, sizeof count);
    unsigned steps = (unsigned)count;
    const double head = fma(k, -0x1.921fb54442d18p+0, x);
    // h is r / 2, which spares a doubling in z. head - 2 h is exact, so lo is what h has lost.
    const double h = fma(head, 0.5, k * -0x1.1a62633145c07p-55);
    double lo = fma(k, -0x1.1a62633145c07p-54, fma(h, -2.0, head));
    lo = fma(k, 0x1.f1976b7ed8fbcp-110, lo);
    const double z = fma(h, h, h * lo); // (r + lo)^2 / 4
    double p = fma(z, 0x1.5d8cep-20, -0x1.ae5e5p-15);
    p = fma(z, p, 0x1.71de3559b2bdbp-10);
    p = fma(z, p, -0x1.a01a019becc7dp-6);
    p = fma(z, p, 0x1.111111110f73fp-2);
    p = fma(z, p, -0x1.5555555555548p+0);
    double q = fma(z, -0x1.8fa12p-23, 0x1.1ee9dp-17);
    q = fma(z, q, -0x1.27e4f7dd6cbcp-12);
    q = fma(z, q, 0x1.a01a019c6ddddp-8);
    q = fma(z, q, -0x1.6c16c16c14e6ep-4);
    q = fma(z, q, 0x1.555555555554ap-1);
    q = fma(z, q, -2.0);
    q = fma(z, q, 1.0);
    double sine = fma(h, 2.0, fma(z * h, p, lo));
    double cosine = q;
    // The top bit is 0. With it in the mask, nvcc tests the lowest in one instruction.
    double y = steps & 0x80000001 ? cosine : sine;
    // Each half turn reverses the sign.
    unsigned long long y_bits;
    memcpy(&y_bits, &y, sizeof y_bits);
    y_bits ^= (unsigned long long)(steps << 30 & 0x80000000) << 32;
    memcpy(&y, &y_bits, sizeof y);
    return y;
}
