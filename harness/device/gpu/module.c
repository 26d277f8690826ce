/* Code on the card, and its variables. */
#include "harness/compile/ptx/edit.h"
#include "harness/device/gpu/card.h"

static GBytes *assemble(const Device *device, const ModuleSource *source, GError **error) {
    /* The driver would send a kernel's printf to our stdout. */
    const bool prints = strstr(source->ptx, "vprintf");
    g_autoptr(PtxModule) parsed = prints ? ptx_parse(source->ptx, error) : NULL;
    if (prints && !parsed)
        return NULL;
    g_autofree char *silent = parsed ? ptx_silence(parsed) : NULL;
    return nvcc_cubin(device->nvcc, silent ? silent : source->ptx, source->options,
                      ((const Gpu *)device)->own_arch, error);
}

bool gpu_build(const Device *device, const ModuleSource *source, GError **error) {
    g_autoptr(GBytes) cubin = assemble(device, source, error);
    return cubin != NULL;
}

Module *gpu_load(const Device *device, const ModuleSource *source, GError **error) {
    g_autoptr(GBytes) cubin = assemble(device, source, error);
    TAKE_CARD(gpu, device);
    GpuModule self = {.module = {.device = device}};
    if (!cubin || !gpu_check_free(gpu, error) ||
        !driver_check(cuda.module_load(&self.handle, g_bytes_get_data(cubin, NULL)),
                      "load the code", error))
        return NULL;
    return g_memdup2(&self, sizeof self);
}

void gpu_unload(Module *module) {
    GpuModule *self = (GpuModule *)module;
    TAKE_CARD(gpu, module->device);
    if (gpu->stuck)
        return;
    cuda.module_unload(self->handle);
    texture_clear(&self->texture);
}

bool gpu_fill(Module *module, const char *symbol, const void *data, size_t size, GError **error) {
    TAKE_CARD(gpu, module->device);
    DevicePointer address;
    size_t room = 0;
    if (!gpu_check_free(gpu, error))
        return false;
    const int result = cuda.module_symbol(&address, &room, ((GpuModule *)module)->handle, symbol);
    if (result == CUDA_NOT_FOUND || (result == 0 && room != size))
        return fail(error, ERROR_INPUT, "the code has no variable %s of %zu bytes", symbol, size);
    return driver_check(result ? result : cuda.upload(address, data, size), "fill a variable",
                        error);
}

bool gpu_fill_texture(Module *module, const char *symbol, GBytes *floats, bool filtered,
                      GError **error) {
    TAKE_CARD(gpu, module->device);
    Texture *texture = &((GpuModule *)module)->texture;
    return texture_create(texture, floats, filtered, error) &&
           gpu_fill(module, symbol, &texture->object, sizeof texture->object, error);
}
