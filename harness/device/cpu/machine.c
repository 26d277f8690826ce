#include "harness/device/cpu/machine.h"

enum { POISON = 0xff };

struct Machine {
    const Image *image;
    const GArray *objects;
    Region *regions;
    const char **buffer_names; /* by object */
    GPtrArray *owned;
};

static void *own(Machine *machine, void *memory) {
    g_ptr_array_add(machine->owned, memory);
    return memory;
}

static bool is_shared(const Object *object) {
    return object->storage == STORAGE_SHARED || object->storage == STORAGE_DYNAMIC;
}

/* Every region that locate() can find has its bytes: a thread's come from the routine, and a
 * kernel's arguments from the launch. */
Machine *machine_new(const Image *image, size_t dynamic_shared) {
    const GArray *objects = image->translation->objects;
    Machine *machine = g_new(Machine, 1);
    *machine =
        (Machine){image, objects, g_new0(Region, objects->len), g_new0(const char *, objects->len),
                  g_ptr_array_new_with_free_func(g_free)};
    for (unsigned n = 1; n < objects->len; n++) {
        const Object *object = object_at(objects, n);
        Region *region = &machine->regions[n];
        *region =
            (Region){.data = image->values->pdata[n],
                     .size = object->storage == STORAGE_DYNAMIC ? dynamic_shared : object->size,
                     .address = object->exposed ? object_address(objects, n) : 0,
                     .writable = object->written && object_is_writable(object)};
        if (is_shared(object) || object->storage == STORAGE_ARGUMENT)
            region->data = own(machine, g_malloc0(region->size + 1));
        else if (region->data && region->writable)
            region->data = own(machine, g_memdup2(region->data, region->size));
    }
    return machine;
}

void machine_free(Machine *machine) {
    if (!machine)
        return;
    g_free(machine->regions);
    g_free(machine->buffer_names);
    g_ptr_array_unref(machine->owned);
    g_free(machine);
}

void machine_set_value(Machine *machine, size_t parameter, void *value) {
    machine->regions[argument_object(parameter)].data = value;
}

void machine_set_buffer(Machine *machine, size_t parameter, const char *name, void *data,
                        size_t size, bool writable) {
    const unsigned number = argument_object(parameter) + 1;
    Region *buffer = &machine->regions[number];
    *buffer = (Region){data, size, buffer->address, writable};
    machine->buffer_names[number] = name;
    machine_set_value(machine, parameter, &buffer->address);
}

static char *object_name(const Machine *machine, unsigned number) {
    const PtxVariable *variable = object_at(machine->objects, number)->variable;
    if (!variable)
        return g_strdup(machine->buffer_names[number]);
    /* nvcc gathers a function's arrays into one, and their names are lost. */
    return variable->space == PTX_LOCAL ? g_strdup("local memory") : ptx_demangle(variable->name);
}

static bool report(const Machine *machine, const Pass *pass, Fault *fault) {
    *fault = (Fault){.kind = pass->fault.kind,
                     .block = pass->block,
                     .thread = (uint32_t)pass->fault.item,
                     .offset = pass->fault.offset};
    const int64_t width = pass->fault.width;
    if (!width)
        return false;
    const Region *region = &machine->regions[pass->fault.object];
    g_autofree char *name = object_name(machine, pass->fault.object);
    if (name)
        g_strlcpy(fault->object, name, sizeof fault->object);
    else
        fault->offset = (int64_t)((uint64_t)fault->offset + region->address);
    fault->index = (fault->offset & -width) / width;
    fault->entries = region->size / (uint64_t)width;
    return false;
}

bool machine_launch(Machine *machine, unsigned routine, Grid grid, Fault *fault) {
    const size_t thread_size = machine->image->translation->thread_sizes[routine];
    g_autofree uint8_t *threads = g_malloc0_n(grid.threads, thread_size);
    Pass pass = {.regions = machine->regions,
                 .region_count = machine->objects->len,
                 .count = grid.threads,
                 .blocks = grid.blocks,
                 .threads = threads,
                 .thread_size = thread_size};
    for (pass.block = 0; pass.block < grid.blocks; pass.block++) {
        for (unsigned n = 1; n < pass.region_count; n++)
            if (is_shared(object_at(machine->objects, n)))
                memset(pass.regions[n].data, POISON, pass.regions[n].size);
        pass.fuel = grid.fuel;
        do {
            pass.resuming = pass.waiting;
            pass.waiting = false;
            if (!machine->image->routines[routine](&pass))
                return report(machine, &pass, fault);
            /* A pass visits the threads that have ended, too. One that waits pays for them. */
            pass.fuel -= grid.threads;
        } while (pass.waiting);
    }
    return true;
}

bool machine_evaluate(Machine *machine, unsigned routine, const uint64_t *xs, uint64_t *ys,
                      uint32_t count, Fault *fault) {
    Pass pass = {.regions = machine->regions,
                 .region_count = machine->objects->len,
                 .count = count,
                 .fuel = DEFAULT_FUEL,
                 .xs = xs,
                 .ys = ys};
    return machine->image->routines[routine](&pass) || report(machine, &pass, fault);
}
