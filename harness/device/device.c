#include "harness/device/device.h"

#include "harness/device/cpu/cpu.h"
#include "harness/device/gpu/gpu.h"

/* A card that fails is reported: the CPU in its place would only seem slow. */
static Device *open_gpu(const DeviceChoice *choice, const Nvcc *nvcc, bool or_cpu, GError **error) {
    g_autoptr(GError) failure = NULL;
    bool present = false;
    Device *device = gpu_open(nvcc, choice->arch, choice->card, &present, &failure);
    if (device)
        return device;
    if (!or_cpu || failure->code != ERROR_UNSUPPORTED)
        return fail_null(error, failure->code, "%s; --backend cpu runs without the GPU",
                         failure->message);
    device = cpu_open(choice->arch);
    device->why_not_gpu = present ? g_strdup(failure->message) : NULL;
    return device;
}

Device *device_open(const DeviceChoice *choice, GError **error) {
    const char *name = choice->name ? choice->name : "auto";
    if (!g_strv_contains((const char *const[]){"auto", "gpu", "cpu", NULL}, name))
        return fail_null(error, ERROR_INPUT, "--backend is auto, gpu or cpu, not '%s'", name);
    g_autoptr(Nvcc) nvcc = nvcc_open(choice->nvcc, error);
    if (!nvcc)
        return NULL;
    Device *device = g_str_equal(name, "cpu")
                         ? cpu_open(choice->arch)
                         : open_gpu(choice, nvcc, g_str_equal(name, "auto"), error);
    if (device)
        device->nvcc = g_steal_pointer(&nvcc);
    return device;
}

void device_free(Device *device) {
    if (!device)
        return;
    device->release(device);
    g_free(device->model);
    g_free(device->driver);
    g_free(device->why_not_gpu);
    nvcc_free(device->nvcc);
    g_free(device);
}

bool device_is_gpu(const Device *device) {
    return g_str_equal(device->name, "gpu");
}

bool device_has_table_kind(const Device *device, const Method *method) {
    return method->table_kind == TABLE_ARRAY || device_is_gpu(device);
}

void device_prepare_all(const Device *device, const GPtrArray *methods, Progress progress) {
    guint done = 0;
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < methods->len; i++) {
        device->prepare(device, methods->pdata[i], NULL);
#pragma omp critical(prepared)
        if (progress)
            progress("compiling", (double)++done / methods->len);
    }
}

void program_init(Program *program, const Device *device, const Method *method) {
    program->device = device;
    program->method = method;
    program->reference = reference_for(method->target);
}

void program_free(Program *program) {
    if (!program)
        return;
    program->release(program);
    g_free(program->caveat);
    g_free(program);
}
