#include "harness/device/kernel.h"

#include "harness/compile/join.h"
#include "harness/device/scoring.h"

/* Inputs in one launch, which with their results stay in a core's cache. Tiles in one batch where
 * the device scores; each takes room for both signs. */
enum { LAUNCH_POINTS = 8192, BATCH_TILES = 128, TILE_PLACES = 2 * TILE_POINTS };

typedef struct {
    Program program;
    Kernel kernel;
    float *fault_input;
    Scoring scoring;
    Buffer *angles, *results;
} KernelProgram;

static bool launch(const Kernel *kernel, KernelArgument angles, KernelArgument results, int n,
                   Fault *fault, GError **error) {
    Launch launch = {kernel->symbol,       (n + kernel->threads - 1) / kernel->threads,
                     kernel->threads,      .arguments = {angles, results, BY_VALUE(n)},
                     .fuel = kernel->fuel, .spot_check = kernel->spot_check};
    const bool done = kernel->module->device->launch(kernel->module, &launch, error);
    if (fault)
        *fault = launch.fault;
    return done;
}

bool kernel_run(const Kernel *kernel, const float *angles, float *results, int n, Fault *fault,
                GError **error) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        results[i] = bits_float(UNWRITTEN);
    return launch(kernel, BY_ARRAY(PASS_IN, angles, n), BY_ARRAY(PASS_IN_OUT, results, n), n, fault,
                  error);
}

static bool evaluate(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error) {
    const KernelProgram *self = (KernelProgram *)program;
    float angles[LAUNCH_POINTS];
    float results[LAUNCH_POINTS];
    for (size_t done = 0; done < count; done += LAUNCH_POINTS) {
        const int n = (int)MIN(count - done, LAUNCH_POINTS);
#pragma omp simd
        for (int i = 0; i < n; i++)
            angles[i] = bits_float((uint32_t)xs[done + i]);
        Fault fault;
        if (!kernel_run(&self->kernel, angles, results, n, &fault, error)) {
            if (fault.kind != FAULT_NONE)
#pragma omp atomic write
                *self->fault_input =
                    angles[MIN((int)(fault.block * self->kernel.threads + fault.thread), n - 1)];
            return false;
        }
#pragma omp simd
        for (int i = 0; i < n; i++)
            ys[done + i] = float_bits(results[i]);
    }
    return true;
}

static bool score(Program *program, Batch *batch, GError **error) {
    const KernelProgram *self = (KernelProgram *)program;
    const int n = (int)batch->count * TILE_PLACES;
    Launch spread = {"spread_tiles", n / WRAP_THREADS, WRAP_THREADS,
                     .arguments = {BY_ARRAY(PASS_IN, batch->tiles, batch->count),
                                   BY_BUFFER(self->angles), BY_BUFFER(self->results)}};
    return self->scoring.module->device->launch(self->scoring.module, &spread, error) &&
           launch(&self->kernel, BY_BUFFER(self->angles), BY_BUFFER(self->results), n, NULL,
                  error) &&
           scoring_run(&self->scoring, program->method->target, self->results, batch, error);
}

static void release(Program *program) {
    KernelProgram *self = (KernelProgram *)program;
    scoring_clear(&self->scoring);
    buffer_free(self->angles);
    buffer_free(self->results);
}

static bool score_on_device(KernelProgram *self, const Device *device, GError **error) {
    Program *program = &self->program;
    program->score = score;
    program->min_tiles = program->max_tiles = BATCH_TILES;
    g_autofree char *ptx =
        wrap_ptx(device->nvcc, program->method->target, "buffered.cu", device->arch, error);
    Module *module = ptx ? device->load(device, &(ModuleSource){.ptx = ptx}, error) : NULL;
    const size_t size = (size_t)BATCH_TILES * TILE_PLACES * sizeof(float);
    return scoring_start(&self->scoring, module, program->reference, error) &&
           (self->angles = buffer_new(device, NULL, size, error)) &&
           (self->results = buffer_new(device, NULL, size, error));
}

Program *kernel_program(const Kernel *kernel, const Method *method, float *fault_input,
                        GError **error) {
    KernelProgram *self = g_new(KernelProgram, 1);
    *self =
        (KernelProgram){program_base(method, kernel->module), *kernel, .fault_input = fault_input};
    g_autoptr(Program) program = &self->program;
    self->kernel.spot_check = true;
    program->evaluate = evaluate;
    program->stride = LAUNCH_POINTS;
    program->release = release;
    const Device *device = kernel->module->device;
    return !device->can_score || score_on_device(self, device, error) ? g_steal_pointer(&program)
                                                                      : NULL;
}
