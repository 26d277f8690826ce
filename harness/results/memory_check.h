/* What is known of the memory accesses of code that ran on a card. A card lets most reads out of
 * bounds pass, so the CPU runs the code too, on some of the inputs. */
#pragma once

#include "harness/results/field.h"

/* All zeros where no such check applies. */
typedef struct {
    uint64_t inputs;
    const char *why_not; /* why the CPU could not run the code, as an interned string; else NULL */
} MemoryCheck;

/* Adds the member `memory_check` to an object, if the check applies. */
void memory_check_put_json(json_t *object, MemoryCheck check);
MemoryCheck memory_check_from_json(Field object);

/* Such as "checked on the CPU at 1,024 inputs". NULL if the check does not apply. */
char *memory_check_text(MemoryCheck check);
