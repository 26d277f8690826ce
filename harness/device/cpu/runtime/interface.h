/* What sinescope and the code that it translates agree on. Both include this file. */
#pragma once

#include "harness/device/fault_kind.h"

#include <stdbool.h>
#include <stdint.h>

/* An instruction's modifiers and type. It is a constant in every call, so tests of it fold away. */
typedef uint32_t Mode;

enum {
    /* The outcomes for which a comparison holds. */
    MODE_LESS = 1 << 0,
    MODE_EQUAL = 1 << 1,
    MODE_GREATER = 1 << 2,
    MODE_UNORDERED = 1 << 3,

    /* Rounding is to the nearest, ties to even, unless one of these is set. */
    MODE_TO_ZERO = 1 << 4,
    MODE_DOWN = 1 << 5,
    MODE_UP = 1 << 6,
    MODE_DIRECTED = MODE_TO_ZERO | MODE_DOWN | MODE_UP,
    MODE_INTEGRAL = 1 << 7, /* .rni and its like: to a whole number */

    MODE_FTZ = 1 << 8,
    MODE_SATURATE = 1 << 9,
    MODE_RELU = 1 << 10,
    MODE_KEEP_NAN = 1 << 11, /* min.NaN */

    MODE_SIGNED = 1 << 12,
    MODE_BFLOAT = 1 << 13,
    MODE_PAIR = 1 << 14, /* two halves in one register */
    MODE_FROM_SIGNED = 1 << 15,
    MODE_FROM_F64 = 1 << 16,

    /* What ptxas makes of the instruction. */
    MODE_FOLDED = 1 << 17, /* its operands are constants, so ptxas computes it */
    MODE_NEGATE_PRODUCT = 1 << 18,
    MODE_NEGATE_ADDEND = 1 << 19,

    MODE_WIDTH_SHIFT = 20, /* the type's width in bits stands from here up */
};

/* Translated code never sees a host address. Object n lies at n << NEAR_SHIFT, which fits the 32
 * bits that shared memory's pointers have; in global memory, at n << FAR_SHIFT. Object 0 is empty
 * and stands for all other addresses. */
enum { NEAR_SHIFT = 20, FAR_SHIFT = 40, OBJECT_LIMIT = 1 << (32 - NEAR_SHIFT) };

typedef struct {
    uint8_t *data;
    uint64_t size;
    uint64_t address;
    bool writable;
} Region;

/* One call of a routine. It runs `count` items: a method's inputs, or the threads of a block, each
 * to its end or its next barrier. */
typedef struct {
    Region *regions; /* one for each object */
    uint32_t region_count;
    uint64_t count;
    int64_t fuel; /* instructions that loops may still run: for each input, or the whole block */

    const uint64_t *xs;
    uint64_t *ys;

    uint32_t block, blocks;
    uint8_t *threads; /* what each thread keeps across a barrier */
    uint64_t thread_size;
    bool resuming; /* whether they go on from one */
    bool waiting;  /* set if any stopped at one */

    struct {
        FaultKind kind;
        uint64_t item;
        uint32_t object, width;
        int64_t offset;
    } fault;
} Pass;

/* Gives false after a fault. */
typedef bool Routine(Pass *pass);
