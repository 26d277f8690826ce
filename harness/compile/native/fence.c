/* AddressSanitizer guards only the end of a static table, and counts on the table before it to
 * guard the start. This file comes first in the checked build, and gives the first table of each
 * kind of memory such a neighbour. The linker sorts data by alignment, and guarded tables have 32
 * bytes, so little else comes between them. */
#include <sanitizer/asan_interface.h>

#define FENCE(name) __attribute__((section(name), aligned(32)))

enum { WIDTH = 4096 };

FENCE(".rodata.fence") static const char constants[WIDTH];
FENCE(".data.fence") static char initialised[WIDTH];
FENCE(".bss.fence") static char zeroed[WIDTH];

__attribute__((constructor)) static void raise_fences(void) {
    __asan_poison_memory_region(constants, WIDTH);
    __asan_poison_memory_region(initialised, WIDTH);
    __asan_poison_memory_region(zeroed, WIDTH);
}
