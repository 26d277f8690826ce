/* The host's side of kernels/wrap/survey.cu. */
#include "harness/jobs/grader/survey.h"

enum { BATCH_TILES = 128, BATCH_POINTS = BATCH_TILES * TILE_POINTS, BLOCKS_PER_PROCESSOR = 8 };

enum { NODES, REDUCTIONS, INPUTS, SINES, OUTPUTS, WORST, BUFFER_COUNT };

typedef struct {
    const Gpu *gpu;
    GpuModule *module;
    Handle prepare, rank;
    DevicePointer buffers[BUFFER_COUNT];
} Bench;

static void bench_clear(Bench *bench) {
    for (int i = 0; i < BUFFER_COUNT; i++)
        gpu_release(bench->buffers[i]);
    gpu_module_free(bench->module);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static bool load_kernels(Bench *bench, GError **error) {
    const Nvcc *nvcc = bench->gpu->device.nvcc;
    const Compilation compilation = {.source = "#include \"kernels/wrap/survey.cu\"\n",
                                     .flags = "--fmad=false",
                                     .arch = EXERCISE_ARCH};
    g_autofree char *ptx = nvcc_ptx(nvcc, &compilation, error);
    g_autoptr(GBytes) cubin = ptx ? nvcc_cubin(nvcc, ptx, NULL, bench->gpu->own_arch, error) : NULL;
    bench->module = cubin ? gpu_module_load(cubin, error) : NULL;
    bench->prepare = bench->module ? gpu_module_kernel(bench->module, "prepare", error) : NULL;
    bench->rank = bench->prepare ? gpu_module_kernel(bench->module, "rank", error) : NULL;
    return bench->rank != NULL;
}

static bool allocate(Bench *bench, const Reference *reference, GError **error) {
    const struct {
        size_t size;
        const void *data;
    } buffers[BUFFER_COUNT] = {
        [NODES] = {sizeof(Nodes), &reference->nodes},
        [REDUCTIONS] = {reference_fields(BINARY32) * sizeof(Reduction), reference->reductions},
        [INPUTS] = {BATCH_POINTS * sizeof(float), NULL},
        [SINES] = {BATCH_POINTS * sizeof(double), NULL},
        [OUTPUTS] = {BATCH_POINTS * sizeof(float), NULL},
        [WORST] = {WORST_KINDS * sizeof(uint64_t), NULL},
    };
    for (int i = 0; i < BUFFER_COUNT; i++)
        if (!driver_check(cuda.allocate(&bench->buffers[i], buffers[i].size), "allocate memory",
                          error) ||
            (buffers[i].data &&
             !driver_check(cuda.upload(bench->buffers[i], buffers[i].data, buffers[i].size),
                           "send the reference", error)))
            return false;
    return true;
}

static bool rank_solution(Bench *bench, Surveyed *one, uint32_t points, double rtol,
                          GError **error) {
    DevicePointer *at = bench->buffers;
    void *arguments[] = {&at[INPUTS], &at[SINES], &at[OUTPUTS], &points, &rtol, &at[WORST]};
    const char *action = "copy the worst errors";
    return solution_load(one->solution, error) &&
           solution_launch(one->solution, bench->gpu, at[INPUTS], at[OUTPUTS], (int)points,
                           error) &&
           driver_check(cuda.upload(at[WORST], one->worst, sizeof one->worst), action, error) &&
           gpu_launch(bench->gpu, bench->rank, BLOCKS_PER_PROCESSOR * bench->gpu->processors,
                      GPU_BLOCK, arguments, NULL, error) &&
           driver_check(cuda.download(one->worst, at[WORST], sizeof one->worst), action, error);
}

bool survey_on_gpu(const Survey *survey, const Gpu *gpu, Surveyed *solutions, size_t count,
                   GError **error) {
    g_auto(Bench) bench = {.gpu = gpu};
    if (!load_kernels(&bench, error) ||
        !allocate(&bench, reference_for(survey->exercise->target), error))
        return false;
    DevicePointer tiles = gpu->tiles;
    DevicePointer *at = bench.buffers;
    void *arguments[] = {&tiles,      &at[NODES], &at[REDUCTIONS],
                         &at[INPUTS], &at[SINES], &at[OUTPUTS]};
    for (guint first = 0; first < survey->tiles->len; first += BATCH_TILES) {
        const guint batch = MIN(survey->tiles->len - first, BATCH_TILES);
        const uint32_t points = batch * TILE_POINTS;
        if (!driver_check(cuda.upload(tiles, &g_array_index(survey->tiles, Tile, first),
                                      batch * sizeof(Tile)),
                          "send the inputs", error) ||
            !gpu_launch(gpu, bench.prepare, points / GPU_BLOCK, GPU_BLOCK, arguments, NULL, error))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!solutions[i].faulted &&
                !rank_solution(&bench, &solutions[i], points, survey->request.rtol, error))
                return false;
        if (survey->request.progress)
            survey->request.progress("sweeping", (double)first / survey->tiles->len);
    }
    return true;
}
