/* The quadratic that every function of the special-function unit evaluates.
 *
 * A function's operand is reduced to a position. Its low 17 bits are k, and the bits above them
 * pick a row (c0, c1, c2) of the function's table. The unit then forms
 *
 *     Q = c0 * 2^shift + bias + c1 * k + c2 * square(k)
 *
 * which has up to 41 bits. All of it is done here in 32-bit pieces, so that it fills vectors. */
#pragma once

#include "base.h"

enum { SFU_STEP_BITS = 17, SFU_ROW_LIMIT = 128, SFU_LOW_BITS = 12, SFU_C2_BITS = 13 };

/* c1 and c2 share a word, since a vector's lanes fetch each word one by one. */
#define SFU_ROW(c0, c1, c2)                                                                        \
    { c0, (c1) * (1 << SFU_C2_BITS) + (c2) + (1 << (SFU_C2_BITS - 1)) }

typedef struct {
    s32 shift, bias; /* shift is at least SFU_LOW_BITS */
    struct {
        s32 c0, slopes;
    } rows[SFU_ROW_LIMIT];
} SfuTable;

/* Q = high * 2^SFU_LOW_BITS + low. */
typedef struct {
    s32 high, low;
} SfuSum;

INLINE u32 low_bits(u32 a, int count) {
    return a & ((1u << count) - 1);
}

/* k * k / 2^19, from a squarer that lacks every partial product below 2^19. Bit j meets each lower
 * bit i at weight 2^(i+j+1), so the top 7 bits are squared in full, and the low 10 only meet them.
 */
INLINE s32 sfu_square(u32 k) {
    const u32 top = k >> 10;
    u32 sum = 2 * top * top;
#pragma GCC unroll 7
    for (int j = 10; j < SFU_STEP_BITS; j++)
        sum += (u32)((s32)(k << (31 - j)) >> 31) & low_bits(k, 10) >> (18 - j);
    return (s32)sum;
}

/* Bits of the position above the table's 24 are ignored. */
INLINE SfuSum sfu_quadratic(const SfuTable *table, u32 position) {
    const s32 row = (s32)(position >> SFU_STEP_BITS) & (SFU_ROW_LIMIT - 1);
    const u32 k = low_bits(position, SFU_STEP_BITS);
    const s32 slopes = table->rows[row].slopes;
    const s32 c1 = slopes >> SFU_C2_BITS;
    const s32 c2 = (s32)low_bits((u32)slopes, SFU_C2_BITS) - (1 << (SFU_C2_BITS - 1));
    const s32 small = table->bias + c1 * (s32)low_bits(k, SFU_LOW_BITS) + c2 * sfu_square(k);
    const s32 large =
        (table->rows[row].c0 << (table->shift - SFU_LOW_BITS)) + c1 * (s32)(k >> SFU_LOW_BITS);
    return (SfuSum){large + (small >> SFU_LOW_BITS), (s32)low_bits((u32)small, SFU_LOW_BITS)};
}

/* floor(Q / 2^dropped), for at least SFU_LOW_BITS. */
INLINE s32 sfu_floor(const SfuTable *table, u32 position, int dropped) {
    return sfu_quadratic(table, position).high >> (dropped - SFU_LOW_BITS);
}
