/* The terms in which steps are written. Translated code includes this. */
#pragma once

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
    MODE_FROM_64 = 1 << 16, /* the source of a conversion has 64 bits */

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

enum { LANES = 32, THREAD_LIMIT = 1024, AXES = 3 };

/* A bit for each lane of a warp. */
typedef uint32_t Lanes;
#define ALL_LANES UINT32_MAX

/* What lanes can wait for. The operands are the lanes to wait for, an offer, and a source lane. */
typedef enum {
    MEET_BLOCK,   /* __syncthreads */
    MEET_COUNT,   /* the same, and the answer is how many threads offered a value that is not 0 */
    MEET_WARP,    /* __syncwarp */
    MEET_BALLOT,  /* the answer is the lanes that offered a value that is not 0 */
    MEET_SHUFFLE, /* the answer is the source's offer */
    MEETINGS
} Meeting;

enum { MEET_MEMBERS, MEET_OFFER, MEET_SOURCE, MEET_OPERANDS };

typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCHES } TouchKind;

/* What becomes of the products of code for which it is not known which of them a GPU fuses. */
typedef enum { DOUBTFUL_PREDICTED, DOUBTFUL_ROUNDED, DOUBTFUL_FUSED } Doubtful;

/* The ways in which code can go wrong on a device that checks it. */
typedef enum {
    FAULT_NONE,
    FAULT_READ,  /* outside the object */
    FAULT_WRITE, /* outside the object */
    FAULT_READ_ONLY,
    FAULT_MISALIGNED,
    FAULT_RACE,        /* two threads touch a word of shared memory with no barrier between */
    FAULT_GLOBAL_RACE, /* the same in global memory, where they may be of two blocks */
    FAULT_WARP_MASK,   /* a warp function waits for a thread that never comes, or leaves out its own
                        */
    FAULT_SPACE,       /* an instruction for global memory is given a shared or local address */
    FAULT_ENDLESS,
    FAULT_DIVISION, /* of an integer by zero, which has no defined result on a GPU */
    FAULT_TRAP,
    FAULT_ASSERT,
} FaultKind;
