/* A program's launches. Each is run on the device that checks it first, since a fault on a card
 * would spoil the card for all that follows. */
#include "harness/device/host/session.h"

#include "harness/compile/ptx/usage.h"

/* Setting a launch up costs as much as this many instructions. */
enum { LAUNCH_WORK = 1 << 16, SHARED_LIMIT = 48 << 10 };

/* A multiprocessor's registers lie in four banks, and a warp takes its own from one of them, eight
 * for each thread at a time. A thread has at most 255, so a block of 256 threads always fits. */
enum { BANKS = 4, BANK_REGISTERS = 16384, WARP = 32, REGISTER_STEP = 8, ALWAYS_FITS = 256 };

/* Where a position-independent program has its data, heap and stack. No count is so large, and no
 * normal double so small. */
static bool is_host_address(uint64_t bits) {
    return bits >= UINT64_C(1) << 46 && bits < UINT64_C(1) << 48 && !is_device_address(bits);
}

/* Gives NULL unless its parameters fit a request. */
static const PtxFunction *find_kernel(Session *session) {
    void *stub = (void *)session->request.arguments[0];
    const PtxFunction *kernel = g_hash_table_lookup(session->kernels, stub);
    if (!kernel) {
        if (g_hash_table_contains(session->unknown, stub))
            session_end(session, HOST_CUT_SHORT,
                        "it launches a kernel that is not in its device code");
        session_refuse(session, CODE_InvalidDeviceFunction, "the function is not a kernel");
        return NULL;
    }
    session->event.symbol = session_keep(session, kernel->name);
    size_t size = 0;
    FOR_EACH(const PtxVariable, parameter, kernel->parameters)
        size += MIN(parameter->size, DATA_BYTES + 1);
    if (kernel->parameters->len <= PARAMETER_LIMIT && size <= DATA_BYTES)
        return kernel;
    session_end(session, HOST_CUT_SHORT,
                "a kernel has more than %d parameters, or %d bytes of them", PARAMETER_LIMIT,
                DATA_BYTES);
    return NULL;
}

Code answer_parameters(Session *session) {
    const PtxFunction *kernel = find_kernel(session);
    if (!kernel)
        return CODE_InvalidDeviceFunction;
    FOR_EACH(const PtxVariable, parameter, kernel->parameters)
        session->reply.values[parameter_index] = parameter->size;
    return CODE_SUCCESS;
}

/* 0 if they are not known. */
static unsigned registers_of(Session *session, const PtxFunction *kernel) {
    g_autoptr(GError) cause = NULL;
    const unsigned registers =
        program_registers(session->program, session->device->nvcc, kernel->name, &cause);
    if (cause && cause->code == ERROR_MACHINE)
        session->failure = g_steal_pointer(&cause);
    return registers;
}

static unsigned threads_that_fit(unsigned registers) {
    const unsigned steps = MAX((registers + REGISTER_STEP - 1) / REGISTER_STEP, 1);
    return BANK_REGISTERS / (steps * REGISTER_STEP * WARP) * BANKS * WARP;
}

Code answer_attributes(Session *session) {
    const PtxFunction *kernel = find_kernel(session);
    if (!kernel)
        return CODE_InvalidDeviceFunction;
    const unsigned registers = registers_of(session, kernel);
    session->reply.values[0] = MIN(kernel->most_threads, threads_that_fit(registers));
    session->reply.values[1] = registers;
    session->reply.values[2] = (uint64_t)session->program->arch;
    return CODE_SUCCESS;
}

static double volume(Shape shape) {
    return (double)shape.x * shape.y * shape.z;
}

/* Static and dynamic together; or 0, where the assembler's check of the first is enough. */
static uint64_t shared_bytes(const Session *session, const PtxFunction *kernel) {
    const PtxModule *ptx = session->program->ptx;
    uint64_t size = session->event.dynamic_shared;
    FOR_EACH(const PtxVariable, variable, ptx->variables)
        if (size && size <= SHARED_LIMIT && variable->space == PTX_SHARED &&
            ptx_usage(ptx, (const char *[]){kernel->name, NULL}, variable).used)
            size += variable->size;
    return size;
}

