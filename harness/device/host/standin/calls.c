/* The CUDA runtime and the operating system, as a program sees them. They are one unit, since each
 * run of nvcc costs more than compiling all of it. */
#define _GNU_SOURCE
#include "card.c"
#include "kernels.c"
#include "memory.c"
#include "streams.c"
#include "system.c"
