/* The kernels of kernels/wrap/, and a method joined to them. */
#pragma once

#include "harness/compile/compile.h"

/* Threads in a block of those kernels, as in kernels/wrap/format.cuh. */
enum { WRAP_THREADS = 256 };

/* The PTX of kernels/wrap/`file` for a target. Its flags are fixed, whatever a method asks for:
 * nothing is fused, and nothing flushed. */
char *wrap_ptx(const Nvcc *nvcc, Target target, const char *file, int arch, GError **error);

/* The same for a method, at any value of its parameter. */
char *wrap_method_ptx(const Nvcc *nvcc, const Method *method, const char *file, int arch,
                      GError **error);

/* One module, with the method's body in place of each marked instruction of the kernels. Neither
 * ptxas nor its linker inlines a function of another file, and a call would cost as much as the
 * quickest methods do. */
char *join_ptx(const PtxModule *method, const char *kernels, GError **error);
