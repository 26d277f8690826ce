/* Checked accesses. `at` is an offset into an object, and `width` and `align` are powers of two
 * with width <= align. */
#pragma once

#include "base.h"

SELDOM bool stop(Pass *pass, u64 item, FaultKind kind) {
    pass->fault.kind = kind;
    pass->fault.item = item;
    return false;
}

INLINE bool strays(u64 at, u64 size, u64 width, u64 align) {
    return UNLIKELY(at >= (size & -width) || at & (align - 1));
}

/* Records why an access cannot be made. `kind` is FAULT_READ or FAULT_WRITE. */
SELDOM bool stop_access(Pass *pass, u64 item, FaultKind kind, u32 object, u64 at, u32 width,
                        u32 align) {
    pass->fault.object = object;
    pass->fault.offset = (s64)at;
    pass->fault.width = width;
    if (at < (pass->regions[object].size & -(u64)width))
        kind = at & (align - 1) ? FAULT_MISALIGNED : FAULT_READ_ONLY;
    return stop(pass, item, kind);
}

/* For an address whose object the translator could not tell: the nearest object is taken. Gives
 * the host's address, or NULL after a fault. */
static inline u8 *locate(Pass *pass, u64 item, FaultKind kind, u64 address, u32 width, u32 align) {
    const int shift = address >> 32 ? FAR_SHIFT : NEAR_SHIFT;
    u64 object = (address + ((u64)1 << (shift - 1))) >> shift;
    if (object >= pass->region_count || pass->regions[object].address != object << shift)
        object = 0;
    const Region *region = &pass->regions[object];
    const u64 at = address - region->address;
    if (!strays(at, region->size, width, align) && (kind == FAULT_READ || region->writable))
        return region->data + at;
    stop_access(pass, item, kind, (u32)object, at, width, align);
    return 0;
}

#define ACCESSORS(Type)                                                                            \
    INLINE Type load_##Type(const u8 *from) {                                                      \
        Type value;                                                                                \
        __builtin_memcpy(&value, from, sizeof value);                                              \
        return value;                                                                              \
    }                                                                                              \
    INLINE void store_##Type(u8 *to, Type value) {                                                 \
        __builtin_memcpy(to, &value, sizeof value);                                                \
    }
ACCESSORS(bool)
ACCESSORS(u8)
ACCESSORS(u16)
ACCESSORS(u32)
ACCESSORS(u64)
ACCESSORS(s8)
ACCESSORS(s16)
ACCESSORS(s32)
ACCESSORS(s64)
ACCESSORS(f32)
ACCESSORS(f64)
