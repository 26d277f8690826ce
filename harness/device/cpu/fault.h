/* What went wrong in code that ran on the CPU. */
#pragma once

#include "harness/device/cpu/runtime/interface.h"

/* Instructions that loops may run, for one input or one block, before they count as endless. */
enum { DEFAULT_FUEL = 1 << 29 };

typedef struct {
    FaultKind kind;
    uint32_t block, thread;

    /* For a bad access. PTX does not keep an array's type, so an entry is as wide as the access. */
    char object[128]; /* the variable or buffer; "" if the address lies near none */
    int64_t index;
    uint64_t entries;
    int64_t offset; /* in bytes; without an object, the address */
} CpuFault;

/* Such as "read of sine_table[360], which has 360 entries". It leaves out block and thread. */
char *cpu_fault_describe(const CpuFault *fault);
