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
    return !gpu->stuck ||
           fail(error, ERROR_FAULT,
                "the code was still running on the GPU after %d s: an infinite loop?",
                PATIENCE_SECONDS);
}

/* Where a lent variable lies on the card; 0 if the assembler has dropped it. */
static DevicePointer find_variable(const Module *module, const LentVariable *variable) {
    DevicePointer address;
    size_t size = 0;
    const int result =
        cuda.module_symbol(&address, &size, ((const GpuModule *)module)->handle, variable->symbol);
    return result == 0 && size == variable->size ? address : 0;
}

static bool move_variables(const Module *module, const Launch *launch, bool back, GError **error) {
    for (size_t i = 0; i < launch->variable_count; i++) {
        const LentVariable *variable = &launch->variables[i];
        const DevicePointer address = find_variable(module, variable);
        if (address && !driver_check(back ? cuda.download(variable->data, address, variable->size)
                                          : cuda.upload(address, variable->data, variable->size),
                                     "copy a variable", error))
            return false;
    }
    return true;
}

/* Sets places[i] to where an argument's array lies on the card. One that is also a variable, or an
 * earlier argument, is there already. */
static bool send(const Module *module, const Launch *launch, size_t i, DevicePointer *places,
                 GError **error) {
    Gpu *gpu = (Gpu *)module->device;
    const KernelArgument *argument = &launch->arguments[i];
    if (argument->how == PASS_BUFFER)
        places[i] = ((const Buffer *)argument->data)->address;
    for (size_t v = 0; !places[i] && v < launch->variable_count; v++)
        if (launch->variables[v].data == argument->data)
            places[i] = find_variable(module, &launch->variables[v]);
    for (size_t other = 0; !places[i] && other < i; other++)
        if (launch->arguments[other].data == argument->data)
            places[i] = places[other];
    if (places[i])
        return true;
    Buffer **staging = &gpu->staging[i];
    if (!*staging || (*staging)->size < argument->size) {
        buffer_free(*staging);
        *staging = buffer_new(&gpu->device, NULL, MAX(2 * argument->size, STAGING_BYTES), error);
    }
    if (!*staging)
        return false;
    places[i] = (*staging)->address;
    return argument->how == PASS_OUT ||
           driver_check(cuda.upload(places[i], argument->data, argument->size), "send an array",
                        error);
}

bool gpu_launch(const Module *module, Launch *launch, GError **error) {
    TAKE_CARD(gpu, module->device);
    if (!check_free(gpu, error) || !move_variables(module, launch, false, error))
        return false;
    DevicePointer places[ARGUMENT_LIMIT] = {0};
    DevicePointer pointers[ARGUMENT_LIMIT];
    void *values[ARGUMENT_LIMIT];
    size_t count = 0;
    for (; count < ARGUMENT_LIMIT && launch->arguments[count].name; count++) {
        const KernelArgument *argument = &launch->arguments[count];
        if (argument->how != PASS_VALUE && !send(module, launch, count, places, error))
            return false;
        pointers[count] = places[count] + argument->offset;
        values[count] = argument->how == PASS_VALUE ? (void *)argument->data : &pointers[count];
    }

    const Shape grid = shape_or_row(launch->grid, launch->blocks);
    const Shape block = shape_or_row(launch->block, launch->threads);
    const char *action = "launch a kernel";
    Handle kernel;
    float milliseconds = 0;
    if (!driver_check(
            cuda.module_kernel(&kernel, ((const GpuModule *)module)->handle, launch->kernel),
            "find a kernel", error) ||
        !driver_check(cuda.event_record(gpu->start, NULL), action, error) ||
        !driver_check(cuda.launch(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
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
            !driver_check(cuda.download((void *)argument->data, places[i], argument->size),
                          "fetch an array", error))
            return false;
    }
    return move_variables(module, launch, true, error);
}
