#include "harness/jobs/grader/run/rig.h"

#include "harness/compile/ptx/edit.h"
#include "reference/exact.h"

/* Instructions that a thread's loops may run. Copying the whole of the largest table takes fewer,
 * and a solution that used them all in every test would still be graded in seconds. */
enum { FUEL_PER_THREAD = 1 << 17, LARGE_FUEL_PER_THREAD = 1 << 21 };

enum { PADDED_BYTES = 60 << 10, FLOAT4_BYTES = 16 };

Rig *rig_new(const Solution *solution, const Device *device, bool padded, GError **error) {
    g_autoptr(Rig) rig = g_new(Rig, 1);
    *rig = (Rig){solution, .device = device};
    if (!solution->kernel) /* host code loads what it launches */
        return g_steal_pointer(&rig);
    const PtxVariable *table = solution->table;
    if (padded && table && host_lends(table) && table->size < PADDED_BYTES)
        rig->padding = (PADDED_BYTES - table->size) / 2 / FLOAT4_BYTES * FLOAT4_BYTES;
    g_autofree char *text = rig->padding
                                ? ptx_resize(solution->ptx, table, PADDED_BYTES, rig->padding)
                                : g_strdup(solution->ptx->text);
    const ModuleSource source = {text, solution->ptx->options, solution->kernel->name};
    rig->module = device->load(device, &source, error);
    return rig->module ? g_steal_pointer(&rig) : NULL;
}

void rig_free(Rig *rig) {
    if (rig)
        module_free(rig->module);
    g_free(rig);
}

static bool fill_table(const Rig *rig, const double *entries, GError **error) {
    const Solution *solution = rig->solution;
    const size_t width = (size_t)solution->table_format.width / 8;
    const size_t size = rig->padding ? PADDED_BYTES : solution->table->size;
    g_autofree char *bytes = g_malloc0(size);
    for (int k = 0; k < solution->table_count; k++) {
        const uint64_t bits = exact_round_double(solution->table_format, entries[k], MPFR_RNDN);
        memcpy(bytes + rig->padding + k * width, &bits, width);
    }
    return rig->device->fill(rig->module, solution->table->name, bytes, size, error);
}

static bool fill_variable(const Rig *rig, const PtxVariable *variable, GHashTable *values,
                          GError **error) {
    GBytes *left = values ? g_hash_table_lookup(values, variable->name) : NULL;
    g_autofree void *first = g_malloc0(variable->size);
    if (variable->initial->len)
        memcpy(first, variable->initial->data, variable->initial->len);
    return rig->device->fill(rig->module, variable->name,
                             left ? g_bytes_get_data(left, NULL) : first, variable->size, error);
}

bool rig_prepare(const Rig *rig, const Setup *setup, Kernel *kernel, GError **error) {
    const Solution *solution = rig->solution;
    const Exercise *exercise = solution->exercise;
    const Signature *signature = &exercise->signature;
    *kernel = (Kernel){
        rig->device,   signature,
        TAKES_RESULTS, setup->large ? LARGE_FUEL_PER_THREAD : FUEL_PER_THREAD,
        setup->large,  .slack = setup->slack ? (size_t)16 * MAX(exercise->n, PTX_BLOCK_LIMIT) : 0};
    if (setup->through_host) {
        kernel->host = solution->build->host;
        /* Only `solve` is known to want device memory. Any other launcher may take the host's. */
        kernel->call = (HostCall){.fuel_per_thread = LARGE_FUEL_PER_THREAD,
                                  .spot_check = true,
                                  .managed = !exercise->solve &&
                                             g_strcmp0(solution->build->launcher, "solve") != 0,
                                  .input = exercise->input,
                                  .arguments = exercise->arguments,
                                  .seconds = (unsigned)exercise->host_seconds};
        return true;
    }
    kernel->module = rig->module;
    kernel->symbol = solution->kernel->name;
    kernel->grid = setup->grid;
    kernel->block = setup->block;
    kernel->dynamic_shared = setup->dynamic_shared;
    FOR_EACH(const PtxVariable, parameter, solution->kernel->parameters)
        if (signature->order[parameter_index] == TAKES_COUNT)
            kernel->count_size = parameter->size;
    FOR_EACH(const PtxVariable, variable, solution->variables)
        if (!fill_variable(rig, variable, setup->variables, error))
            return false;
    return !setup->entries || fill_table(rig, setup->entries, error);
}
