/* The ways in which code can go wrong on a device that checks it. Translated code includes this. */
#pragma once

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
