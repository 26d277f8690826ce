#include "harness/jobs/cost/timing.h"

#include "harness/device/gpu/module.h"
#include "harness/jobs/cost/patterns.h"
#include "harness/support/order.h"

#include <stdlib.h>

#define KERNELS "cost.cu"

/* Long enough that a launch's own microseconds do not count. */
#define LOOP_SECONDS 2e-3

enum {
    REPEATS = 7,
    CHAINS = 4,                /* as in kernels/wrap/cost.cu */
    BLOCKS_PER_PROCESSOR = 24, /* whole waves, whether 2, 3, 4, 6 or 8 blocks fit at once */
    STREAM_BYTES = 128 << 20,  /* each way: more than any second-level cache holds */
};

typedef struct {
    const Gpu *gpu;
    const Method *method;
    GpuModule *module;
    DevicePointer xs, ys;
} Bench;

static void bench_clear(Bench *bench) {
    gpu_release(bench->xs);
    gpu_release(bench->ys);
    gpu_module_free(bench->module);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

bool cost_possible(const Device *device, GError **error) {
    return device_is_gpu(device) ||
           fail(error, ERROR_MACHINE,
                "timing needs a GPU. 'sinescope report --recorded' shows the costs that were "
                "recorded on one");
}

void cost_prepare_all(const Device *device, const GPtrArray *methods) {
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < methods->len; i++)
        g_bytes_unref(gpu_module_build(device->nvcc, methods->pdata[i], KERNELS, device->arch,
                                       ((const Gpu *)device)->own_arch, NULL));
}

static bool bench_open(Bench *bench, const Device *device, const Method *method, GError **error) {
    bench->gpu = (const Gpu *)device;
    bench->method = method;
    bench->module =
        cost_possible(device, error) ? gpu_module_open(bench->gpu, method, KERNELS, error) : NULL;
    return bench->module != NULL;
}

static bool send_pattern(const Bench *bench, Pattern pattern, GError **error) {
    g_autofree uint64_t *xs = g_new(uint64_t, PATTERN_INPUTS);
    pattern_fill(bench->method, pattern, xs);
    return driver_check(cuda.upload(bench->gpu->values, xs, PATTERN_INPUTS * sizeof *xs),
                        "send inputs", error);
}

static bool launch(const Bench *bench, const char *name, unsigned blocks, void **arguments,
                   double *seconds, GError **error) {
    Handle kernel = gpu_module_kernel(bench->module, name, error);
    return kernel && gpu_launch(bench->gpu, kernel, blocks, GPU_BLOCK, arguments, seconds, error);
}

/* One launch to warm up, then the timed ones. */
static bool time_kernel(const Bench *bench, const char *name, unsigned blocks, void **arguments,
                        double per_thread, Rate *rate, GError **error) {
    double rates[REPEATS];
    for (int i = -1; i < REPEATS; i++) {
        double seconds;
        if (!launch(bench, name, blocks, arguments, &seconds, error))
            return false;
        rates[MAX(i, 0)] = per_thread * blocks * GPU_BLOCK / seconds / 1e9;
    }
    qsort(rates, REPEATS, sizeof *rates, order_doubles);
    *rate = (Rate){rates[REPEATS / 2], rates[0], rates[REPEATS - 1]};
    return true;
}

static bool time_arithmetic(const Bench *bench, Rate *rate, GError **error) {
    const unsigned blocks = BLOCKS_PER_PROCESSOR * (unsigned)bench->gpu->processors;
    DevicePointer inputs = bench->gpu->values;
    unsigned count = PATTERN_INPUTS;
    unsigned rounds = 2;
    uint64_t zero = 0;
    void *arguments[] = {&inputs, &count, &rounds, &zero, (void *)&bench->gpu->open_count};
    for (double seconds = 0; seconds < LOOP_SECONDS / 2 && rounds < 1 << 20; rounds *= 2)
        if (!launch(bench, "register_loop", blocks, arguments, &seconds, error))
            return false;
    return time_kernel(bench, "register_loop", blocks, arguments, (double)CHAINS * rounds, rate,
                       error);
}

static bool time_memory(Bench *bench, Rate *rate, GError **error) {
    const unsigned blocks =
        STREAM_BYTES / (bench->method->target.type->format.width / 8) / GPU_BLOCK;
    DevicePointer inputs = bench->gpu->values;
    unsigned count = PATTERN_INPUTS;
    return launch(bench, "spread", blocks, (void *[]){&inputs, &count, &bench->xs}, NULL, error) &&
           time_kernel(bench, "one_per_thread", blocks, (void *[]){&bench->xs, &bench->ys}, 1, rate,
                       error);
}

CostRecord *cost_measure(const Device *device, const Method *method, GError **error) {
    g_auto(Bench) bench = {0};
    if (!bench_open(&bench, device, method, error) ||
        !driver_check(cuda.allocate(&bench.xs, STREAM_BYTES), "allocate memory", error) ||
        !driver_check(cuda.allocate(&bench.ys, STREAM_BYTES), "allocate memory", error))
        return NULL;
    g_autoptr(CostRecord) record = cost_record_new(method);
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        if (!send_pattern(&bench, pattern, error) ||
            !time_arithmetic(&bench, &record->rates[BOUND_ARITHMETIC][pattern], error) ||
            !time_memory(&bench, &record->rates[BOUND_MEMORY][pattern], error))
            return NULL;
    return g_steal_pointer(&record);
}

bool cost_rate(const Device *device, const Method *method, Pattern pattern, Rate *rate,
               GError **error) {
    g_auto(Bench) bench = {0};
    return bench_open(&bench, device, method, error) && send_pattern(&bench, pattern, error) &&
           time_arithmetic(&bench, rate, error);
}
