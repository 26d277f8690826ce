/* What went wrong in code that ran on a device that checks it. */
#pragma once

#include "harness/compile/steps/terms.h"

#include <stdbool.h>
#include <stdint.h>

/* Instructions that loops may run, for one input or one block, before they count as infinite. */
enum { DEFAULT_FUEL = 1 << 29 };

typedef struct {
    FaultKind kind;
    uint32_t block, thread;
    uint32_t other_block, other_thread; /* of a race */
    uint32_t input;                     /* its index, where a method was mapped */
    int place; /* of a kernel's instruction, as an offset in the PTX; 0 if that is not known */

    /* For a bad access or a race. PTX does not keep an array's type, so an entry is as wide as the
     * access. */
    char object[128]; /* the variable or buffer; "" if the address lies near none */
    int64_t index;
    uint64_t entries;
    int64_t offset; /* in bytes; without an object, the address */
} Fault;

/* Such as "read of sine_table[360], which has 360 entries". Only of a race does it name threads. */
char *fault_describe(const Fault *fault);

/* Whether it is a read or write that cannot be made. */
bool fault_is_access(const Fault *fault);

bool fault_is_race(const Fault *fault);
