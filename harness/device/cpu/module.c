#include "harness/device/cpu/module.h"

#include "harness/device/cpu/machine.h"

static void entry_free(void *data) {
    CpuEntry *entry = data;
    g_free(entry->name);
    g_free(entry->parameter_sizes);
    g_free(entry);
}

static void variable_free(void *data) {
    g_free(((CpuVariable *)data)->name);
    g_free(data);
}

static CpuEntry *entry_new(const PtxFunction *kernel) {
    const size_t count = kernel->parameters->len;
    CpuEntry *entry = g_new(CpuEntry, 1);
    *entry = (CpuEntry){ptx_demangle(kernel->name), kernel->name, count, g_new(size_t, count)};
    for (size_t i = 0; i < count; i++)
        entry->parameter_sizes[i] = ((PtxVariable *)kernel->parameters->pdata[i])->size;
    return entry;
}

CpuModule *cpu_module_read(const char *ptx, GError **error) {
    PtxModule *parsed = ptx_parse(ptx, error);
    if (!parsed)
        return NULL;
    CpuModule *module = g_new(CpuModule, 1);
    *module = (CpuModule){g_ptr_array_new_with_free_func(entry_free),
                          g_ptr_array_new_with_free_func(variable_free), .ptx = parsed};
    for (unsigned i = 0; i < parsed->functions->len; i++) {
        const PtxFunction *function = parsed->functions->pdata[i];
        if (function->kernel && function->defined)
            g_ptr_array_add(module->entries, entry_new(function));
    }
    for (unsigned i = 0; i < parsed->variables->len; i++) {
        const PtxVariable *declaration = parsed->variables->pdata[i];
        if (declaration->space > PTX_SHARED)
            continue;
        const CpuVariable variable = {ptx_demangle(declaration->name), declaration};
        g_ptr_array_add(module->variables, g_memdup2(&variable, sizeof variable));
    }
    return module;
}

void cpu_module_free(CpuModule *module) {
    if (!module)
        return;
    image_free(module->image);
    g_ptr_array_unref(module->entries);
    g_ptr_array_unref(module->variables);
    ptx_module_free(module->ptx);
    g_free(module);
}

const CpuEntry *cpu_module_entry(const CpuModule *module, const char *name) {
    for (unsigned i = 0; i < module->entries->len; i++) {
        const CpuEntry *entry = module->entries->pdata[i];
        if (g_str_equal(entry->name, name) || g_str_equal(entry->symbol, name))
            return entry;
    }
    return NULL;
}

const CpuVariable *cpu_module_variable(const CpuModule *module, const char *name) {
    for (unsigned i = 0; i < module->variables->len; i++) {
        const CpuVariable *variable = module->variables->pdata[i];
        if (g_str_equal(variable->name, name) || g_str_equal(variable->declaration->name, name))
            return variable;
    }
    return NULL;
}

bool cpu_module_compile(CpuModule *module, const CpuEntry *entry, GError **error) {
    const Root roots[ROUTINE_LIMIT] = {{ptx_function(module->ptx, entry->symbol), false}};
    image_free(module->image);
    module->entry = entry;
    module->image = image_open(module->ptx, roots, error);
    return module->image != NULL;
}

const char *cpu_module_caveat(const CpuModule *module) {
    return module->image->translation->caveat;
}

bool cpu_module_reads(const CpuModule *module, const CpuVariable *variable) {
    const GArray *objects = module->image->translation->objects;
    const unsigned number = objects_find(objects, variable->declaration);
    return number && object_at(objects, number)->read;
}

bool cpu_module_fill(CpuModule *module, const CpuVariable *variable, const void *data, size_t size,
                     GError **error) {
    const PtxVariable *declaration = variable->declaration;
    if (declaration->space == PTX_SHARED)
        return fail(error, ERROR_INPUT, "'%s' is __shared__, so the host cannot fill it",
                    variable->name);
    if (declaration->size != size)
        return fail(error, ERROR_INPUT, "'%s' holds %zu bytes, not %zu", variable->name,
                    (size_t)declaration->size, size);
    image_fill(module->image, declaration, data);
    return true;
}

static bool check_launch(const CpuEntry *entry, const CpuLaunch *launch, GError **error) {
    if (!launch->blocks || !launch->threads || launch->threads > CPU_BLOCK_LIMIT)
        return fail(error, ERROR_INPUT, "a launch needs at least one block, of 1 to %d threads",
                    CPU_BLOCK_LIMIT);
    if (launch->dynamic_shared > CPU_DYNAMIC_SHARED_LIMIT)
        return fail(error, ERROR_INPUT, "a launch has at most %d KB of dynamic shared memory",
                    CPU_DYNAMIC_SHARED_LIMIT >> 10);
    if (launch->argument_count != entry->parameter_count)
        return fail(error, ERROR_INPUT, "%s has %zu parameters, not %zu", entry->name,
                    entry->parameter_count, launch->argument_count);
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const size_t size =
            launch->arguments[i].name ? sizeof(uint64_t) : launch->arguments[i].size;
        if (size != entry->parameter_sizes[i])
            return fail(error, ERROR_INPUT, "parameter %zu of %s has %zu bytes, not %zu", i + 1,
                        entry->name, entry->parameter_sizes[i], size);
    }
    return true;
}

bool cpu_module_launch(const CpuModule *module, const CpuLaunch *launch, CpuFault *fault,
                       GError **error) {
    CpuFault unwanted;
    fault = fault ? fault : &unwanted;
    *fault = (CpuFault){.kind = FAULT_NONE};
    if (!check_launch(module->entry, launch, error))
        return false;
    g_autoptr(Machine) machine = machine_new(module->image, launch->dynamic_shared);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const CpuArgument *argument = &launch->arguments[i];
        if (argument->name)
            machine_set_buffer(machine, i, argument->name, argument->data, argument->size,
                               !argument->read_only);
        else
            machine_set_value(machine, i, argument->data);
    }
    const Grid grid = {launch->blocks, launch->threads,
                       launch->fuel ? (int64_t)MIN(launch->fuel, INT64_MAX) : DEFAULT_FUEL};
    if (machine_launch(machine, 0, grid, fault))
        return true;
    g_autofree char *what = cpu_fault_describe(fault);
    return fail(error, ERROR_FAULT, "%s, in thread %u of block %u", what, fault->thread,
                fault->block);
}
