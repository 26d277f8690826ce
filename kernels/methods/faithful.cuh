// A sine and a cosine with no branch or table, for |x| <= 105615. That is as far as sinf keeps off
// its slow path. Error there: at most 0.89 ULP, so each result is one of the two floats around the
// exact value. The sine of -0 is +0. Past 2^22 quarter turns the result means nothing, and may be
// infinite or a NaN. It is what `sinescope choose --range -105615:105615 --max-ulp 0.95 --family
// polynomials` writes.
#pragma once

// sin(x + AHEAD * pi / 2).
template <int AHEAD> __device__ __forceinline__ float faithful_quadrant(float x) {
    // x = k pi / 2 + 2 h + lo. Adding `rounder` leaves k + AHEAD in the low bits. pi / 2 comes in
    // three parts: the first cancels exactly, and head - 2 h is exact, so lo is what h has lost.
    const float rounder = 0x1.8p+23f + AHEAD;
    const float shifted = fmaf(x, 0x1.45f306p-1f, rounder);
    const float k = shifted - rounder;
    const float head = fmaf(k, -0x1.921fb6p+0f, x);
    const float h = fmaf(head, 0.5f, k * 0x1.777a5cp-26f);
    const float lo = fmaf(k, 0x1.ee59dap-50f, fmaf(k, 0x1.777a5cp-25f, fmaf(h, -2.0f, head)));

    // z is (2 h + lo)^2 / 4, and that is all that the cosine needs of lo.
    const float z = fmaf(h, h, h * lo);
    float p = fmaf(z, -0x1.991396p-6f, 0x1.1106b6p-2f);
    p = fmaf(z, p, -0x1.555544p+0f);
    const float sine = fmaf(h, 2.0f, fmaf(z * h, p, lo));
    float q = fmaf(z, 0x1.999c52p-8f, -0x1.6c0b0cp-4f);
    q = fmaf(z, q, 0x1.555548p-1f);
    q = fmaf(z, q, -2.0f);
    const float cosine = fmaf(z, q, 1.0f);

    // The top bit is 0. With it in the mask, nvcc tests the lowest in one instruction. Each half
    // turn reverses the sign.
    const unsigned steps = __float_as_uint(shifted);
    const float y = steps & 0x80000001 ? cosine : sine;
    return __uint_as_float(__float_as_uint(y) ^ (steps << 30 & 0x80000000));
}

__device__ __forceinline__ float faithful_sinf(float x) {
    return faithful_quadrant<0>(x);
}

__device__ __forceinline__ float faithful_cosf(float x) {
    return faithful_quadrant<1>(x);
}
