#include "harness/device/gpu/program.h"

#include "harness/device/gpu/module.h"

#define KERNELS "sweep.cu"

typedef struct {
    Program program;
    GpuModule *module;
    Handle evaluate, score_tiles;
    DevicePointer nodes, reductions;
} GpuProgram;

static bool evaluate(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error) {
    const GpuProgram *self = (GpuProgram *)program;
    const Gpu *gpu = (const Gpu *)program->device;
    for (size_t done = 0; done < count; done += GPU_VALUES) {
        unsigned part = (unsigned)MIN(count - done, GPU_VALUES);
        DevicePointer values = gpu->values;
        void *arguments[] = {&values, &part};
        if (!driver_check(cuda.upload(values, xs + done, part * sizeof *xs), "send inputs",
                          error) ||
            !gpu_launch(gpu, self->evaluate, (part + GPU_BLOCK - 1) / GPU_BLOCK, GPU_BLOCK,
                        arguments, NULL, error) ||
            !driver_check(cuda.download(ys + done, values, part * sizeof *ys), "fetch results",
                          error))
            return false;
    }
    return true;
}

static bool score(Program *program, Batch *batch, GError **error) {
    GpuProgram *self = (GpuProgram *)program;
    const Gpu *gpu = (const Gpu *)program->device;
    uint64_t mirror = target_mirror(program->method->target);
    uint64_t open_count = 0;
    unsigned capacity = OPEN_CAPACITY;
    void *arguments[] = {
        (void *)&gpu->tiles,  &self->nodes,       &self->reductions,        &mirror,
        (void *)&gpu->scores, (void *)&gpu->open, (void *)&gpu->open_count, &capacity};
    const char *send = "send tiles";
    const char *fetch = "fetch scores";
    if (!driver_check(cuda.upload(gpu->tiles, batch->tiles, batch->count * sizeof(Tile)), send,
                      error) ||
        !driver_check(cuda.upload(gpu->open_count, &open_count, sizeof open_count), send, error) ||
        !gpu_launch(gpu, self->score_tiles, (unsigned)batch->count, GPU_BLOCK, arguments,
                    &batch->device_seconds, error) ||
        !driver_check(cuda.download(batch->scores, gpu->scores, batch->count * sizeof(TileScore)),
                      fetch, error) ||
        !driver_check(cuda.download(&open_count, gpu->open_count, sizeof open_count), fetch, error))
        return false;
    batch->open_count = open_count;
    return driver_check(
        cuda.download(batch->open, gpu->open, MIN(open_count, capacity) * sizeof(OpenPoint)), fetch,
        error);
}

static void release(Program *program) {
    GpuProgram *self = (GpuProgram *)program;
    gpu_release(self->nodes);
    gpu_release(self->reductions);
    gpu_module_free(self->module);
}

static bool place(DevicePointer *memory, const void *data, size_t size, GError **error) {
    return driver_check(cuda.allocate(memory, size), "allocate memory", error) &&
           driver_check(cuda.upload(*memory, data, size), "send the reference", error);
}

bool gpu_program_prepare(const Device *device, const Method *method, GError **error) {
    g_autoptr(GBytes) cubin = gpu_module_build(device->nvcc, method, KERNELS, device->arch,
                                               ((const Gpu *)device)->own_arch, error);
    return cubin != NULL;
}

Program *gpu_program_load(const Device *device, const Method *method, GError **error) {
    GpuProgram *self = g_new0(GpuProgram, 1);
    g_autoptr(Program) program = &self->program;
    *program = (Program){.evaluate = evaluate, .score = score, .release = release};
    program_init(program, device, method);

    const Reference *reference = program->reference;
    const size_t fields = reference_fields(method->target.input->format);
    self->module = gpu_module_open((const Gpu *)device, method, KERNELS, error);
    self->evaluate = self->module ? gpu_module_kernel(self->module, "evaluate", error) : NULL;
    self->score_tiles =
        self->evaluate ? gpu_module_kernel(self->module, "score_tiles", error) : NULL;
    if (!self->score_tiles || !place(&self->nodes, &reference->nodes, sizeof(Nodes), error) ||
        !place(&self->reductions, reference->reductions, fields * sizeof(Reduction), error))
        return NULL;
    return g_steal_pointer(&program);
}
