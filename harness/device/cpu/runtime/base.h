/* Types as PTX names them, and the same bits seen as another type. */
#pragma once

#include "interface.h"

#define INLINE static inline __attribute__((always_inline))
#define SELDOM static __attribute__((noinline, cold, unused))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;

#define REINTERPRET(name, To, From)                                                                \
    INLINE To name(From from) {                                                                    \
        To to;                                                                                     \
        __builtin_memcpy(&to, &from, sizeof to);                                                   \
        return to;                                                                                 \
    }
REINTERPRET(as_f32, f32, u32)
REINTERPRET(as_f64, f64, u64)
REINTERPRET(bits_f32, u32, f32)
REINTERPRET(bits_f64, u64, f64)

INLINE u32 width_of(Mode mode) {
    return mode >> MODE_WIDTH_SHIFT;
}

/* The low `count` bits set, for any count. */
INLINE u64 ones(u64 count) {
    return count >= 64 ? ~(u64)0 : ((u64)1 << count) - 1;
}

/* Each case is one comparison, which the compiler would not find in a sum of four. */
#define COMPARE(a, b, mode)                                                                        \
    switch ((mode) & (MODE_LESS | MODE_EQUAL | MODE_GREATER | MODE_UNORDERED)) {                   \
    case MODE_LESS:                                                                                \
        return (a) < (b);                                                                          \
    case MODE_EQUAL:                                                                               \
        return (a) == (b);                                                                         \
    case MODE_GREATER:                                                                             \
        return (a) > (b);                                                                          \
    case MODE_LESS | MODE_EQUAL:                                                                   \
        return (a) <= (b);                                                                         \
    case MODE_GREATER | MODE_EQUAL:                                                                \
        return (a) >= (b);                                                                         \
    case MODE_LESS | MODE_GREATER:                                                                 \
        return (a) < (b) || (a) > (b);                                                             \
    case MODE_LESS | MODE_EQUAL | MODE_GREATER:                                                    \
        return (a) == (a) && (b) == (b);                                                           \
    case MODE_UNORDERED | MODE_LESS:                                                               \
        return !((a) >= (b));                                                                      \
    case MODE_UNORDERED | MODE_EQUAL:                                                              \
        return !((a) < (b) || (a) > (b));                                                          \
    case MODE_UNORDERED | MODE_GREATER:                                                            \
        return !((a) <= (b));                                                                      \
    case MODE_UNORDERED | MODE_LESS | MODE_EQUAL:                                                  \
        return !((a) > (b));                                                                       \
    case MODE_UNORDERED | MODE_GREATER | MODE_EQUAL:                                               \
        return !((a) < (b));                                                                       \
    case MODE_UNORDERED | MODE_LESS | MODE_GREATER:                                                \
        return (a) != (b);                                                                         \
    default:                                                                                       \
        return (a) != (a) || (b) != (b);                                                           \
    }