static Code check_configuration(Session *session, const PtxFunction *kernel) {
    const Shape grid = session->event.grid;
    const Shape block = session->event.block;
    const bool before_13 = g_ascii_strtoll(session->device->nvcc->version, NULL, 10) < 13;
    const Code bad_shape = before_13 ? CODE_InvalidConfiguration : CODE_InvalidValue;
    if (!volume(grid) || !volume(block))
        return session_refuse(session, bad_shape, "%s",
                              volume(grid) ? "the block has no threads" : "the grid has no blocks");
    if (volume(block) > PTX_BLOCK_LIMIT)
        return session_refuse(session, bad_shape, "the block has %.0f threads, and %d is the most",
                              volume(block), PTX_BLOCK_LIMIT);
    if (block.z > 64 || grid.x > INT32_MAX || MAX(grid.y, grid.z) > UINT16_MAX)
        return session_refuse(
            session, bad_shape,
            "a grid is at most 2147483647 by 65535 by 65535, and a block 64 deep");
    if (volume(block) > kernel->most_threads)
        return session_refuse(session, CODE_InvalidValue,
                              "the block has %.0f threads, and __launch_bounds__ allows %u",
                              volume(block), kernel->most_threads);
    const uint64_t shared = shared_bytes(session, kernel);
    if (shared > SHARED_LIMIT)
        return session_refuse(session, CODE_InvalidValue,
                              "the block has %zu bytes of shared memory, and %d is the most",
                              shared, SHARED_LIMIT);
    const unsigned registers = volume(block) > ALWAYS_FITS ? registers_of(session, kernel) : 0;
    if (volume(block) > threads_that_fit(registers))
        return session_refuse(
            session, CODE_LaunchOutOfResources,
            "the block has %.0f threads, and with %u registers for each, %u are the most",
            volume(block), registers, threads_that_fit(registers));
    return CODE_SUCCESS;
}

/* Any aligned eight bytes of a parameter that point into an allocation become that array. Sets
 * arrays[i] for each such argument i. */
static void pass_arguments(Session *session, const PtxFunction *kernel, Launch *launch,
                           Allocation **arrays) {
    char *value = session->request.data;
    guint count = kernel->parameters->len;
    FOR_EACH(const PtxVariable, parameter, kernel->parameters) {
        HostArgument *seen = &session->event.arguments[parameter_index];
        const char *name =
            session_keep(session, text_printf("argument %u", parameter_index + 1).text);
        memcpy(&seen->bits, value, MIN(parameter->size, sizeof seen->bits));
        launch->arguments[parameter_index] =
            (KernelArgument){PASS_VALUE, name, value, .size = parameter->size};
        const bool whole = parameter->size == sizeof seen->bits;
        seen->points = whole && is_host_address(seen->bits) ? POINTS_TO_HOST : POINTS_NOWHERE;
        for (uint64_t at = 0, word; at + sizeof word <= parameter->size; at += sizeof word) {
            memcpy(&word, value + at, sizeof word);
            Allocation *array = memory_find(session, word);
            if (!array || (!whole && count == ARGUMENT_LIMIT))
                continue;
            const guint i = whole ? parameter_index : count++;
            arrays[i] = array;
            launch->arguments[i] = (KernelArgument){PASS_IN_OUT,
                                                    array->name ? array->name : name,
                                                    memory_bytes(session, array),
                                                    array->size,
                                                    word - array->address,
                                                    whole ? NULL : value + at};
        }
        if (arrays[parameter_index]) {
            seen->points = POINTS_TO_DEVICE;
            seen->room = arrays[parameter_index]->size - launch->arguments[parameter_index].offset;
        }
        value += parameter->size;
    }
}

/* What another kernel is given, it may fill and may fetch. */
static void hand_over(Session *session, const PtxFunction *kernel, const Launch *launch,
                      Allocation **arrays) {
    for (guint i = 0; i < ARGUMENT_LIMIT; i++) {
        Allocation *array = arrays[i];
        if (!array)
            continue;
        if (array->kernel && array->kernel != kernel) {
            array->filled = array->size;
            memory_fetch(session, array, array->size, session->event.symbol);
        }
        array->kernel = kernel;
        if (!launch->arguments[i].member)
            session->event.arguments[i].filled =
                array->filled - MIN(array->filled, launch->arguments[i].offset);
    }
}

