#include "harness/device/gpu/gpu.h"

#include "harness/device/gpu/program.h"

enum { MAX_TILES = 1 << 15 };

static bool stuck;

bool gpu_is_stuck(void) {
    return stuck;
}

void gpu_release(DevicePointer memory) {
    if (memory && !stuck)
        cuda.release(memory);
}

static void release(Device *device) {
    const Gpu *gpu = (Gpu *)device;
    const DevicePointer buffers[] = {gpu->tiles, gpu->scores, gpu->open, gpu->open_count,
                                     gpu->values};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        gpu_release(buffers[i]);
    if (gpu->stop && !stuck) {
        cuda.event_destroy(gpu->start);
        cuda.event_destroy(gpu->stop);
    }
}

/* A driver takes machine code from any toolkit of its own major version, and from older ones. */
static bool check_versions(const Gpu *gpu, const Nvcc *nvcc, GError **error) {
    const char *card = gpu->device.model;
    const int major = (int)g_ascii_strtoll(nvcc->version, NULL, 10);
    if (gpu->own_arch < OLDEST_ARCH)
        return fail(error, ERROR_UNSUPPORTED, "the %s is sm_%d, and sinescope needs sm_%d or later",
                    card, gpu->own_arch, OLDEST_ARCH);
    if (driver_cuda_major() < major)
        return fail(error, ERROR_UNSUPPORTED,
                    "the NVIDIA driver, %s, is too old for code from nvcc %s. Install a driver for "
                    "CUDA %d%s, or name an nvcc of CUDA %d with --nvcc",
                    gpu->device.driver, nvcc->version, major,
                    major == 13 ? " (release 580 or later)" : "", driver_cuda_major());
    if (!nvcc_knows(nvcc, gpu->own_arch))
        return fail(error, ERROR_UNSUPPORTED,
                    "the %s is sm_%d, which is newer than nvcc %s. Install the toolkit that goes "
                    "with the driver, %s, and put it first on PATH or name it with --nvcc",
                    card, gpu->own_arch, nvcc->version, gpu->device.driver);
    return gpu->device.arch <= gpu->own_arch ||
           fail(error, ERROR_MACHINE, "the %s is sm_%d, and this needs sm_%d or later", card,
                gpu->own_arch, gpu->device.arch);
}

static bool identify(Gpu *gpu, const Nvcc *nvcc, int arch, unsigned card, GError **error) {
    int cards = 0;
    int device = 0;
    int major = 0;
    int minor = 0;
    char name[256] = "";
    Handle context;
    const char *action = "open the GPU";
    if (!driver_check(cuda.device_count(&cards), action, error) ||
        !driver_check(cuda.device(&device, (int)(card % (unsigned)MAX(cards, 1))), action, error) ||
        !driver_check(cuda.device_name(name, sizeof name, device), action, error) ||
        !driver_check(cuda.device_attribute(&major, ATTRIBUTE_MAJOR, device), action, error) ||
        !driver_check(cuda.device_attribute(&minor, ATTRIBUTE_MINOR, device), action, error) ||
        !driver_check(cuda.device_attribute(&gpu->processors, ATTRIBUTE_PROCESSORS, device), action,
                      error))
        return false;
    gpu->own_arch = 10 * major + minor;
    gpu->device.arch = arch ? arch : gpu->own_arch;
    gpu->device.model = g_strdup(name);
    gpu->device.driver = driver_describe();
    return check_versions(gpu, nvcc, error) &&
           driver_check(cuda.context_retain(&context, device), action, error) &&
           driver_check(cuda.context_set(context), action, error);
}

static bool allocate(Gpu *gpu, GError **error) {
    const char *action = "allocate memory";
    return driver_check(cuda.allocate(&gpu->tiles, MAX_TILES * sizeof(Tile)), action, error) &&
           driver_check(cuda.allocate(&gpu->scores, MAX_TILES * sizeof(TileScore)), action,
                        error) &&
           driver_check(cuda.allocate(&gpu->open, OPEN_CAPACITY * sizeof(OpenPoint)), action,
                        error) &&
           driver_check(cuda.allocate(&gpu->open_count, sizeof(uint64_t)), action, error) &&
           driver_check(cuda.allocate(&gpu->values, GPU_VALUES * sizeof(uint64_t)), action,
                        error) &&
           driver_check(cuda.event_create(&gpu->start, 0), action, error) &&
           driver_check(cuda.event_create(&gpu->stop, 0), action, error);
}

Device *gpu_open(const Nvcc *nvcc, int arch, unsigned card, bool *present, GError **error) {
    *present = driver_load(error);
    if (!*present)
        return NULL;
    Gpu *gpu = g_new0(Gpu, 1);
    g_autoptr(Device) device = &gpu->device;
    *device = (Device){.name = "gpu",
                       .max_tiles = MAX_TILES,
                       .prepare = gpu_program_prepare,
                       .load = gpu_program_load,
                       .release = release};
    if (!identify(gpu, nvcc, arch, card, error) || !allocate(gpu, error))
        return NULL;
    device->min_tiles = 4 * (size_t)gpu->processors;
    return g_steal_pointer(&device);
}

/* Polls, where the driver's own wait could not be given up on. A pause of this process counts for a
 * second at most. */
static bool wait_for(Handle event, GError **error) {
    gint64 waited = 0;
    int result;
    for (gint64 last = g_get_monotonic_time();
         (result = cuda.event_query(event)) == CUDA_NOT_READY;) {
        const gint64 now = g_get_monotonic_time();
        waited += MIN(now - last, G_TIME_SPAN_SECOND);
        last = now;
        if (waited > GPU_PATIENCE_SECONDS * G_TIME_SPAN_SECOND) {
            stuck = true;
            return fail(error, ERROR_FAULT,
                        "the code was still running on the GPU after %d s: an endless loop?",
                        GPU_PATIENCE_SECONDS);
        }
        if (waited > 200 * G_TIME_SPAN_MILLISECOND)
            g_usleep(1000);
    }
    return driver_check(result, "run a kernel", error);
}

bool gpu_launch(const Gpu *gpu, Handle kernel, unsigned blocks, unsigned threads, void **arguments,
                double *seconds, GError **error) {
    const char *action = "launch a kernel";
    float milliseconds;
    if (!driver_check(cuda.event_record(gpu->start, NULL), action, error) ||
        !driver_check(cuda.launch(kernel, blocks, 1, 1, threads, 1, 1, 0, NULL, arguments, NULL),
                      action, error) ||
        !driver_check(cuda.event_record(gpu->stop, NULL), action, error) ||
        !wait_for(gpu->stop, error) ||
        !driver_check(cuda.event_elapsed(&milliseconds, gpu->start, gpu->stop), action, error))
        return false;
    if (seconds)
        *seconds = milliseconds / 1e3;
    return true;
}
