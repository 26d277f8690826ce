/* float16 and bfloat16 instructions, single or in pairs. Values come and go as bits, and the
 * arithmetic is done in doubles, rounded to odd. */
#pragma once

#include "floats.h"

enum { HALF_SIGN = 0x8000, HALF_NAN = 0x7fff };

INLINE int half_fraction_bits(Mode mode) {
    return mode & MODE_BFLOAT ? 7 : 10;
}

INLINE int half_least_exponent(Mode mode) {
    return mode & MODE_BFLOAT ? -126 : -14;
}

INLINE u32 half_infinity(Mode mode) {
    return mode & MODE_BFLOAT ? 0x7f80 : 0x7c00;
}

INLINE f64 power_of_two(int exponent) {
    return as_f64((u64)(exponent + 1023) << 52);
}

/* Of the low half of `a`. */
static inline f64 half_widen(u32 a, Mode mode) {
    const int fraction_bits = half_fraction_bits(mode);
    const u32 size = a & (HALF_SIGN - 1);
    const int field = (int)(size >> fraction_bits);
    const int steps = field ? field - 1 : 0;
    f64 value = (f64)(size - ((u32)steps << fraction_bits)) *
                power_of_two(steps + half_least_exponent(mode) - fraction_bits);
    if (size >= half_infinity(mode))
        value = size == half_infinity(mode) ? __builtin_inf() : __builtin_nan("");
    if (mode & MODE_FTZ && !field)
        value = 0;
    return a & HALF_SIGN ? -value : value;
}

static inline u32 half_from_real(f64 a, Mode mode) {
    a = clamp(mode & MODE_INTEGRAL ? round_whole(a, mode) : a, mode);
    if (a != a)
        return HALF_NAN;
    const u32 sign = bits_f64(a) >> 63 ? HALF_SIGN : 0;
    if (__builtin_isinf(a))
        return sign | half_infinity(mode);
    const int fraction_bits = half_fraction_bits(mode);
    const int least = half_least_exponent(mode);
    int exponent = (int)(bits_f64(a) >> 52 & 0x7ff) - 1023;
    /* As for float32, .ftz looks at the result rounded to full precision. */
    const int lowest = mode & MODE_FTZ ? least - 1 : least;
    exponent = exponent < lowest ? lowest : exponent;
    const f64 units = round_whole(a * power_of_two(fraction_bits - exponent), mode);
    const int size = (exponent - least) * (1 << fraction_bits) + (int)__builtin_fabs(units);
    if (mode & MODE_FTZ && size < 1 << fraction_bits)
        return sign;
    if (size < (int)half_infinity(mode))
        return sign | (u32)size;
    return sign | (half_infinity(mode) - (mode & MODE_DIRECTED && !rounds_outward(sign, mode)));
}

INLINE u32 half_from_integer(u64 a, Mode mode) {
    return half_from_real(odd_integer(a, mode), mode);
}

INLINE bool half_compare(u32 a, u32 b, Mode mode) {
    return f64_compare(half_widen(a, mode), half_widen(b, mode), mode);
}

/* Defines an instruction by its result in terms of each part's VALUE(operand). */
#define VALUE(operand) half_widen((operand) >> part, mode)
#define PARTWISE(name, result, ...)                                                                \
    INLINE u32 half_##name(__VA_ARGS__, Mode mode) {                                               \
        u32 parts = 0;                                                                             \
        for (int part = 0; part < (mode & MODE_PAIR ? 32 : 16); part += 16)                        \
            parts |= half_from_real(result, mode) << part;                                         \
        return parts;                                                                              \
    }
PARTWISE(add, odd_sum(VALUE(a), VALUE(b), mode), u32 a, u32 b)
PARTWISE(sub, odd_sum(VALUE(a), -VALUE(b), mode), u32 a, u32 b)
PARTWISE(mul, VALUE(a) * VALUE(b), u32 a, u32 b)
PARTWISE(fma,
         odd_sum((mode & MODE_NEGATE_PRODUCT ? -VALUE(a) : VALUE(a)) * VALUE(b),
                 mode &MODE_NEGATE_ADDEND ? -VALUE(c) : VALUE(c), mode),
         u32 a, u32 b, u32 c)
PARTWISE(neg, -VALUE(a), u32 a)
PARTWISE(abs, __builtin_fabs(VALUE(a)), u32 a)
PARTWISE(min, extreme(VALUE(a), VALUE(b), true, mode), u32 a, u32 b)
PARTWISE(max, extreme(VALUE(a), VALUE(b), false, mode), u32 a, u32 b)