static bool launch_on(Session *session, const Device *device, Launch *launch, GError **error) {
    const Module *module = program_module(session->program, device, launch->kernel, error);
    if (module && module->caveat && device == session->device)
        session->trace->caveat = module->caveat;
    return module && device->launch(module, launch, error);
}

static void *copy_once(GHashTable *copies, const void *data, size_t size) {
    if (!g_hash_table_contains(copies, data))
        g_hash_table_insert(copies, (void *)data, memcpy(g_malloc(size + 1), data, size));
    return g_hash_table_lookup(copies, data);
}

/* Runs it on the checker, with copies of all that it could change. */
static bool rehearse(Session *session, Launch *launch, GError **error) {
    g_autoptr(GHashTable) copies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree LentVariable *variables =
        g_memdup2(launch->variables, launch->variable_count * sizeof *variables);
    Launch trial = *launch;
    trial.variables = variables;
    for (size_t i = 0; i < trial.variable_count; i++)
        variables[i].data = copy_once(copies, variables[i].data, variables[i].size);
    for (size_t i = 0; i < ARGUMENT_LIMIT; i++)
        if (trial.arguments[i].how == PASS_IN_OUT)
            trial.arguments[i].data =
                copy_once(copies, trial.arguments[i].data, trial.arguments[i].size);
    const bool done = launch_on(session, session->device->checker, &trial, error);
    GHashTableIter each;
    void *original;
    void *copy;
    for (g_hash_table_iter_init(&each, copies); g_hash_table_iter_next(&each, &original, &copy);)
        FOR_EACH_VALUE(Extent, extent, launch->extents)
            extent->array = extent->array == copy ? original : extent->array;
    launch->fault = trial.fault;
    launch->stored_pointer = trial.stored_pointer;
    return done;
}

/* The checker gives each array addresses of its own, for one launch. So it cannot follow a pointer
 * that comes by another way than a parameter, nor compare those of two parameters. */
static const char *doubt_fault(const Session *session, const Launch *launch) {
    const Fault *fault = &launch->fault;
    if (fault->kind != FAULT_READ && fault->kind != FAULT_WRITE)
        return NULL;
    if (!*fault->object && memory_find(session, (uint64_t)fault->offset))
        return "a kernel is given a pointer to device memory inside an array or a variable";
    if (session->stored_pointers)
        return "a kernel may follow a pointer that another one stored";
    const KernelArgument *arguments = launch->arguments;
    for (size_t i = 0; i < ARGUMENT_LIMIT; i++)
        for (size_t other = 0; arguments[i].how == PASS_IN_OUT && other < i; other++)
            if (arguments[other].data == arguments[i].data &&
                arguments[other].offset != arguments[i].offset)
                return "a kernel went out of bounds, perhaps only because it compares two "
                       "parameters that point into one allocation";
    return NULL;
}

/* As on a card, the launch itself succeeds, and the calls after it fail. */
static void note_ending(Session *session, const Launch *launch) {
    static const Code CODES[] = {
        [FAULT_READ] = CODE_IllegalAddress,      [FAULT_WRITE] = CODE_IllegalAddress,
        [FAULT_READ_ONLY] = CODE_IllegalAddress, [FAULT_MISALIGNED] = CODE_MisalignedAddress,
        [FAULT_RACE] = CODE_LaunchFailure,       [FAULT_WARP_MASK] = CODE_LaunchFailure,
        [FAULT_ENDLESS] = CODE_LaunchTimeout,    [FAULT_DIVISION] = CODE_LaunchFailure,
        [FAULT_TRAP] = CODE_LaunchFailure,       [FAULT_ASSERT] = CODE_Assert,
        [FAULT_SPACE] = CODE_IllegalAddress,     [FAULT_GLOBAL_RACE] = CODE_LaunchFailure};
    const char *doubt = doubt_fault(session, launch);
    if (doubt)
        session_end(session, HOST_CUT_SHORT, "%s", doubt);
    else
        session->event.fault = launch->fault;
    session->trace->most_written = MAX(session->trace->most_written, launch->most_written);
    session->stored_pointers |= launch->stored_pointer;
    session->sticky = CODES[launch->fault.kind];
}

