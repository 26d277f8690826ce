#include "harness/device/gpu/module.h"

#include "harness/compile/compile.h"
#include "harness/compile/tables.h"
#include "harness/device/gpu/join.h"

/* The kernels' flags are fixed: nothing fused, nothing flushed, whatever the method asks for. */
static char *kernels_ptx(const Nvcc *nvcc, Format format, const char *kernels, int arch,
                         GError **error) {
    g_autofree char *source = g_strdup_printf("#include \"kernels/wrap/%s\"\n", kernels);
    g_autofree char *flags =
        g_strdup_printf("--fmad=false -DWIDTH=%d -DPRECISION=%d", format.width, format.precision);
    return nvcc_ptx(nvcc, &(Compilation){.source = source, .flags = flags, .arch = arch}, error);
}

static GBytes *assemble(const Nvcc *nvcc, const Method *method, const PtxModule *own,
                        const char *kernels, int arch, int cubin_arch, GError **error) {
    g_autofree char *wrap = kernels_ptx(nvcc, method->target.type->format, kernels, arch, error);
    g_autofree char *joined = wrap ? join_ptx(own->text, wrap, error) : NULL;
    return joined ? nvcc_cubin(nvcc, joined, own->options, cubin_arch, error) : NULL;
}

GBytes *gpu_module_build(const Nvcc *nvcc, const Method *method, const char *kernels, int arch,
                         int cubin_arch, GError **error) {
    g_autoptr(PtxModule) own = method_compile(method, nvcc, arch, error);
    return own ? assemble(nvcc, method, own, kernels, arch, cubin_arch, error) : NULL;
}

GpuModule *gpu_module_load(GBytes *cubin, GError **error) {
    g_autoptr(GpuModule) module = g_new0(GpuModule, 1);
    if (!driver_check(cuda.module_load(&module->handle, g_bytes_get_data(cubin, NULL)),
                      "load the code", error))
        return NULL;
    return g_steal_pointer(&module);
}

static bool fill_table(GpuModule *module, const Method *method, const char *symbol,
                       GError **error) {
    g_autoptr(GBytes) table = table_entries(method);
    if (method->table_kind == TABLE_ARRAY)
        return gpu_module_fill(module, symbol, g_bytes_get_data(table, NULL),
                               g_bytes_get_size(table), error);
    Texture *texture = &module->texture;
    return texture_create(texture, table, method->table_kind == TABLE_TEXTURE_LINEAR, error) &&
           gpu_module_fill(module, symbol, &texture->object, sizeof texture->object, error);
}

GpuModule *gpu_module_open(const Gpu *gpu, const Method *method, const char *kernels,
                           GError **error) {
    const Device *device = &gpu->device;
    g_autoptr(PtxModule) own = method_compile(method, device->nvcc, device->arch, error);
    g_autoptr(GBytes) cubin =
        own ? assemble(device->nvcc, method, own, kernels, device->arch, gpu->own_arch, error)
            : NULL;
    g_autoptr(GpuModule) module = cubin ? gpu_module_load(cubin, error) : NULL;
    if (module && method->table &&
        !fill_table(module, method, table_variable(method, own, NULL)->name, error))
        return NULL;
    return g_steal_pointer(&module);
}

void gpu_module_free(GpuModule *module) {
    if (module && module->handle && !gpu_is_stuck()) {
        cuda.module_unload(module->handle);
        texture_clear(&module->texture);
    }
    g_free(module);
}

Handle gpu_module_kernel(const GpuModule *module, const char *name, GError **error) {
    Handle kernel = NULL;
    return driver_check(cuda.module_kernel(&kernel, module->handle, name), "find a kernel", error)
               ? kernel
               : NULL;
}

bool gpu_module_fill(const GpuModule *module, const char *symbol, const void *data, size_t size,
                     GError **error) {
    DevicePointer address;
    size_t room;
    if (cuda.module_symbol(&address, &room, module->handle, symbol) != 0)
        return fail(error, ERROR_INPUT,
                    "the code has no __constant__ or __device__ array named '%s'", symbol);
    if (room != size)
        return fail(error, ERROR_INPUT, "'%s' holds %zu floats, not %zu: give --table-size", symbol,
                    room / sizeof(float), size / sizeof(float));
    return driver_check(cuda.upload(address, data, size), "fill the table", error);
}
