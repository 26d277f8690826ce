/* Launches on the card. */
#include "harness/device/gpu/card.h"

/* A kernel that runs this long is taken to be in an infinite loop. */
enum { PATIENCE_SECONDS = 20 };

/* The least room for an array, so that growing batches seldom need more. */
enum { STAGING_BYTES = 4 << 20 };

/* Polls, where the driver's own wait could not be given up on. A pause of this process counts for a
 * second at most. */
static bool wait_for(Gpu *gpu, GError **error) {
    gint64 waited = 0;
    int result;
    for (gint64 last = g_get_monotonic_time();
         (result = cuda.event_query(gpu->stop)) == CUDA_NOT_READY;) {
        const gint64 now = g_get_monotonic_time();
        waited += MIN(now - last, G_TIME_SPAN_SECOND);
        last = now;
        gpu->stuck = waited > PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
        if (gpu->stuck)
            break;
        if (waited > 200 * G_TIME_SPAN_MILLISECOND)
            g_usleep(1000);
    }
    return gpu->stuck || driver_check(result, "run a kernel", error);
}

static bool check_free(const Gpu *gpu, GError **error) {
    return !gpu->stuck || fail(error, ERROR_FAULT,
                               "the code was still running on the GPU after %d s: an endless loop?",
                               PATIENCE_SECONDS);
}

/* Gives what the driver takes for an argument: where its value lies. */
static void *send(Gpu *gpu, const KernelArgument *argument, Buffer **staging, GError **error) {
    if (argument->how == PASS_VALUE)
        return (void *)argument->data;
    if (argument->how == PASS_BUFFER)
        return &((Buffer *)argument->data)->address;
    if (!*staging || (*staging)->size < argument->size) {
        buffer_free(*staging);
        *staging = buffer_new(&gpu->device, NULL, MAX(2 * argument->size, STAGING_BYTES), error);
    }
    return *staging &&
                   (argument->how == PASS_OUT ||
                    driver_check(cuda.upload((*staging)->address, argument->data, argument->size),
                                 "send an array", error))
               ? &(*staging)->address
               : NULL;
}

bool gpu_launch(const Module *module, Launch *launch, GError **error) {
    TAKE_CARD(gpu, module->device);
    if (!check_free(gpu, error))
        return false;
    void *values[ARGUMENT_LIMIT];
    size_t count = 0;
    for (; count < ARGUMENT_LIMIT && launch->arguments[count].name; count++)
        if (!(values[count] = send(gpu, &launch->arguments[count], &gpu->staging[count], error)))
            return false;

    const char *action = "launch a kernel";
    Handle kernel;
    float milliseconds = 0;
    if (!driver_check(
            cuda.module_kernel(&kernel, ((const GpuModule *)module)->handle, launch->kernel),
            "find a kernel", error) ||
        !driver_check(cuda.event_record(gpu->start, NULL), action, error) ||
        !driver_check(cuda.launch(kernel, launch->blocks, 1, 1, launch->threads, 1, 1,
                                  (unsigned)launch->dynamic_shared, NULL, values, NULL),
                      action, error) ||
        !driver_check(cuda.event_record(gpu->stop, NULL), action, error) || !wait_for(gpu, error) ||
        !check_free(gpu, error) ||
        !driver_check(cuda.event_elapsed(&milliseconds, gpu->start, gpu->stop), action, error))
        return false;
    launch->seconds = milliseconds / 1e3;

    for (size_t i = 0; i < count; i++) {
        const KernelArgument *argument = &launch->arguments[i];
        if ((argument->how == PASS_OUT || argument->how == PASS_IN_OUT) &&
            !gpu->device.read(gpu->staging[i], (void *)argument->data, argument->size, error))
            return false;
    }
    return true;
}
