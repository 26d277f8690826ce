/* A program's launches. Each is run on the device that checks it first, since a fault on a card
 * would spoil the card for all that follows. */
#include "harness/device/host/session.h"

#include "harness/compile/ptx/usage.h"
#include "harness/support/process.h"

enum { SHARED_LIMIT = 48 << 10 };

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

/* A parameter of eight bytes that points into an allocation becomes that array. */
static void pass_arguments(Session *session, const PtxFunction *kernel, Launch *launch) {
    const char *value = session->request.data;
    FOR_EACH(const PtxVariable, parameter, kernel->parameters) {
        HostArgument *seen = &session->event.arguments[parameter_index];
        KernelArgument *passed = &launch->arguments[parameter_index];
        const char *name =
            session_keep(session, text_printf("argument %u", parameter_index + 1).text);
        memcpy(&seen->bits, value, MIN(parameter->size, sizeof seen->bits));
        *passed = (KernelArgument){PASS_VALUE, name, value, .size = parameter->size};
        value += parameter->size;
        if (parameter->size != sizeof seen->bits)
            continue;
        Allocation *array = memory_find(session, seen->bits);
        seen->points = array                         ? POINTS_TO_DEVICE
                       : is_host_address(seen->bits) ? POINTS_TO_HOST
                                                     : POINTS_NOWHERE;
        if (!array)
            continue;
        *passed = (KernelArgument){PASS_IN_OUT, array->name ? array->name : name,
                                   memory_bytes(session, array), array->size,
                                   seen->bits - array->address};
        seen->room = array->size - passed->offset;
        if (array->kernel && array->kernel != kernel)
            array->filled = array->size;
        array->kernel = kernel;
        seen->filled = array->filled - MIN(array->filled, passed->offset);
    }
}

/* The time that loading takes is not the program's. */
static bool launch_on(Session *session, const Device *device, Launch *launch, GError **error) {
    const double start = thread_seconds();
    const Module *module = program_module(session->program, device, launch->kernel, error);
    launch->deadline = session->deadline += thread_seconds() - start;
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
        return "a kernel is given a pointer to device memory inside a struct, an array or a "
               "variable";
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
static Code record_launch(Session *session, const Launch *launch) {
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
    return session_record(session, HOST_LAUNCH);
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
    Launch launch = {kernel->name, .grid = event->grid, event->block, event->dynamic_shared,
                     .spot_check = session->call->spot_check};
    pass_arguments(session, kernel, &launch);
    const Code code = check_configuration(session, kernel);
    if (code)
        return code;
    if (volume(event->grid) > UINT32_MAX)
        return session_end(session, HOST_CUT_SHORT, "it launches %.0f blocks at once",
                           volume(event->grid));
    launch.blocks = (uint32_t)volume(event->grid);
    launch.threads = (uint32_t)volume(event->block);
    launch.fuel = session->call->fuel_per_thread * launch.threads;

    if (session->call->count_writes)
        launch.counted = memory_bytes(session, memory_find(session, session->buffers[1]));

    memory_wake(session);
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(LentVariable));
    FOR_EACH_VALUE(const Allocation, allocation, session->allocations)
        if (allocation->variable) {
            const LentVariable lent = {allocation->variable->name,
                                       memory_bytes(session, allocation), allocation->size};
            g_array_append_val(variables, lent);
        }
    launch.variables = (const LentVariable *)variables->data;
    launch.variable_count = variables->len;
    event->variables = memory_variables(session);

    const Device *device = session->device;
    g_autoptr(GError) cause = NULL;
    if (device == device->checker || rehearse(session, &launch, &cause))
        launch_on(session, device, &launch, &cause);
    if (cause && cause->code == ERROR_MACHINE)
        session->failure = g_steal_pointer(&cause);
    else if (cause && launch.fault.kind == FAULT_NONE && thread_seconds() > session->deadline)
        session_end(session, HOST_CUT_SHORT, TOO_MUCH_WORK, SECONDS_BUDGET);
    else if (cause && launch.fault.kind == FAULT_NONE)
        session_end(session, HOST_CUT_SHORT, "a kernel of it cannot be run: %s", cause->message);
    return record_launch(session, &launch);
}
