/* The machine code in what ptxas makes. */
#pragma once

#include "harness/support/error.h"

/* Each of these counts instructions, in all of a cubin's functions. */

/* Those that hold this 32-bit constant. */
unsigned cubin_count_constant(GBytes *cubin, guint32 bits);

/* Multiplications that also scale by a power of two, as FMUL.M2 does. */
unsigned cubin_count_scaled(GBytes *cubin);

/* float32 comparisons that lack .FTZ, and join their outcome with another predicate. One with
 * a constant that is neither zero nor subnormal does not count, since .FTZ cannot change it. */
unsigned cubin_count_joined_comparisons(GBytes *cubin);

/* The registers that each thread of a kernel takes; 0 if the cubin does not say. */
unsigned cubin_registers(GBytes *cubin, const char *kernel);

/* Whether both have instructions, and the same ones with the same constants. */
bool cubin_same_code(GBytes *first, GBytes *second);
