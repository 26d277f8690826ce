/* The kernels of kernels/wrap/, and a method joined to them. */
#pragma once

#include "harness/compile/compile.h"

/* Threads in a block of those kernels, as in kernels/wrap/format.cuh. */
enum { WRAP_THREADS = 256 };

/* The PTX of kernels/wrap/`file` for a target. Its flags are fixed, whatever a method asks for:
 * nothing is fused, and nothing flushed. A compiler that refuses it gives ERROR_UNSUPPORTED. */
char *wrap_ptx(const Nvcc *nvcc, Target target, const char *file, int arch, GError **error);

/* The same for a method, at any value of its parameter. */
char *wrap_method_ptx(const Nvcc *nvcc, const Method *method, const char *file, int arch,
                      GError **error);

/* One module, with the method's body in place of each marked instruction of the kernels. Neither
 * ptxas nor its linker inlines a function of another file, and a call would cost as much as the
 * quickest methods do. */
char *join_ptx(const PtxModule *method, const char *kernels, GError **error);

/* Takes the error with which ptxas refused `ptx`. If that is a joined module, and the first mistake
 * lies outside the method's own text, it becomes an ERROR_UNSUPPORTED that clears the user. */
void join_assign_blame(const Nvcc *nvcc, const char *ptx, int arch, GError **error);