static void run_kernel(Session *session, Launch *launch) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(LentVariable));
    FOR_EACH_VALUE(const Allocation, allocation, session->allocations) {
        uint8_t *bytes = memory_bytes(session, allocation);
        if (allocation->variable)
            g_array_append_vals(
                variables, &(LentVariable){allocation->variable->name, bytes, allocation->size}, 1);
        else if (session->call->count_writes && allocation_index == 1)
            launch->counted = bytes;
    }
    launch->variables = (const LentVariable *)variables->data;
    launch->variable_count = variables->len;
    session->work -= LAUNCH_WORK;

    const Device *device = session->device;
    g_autoptr(GError) cause = NULL;
    if (device == device->checker || rehearse(session, launch, &cause))
        launch_on(session, device, launch, &cause);
    if (cause && cause->code == ERROR_MACHINE)
        session->failure = g_steal_pointer(&cause);
    else if (cause && launch->fault.kind == FAULT_NONE && session->work < 0)
        session_end(session, HOST_CUT_SHORT, TOO_MUCH_WORK);
    else if (cause && launch->fault.kind == FAULT_NONE)
        session_end(session, HOST_CUT_SHORT, "a kernel of it cannot be run: %s", cause->message);
    note_ending(session, launch);
    FOR_EACH_VALUE(Extent, extent, launch->extents)
        FOR_EACH_VALUE(const Allocation, allocation, session->allocations)
            if (extent->array == memory_bytes(session, allocation)) {
                extent->start += allocation->address;
                extent->end += allocation->address;
            }
}

static void perform_launch(Session *session, GArray *extents) {
    HostEvent *event = &session->event;
    const PtxFunction *kernel = ptx_function(session->program->ptx, event->symbol);
    const uint32_t threads = (uint32_t)volume(event->block);
    Launch launch = {kernel->name,
                     (uint32_t)volume(event->grid),
                     threads,
                     .grid = event->grid,
                     event->block,
                     event->dynamic_shared,
                     .fuel = session->call->fuel_per_thread * threads,
                     session->call->spot_check,
                     &session->work,
                     extents};
    Allocation *arrays[ARGUMENT_LIMIT] = {0};
    pass_arguments(session, kernel, &launch, arrays);
    hand_over(session, kernel, &launch, arrays);
    event->variables = memory_variables(session);
    if (session->kept > KEPT_BUDGET)
        session_end(session, HOST_CUT_SHORT, "its device variables take more than %d MB to record",
                    KEPT_BUDGET >> 20);
    else if (extents)
        run_kernel(session, &launch);
    session_record(session, event, HOST_LAUNCH);
}

Code answer_launch(Session *session) {
    const uint64_t *arguments = session->request.arguments;
    HostEvent *event = &session->event;
    event->dynamic_shared = arguments[1];
    event->grid = (Shape){arguments[2], arguments[3], arguments[4]};
    event->block = (Shape){arguments[5], arguments[6], arguments[7]};
    const PtxFunction *kernel = find_kernel(session);
    if (!kernel)
        return CODE_InvalidDeviceFunction;
    Allocation *arrays[ARGUMENT_LIMIT] = {0};
    pass_arguments(session, kernel, &(Launch){0}, arrays);
    const Code code = check_configuration(session, kernel);
    if (code)
        return code;
    if (volume(event->grid) > UINT32_MAX)
        return session_end(session, HOST_CUT_SHORT, "it launches %.0f blocks at once",
                           volume(event->grid));
    memory_wake(session);
    bool visible = false;
    for (int i = 0; i < ARGUMENT_LIMIT; i++)
        visible |= arrays[i] && memory_is_visible(session, arrays[i]);
    FOR_EACH_VALUE(const Allocation, allocation, session->allocations)
        visible |= allocation->variable && memory_is_visible(session, allocation);
    return queue_add(session, perform_launch, visible, WORK_QUEUED);
}
