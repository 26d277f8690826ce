/* A method joined to the kernels of one file of kernels/wrap/, and loaded on the card. */
#pragma once

#include "harness/device/gpu/gpu.h"
#include "harness/device/gpu/texture.h"

typedef struct {
    Handle handle;
    Texture texture; /* behind the method's table, if that is one */
} GpuModule;

/* The machine code of a method with the kernels of kernels/wrap/`kernels`, for sm_`cubin_arch`.
 * Needs no card, and may run in several threads. */
GBytes *gpu_module_build(const Nvcc *nvcc, const Method *method, const char *kernels, int arch,
                         int cubin_arch, GError **error);

/* Builds and loads that, and fills the method's table. */
GpuModule *gpu_module_open(const Gpu *gpu, const Method *method, const char *kernels,
                           GError **error);

/* Loads a cubin as it is. */
GpuModule *gpu_module_load(GBytes *cubin, GError **error);

void gpu_module_free(GpuModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GpuModule, gpu_module_free)

Handle gpu_module_kernel(const GpuModule *module, const char *name, GError **error);

/* Copies data over a __constant__ or __device__ variable, which must have just that size. */
bool gpu_module_fill(const GpuModule *module, const char *symbol, const void *data, size_t size,
                     GError **error);
