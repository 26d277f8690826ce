/* What sinescope and the code that it translates agree on. Both include this file. */
#pragma once

#include "harness/compile/steps/terms.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Shadow Shadow;
typedef struct Footprint Footprint;

/* Where an object's bytes are. One that each thread has for itself is cut into grains: the first
 * grain of every lane, then the second, and so on. Lanes that share an address then touch one run
 * of bytes. It lies among its warp's locals, unless it is lent `data`. */
typedef struct {
    uint8_t *data;
    uint64_t size;
    uint64_t address;
    bool writable;
    bool counted;         /* writes to it are, so none may be made quickly */
    uint32_t grain;       /* 0 for an object that threads share */
    uint32_t offset;      /* among the locals */
    Shadow *shadow;       /* NULL unless it is watched for races */
    Footprint *footprint; /* NULL unless its touches are listed */
} Region;

/* The start of a warp's state. Its locals follow, and then what only the routine knows. */
typedef struct {
    /* An access: each lane's offset, and its value, which is `narrow` unless it has 64 bits. */
    _Alignas(64) uint64_t at[LANES];
    uint64_t wide[LANES];
    uint32_t narrow[LANES];
    uint64_t swap[LANES]; /* the last operand of a compare-and-swap */

    uint32_t operands[MEET_OPERANDS][LANES], answers[LANES];
    Lanes waiting[MEETINGS];
    uint32_t first; /* the thread of lane 0 */
    bool clean;     /* its local arrays are as no thread has written them */
} Warp;

/* A load, store or atomic. `width` and `align` are powers of two, with width <= align. */
typedef struct {
    FaultKind kind;  /* FAULT_READ or FAULT_WRITE */
    uint32_t object; /* 0 if only the address can tell; the offsets are then addresses */
    uint32_t width, align;
    bool watched; /* it could be part of a race or a footprint, over `align` bytes: all parts of a
                     vector */
    TouchKind touch;
    /* An atomic's new value. The lane gets the old one in place of its operand. */
    uint64_t (*update)(uint64_t old, uint64_t operand, uint64_t swap);
    uint32_t step; /* its number in the routine */
} Access;

#define UNEVEN UINT64_MAX
#define NO_STEP UINT32_MAX

/* What the warps of a block have in common. */
typedef struct Pass Pass;
struct Pass {
    const Region *regions; /* one for each object */
    /* blockDim, blockIdx and gridDim; and threadIdx, by the thread's number. */
    uint32_t threads[AXES], block[AXES], blocks[AXES];
    uint32_t thread[AXES][THREAD_LIMIT];
    int64_t fuel; /* instructions that loops may still run */

    /* Notes an access that is about to be made. Each lane's offset is `stride` above that of the
     * lane before, unless that is UNEVEN. Gives false after a race. */
    bool (*watch)(Pass *pass, const Warp *warp, Lanes mask, const Access *access, uint64_t stride);

    /* Makes any access, a lane at a time. Gives false after a fault. */
    bool (*access)(Pass *pass, Warp *warp, Lanes mask, const Access *access);

    struct {
        FaultKind kind;
        uint32_t thread, other_thread, other_block;
        uint32_t object, width, step;
        int64_t offset;
    } fault;
};

typedef struct {
    /* Runs these lanes until each has ended or waits: from the start, or from where they waited.
     * Gives false after a fault. */
    bool (*run)(Pass *pass, Warp *warp, Lanes go, bool resuming);
    uint64_t warp_size; /* the bytes of a warp's whole state */
} Routine;
