/* The special-function unit: sin.approx, cos.approx and rcp.approx, bit for bit, and the divisions
 * that ptxas builds on the last. docs/cpu-backend.md tells where the model comes from. */
#pragma once

#include "floats.h"
#include "sfu_rcp_rows.h"
#include "sfu_sin_rows.h"

/* k * k / 2^19 for a 17-bit k, from a squarer that lacks every partial product below 2^19. Bit j
 * meets itself at weight 2^2j and each lower bit i at 2^(i+j+1), so bits below 10 add nothing. */
INLINE s64 sfu_square(u32 k) {
    u32 sum = 0;
#pragma GCC unroll 7
    for (int j = 10; j < 17; j++)
        sum += -(k >> j & 1) & ((1u << (2 * j - 19)) + ((k & ((1u << j) - 1)) >> (18 - j)));
    return sum;
}

/* Cuts a double to 24 significant bits. */
INLINE f64 sfu_truncate(f64 a) {
    return as_f64(bits_f64(a) & ~ones(29));
}

/* The sine of |a| radians and `quarters` of a turn, with `sign` applied. */
INLINE f32 sfu_sine(f32 a, u32 quarters, u32 sign) {
    const f64 turns = sfu_truncate(__builtin_fabs(a) * (f64)as_f32(0x3E22F983));
    if (UNLIKELY(!(turns < __builtin_inf())))
        return F32_NAN;
    const u32 phase = (turns < 0x1p24 ? (u32)(s64)(turns * 0x1p25) : 0) + (quarters << 23);
    const u32 rising = (phase ^ -(phase >> 23 & 1)) & (u32)ones(23);
    const int32_t *row = sfu_sin_rows[rising >> 17];
    const u32 k = rising & (u32)ones(17);
    const s64 sum = ((s64)row[0] << 12) + (s64)row[1] * k - row[2] * sfu_square(k);
    const f32 size = (f32)sfu_truncate((f64)sum * 0x1p-37);
    return as_f32(bits_f32(size) ^ (phase >> 24 ^ sign) << 31);
}

/* For a constant operand the unit never runs: ptxas puts the rounded true value in its place. */
INLINE f32 f32_sin_approx(f32 a, Mode mode) {
    if (mode & MODE_FOLDED)
        return (f32)__builtin_sin(f32_flush(a, mode));
    return sfu_sine(a, 0, bits_f32(a) >> 31);
}

INLINE f32 f32_cos_approx(f32 a, Mode mode) {
    return mode & MODE_FOLDED ? (f32)__builtin_cos(a) : sfu_sine(a, 1, 0);
}

/* The unit flushes subnormal operands and results whatever the instruction says. */
INLINE f32 f32_rcp_approx(f32 a, Mode mode) {
    const u32 bits = bits_f32(a);
    const u32 field = bits >> 23 & 0xff;
    if (mode & MODE_FOLDED || UNLIKELY(field == 0 || field >= 253))
        return f32_flush(1 / f32_flush(a, MODE_FTZ), MODE_FTZ);
    const int32_t *row = sfu_rcp_rows[bits >> 16 & 0x7f];
    const u32 k = bits & (u32)ones(16);
    const s64 sum = ((s64)row[0] << 13) + 2023 - (s64)row[1] * k + row[2] * sfu_square(2 * k);
    return (f32)(sum >> 15) * 0x1p-24f * as_f32((bits & 1u << 31) | (254 - field) << 23);
}

/* Both sides of a division are first scaled, to bring the divisor b within the unit's range. */
INLINE f32 f32_scale_small(f32 a, f32 b, Mode mode) {
    return !(mode & MODE_FTZ) && __builtin_fabsf(b) < F32_LEAST_NORMAL ? a * 0x1p24f : a;
}

INLINE f32 f32_scale_any(f32 a, f32 b, Mode mode) {
    return __builtin_fabsf(b) > 0x1p126f ? f32_mul(a, 0.25f, mode) : f32_scale_small(a, b, mode);
}
