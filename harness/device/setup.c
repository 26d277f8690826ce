#include "harness/device/setup.h"

#include "harness/compile/ptx/edit.h"
#include "harness/compile/ptx/usage.h"
#include "harness/compile/tables.h"
#include "harness/device/host/host.h"

/* A setup that went wrong in any way has left no table that is worth measuring. */
static bool check_trace(const HostTrace *trace, GError **error) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events) {
        g_autofree char *fault = fault_describe(&event->fault);
        if (event->fault.kind != FAULT_NONE)
            return fail(error, ERROR_FAULT, "a kernel that --setup launched failed: %s", fault);
        if (event->kind == HOST_ERROR)
            return fail(error, ERROR_FAULT, "in --setup, %s failed with %s: %s", event->call,
                        event->code, event->why);
    }
    if (trace->denied)
        return fail(error, ERROR_INPUT, "--setup asked for %s, which it cannot have",
                    trace->denied);
    if (trace->ending != HOST_ENDED)
        return fail(error, trace->ending == HOST_CRASHED ? ERROR_FAULT : ERROR_INPUT,
                    "--setup did not finish: %s", trace->why);
    return !trace->status ||
           fail(error, ERROR_FAULT, "--setup exited with status %d", trace->status);
}

static bool was_filled(const HostTrace *trace, const char *symbol, GBytes *value) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_FILL && g_str_equal(event->symbol, symbol))
            return true;
    size_t size;
    const char *bytes = g_bytes_get_data(value, &size);
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return true;
    return false;
}

/* The symbols of statics differ between the two compilations, and so names are compared. */
static bool take_variables(Prepared *prepared, const HostTrace *trace, GError **error) {
    prepared->filled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    GHashTableIter next;
    void *symbol;
    void *value;
    for (g_hash_table_iter_init(&next, trace->variables);
         g_hash_table_iter_next(&next, &symbol, &value);) {
        g_autofree char *name = ptx_demangle(symbol);
        if (was_filled(trace, symbol, value) &&
            !g_hash_table_insert(prepared->filled, g_strdup(name), g_bytes_ref(value)))
            return fail(error, ERROR_INPUT, "--setup cannot tell two variables named %s apart",
                        name);
    }
    return true;
}

static bool run_setup(Prepared *prepared, const Device *device, const Method *method,
                      GError **error) {
    g_autofree char *source = method_setup_source(method);
    const Compilation compilation = {source, (const char *const *)method->includes, method->flags,
                                     .arch = device->arch};
    g_autofree char *ptx = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(HostProgram) program = host_build(device->nvcc, &compilation, true, &ptx, &cause);
    if (!program)
        return fail(error, cause->code, "%s%s",
                    cause->code == ERROR_UNSUPPORTED ? "--setup cannot be run: " : "",
                    cause->message);
    g_autoptr(HostTrace) trace = host_run(program, device, &(HostCall){0}, error);
    prepared->caveat = trace ? trace->caveat : NULL;
    return trace && check_trace(trace, error) && take_variables(prepared, trace, error);
}

bool prepare(Prepared *prepared, const Device *device, const Method *method, GError **error) {
    return (!method->host_setup || run_setup(prepared, device, method, error)) &&
           (prepared->ptx =
                method_compile(method, device->nvcc, device->arch, prepared->filled, error));
}

void prepared_clear(Prepared *prepared) {
    ptx_module_free(prepared->ptx);
    g_clear_pointer(&prepared->filled, g_hash_table_unref);
}

static GBytes *value_of(const Prepared *prepared, const PtxVariable *variable) {
    g_autofree char *name = ptx_demangle(variable->name);
    return prepared->filled && variable->space <= PTX_CONST
               ? g_hash_table_lookup(prepared->filled, name)
               : NULL;
}

char *prepared_identity(const Prepared *prepared) {
    g_autofree char *code = ptx_stable_text(prepared->ptx);
    GString *text = g_string_new(code);
    FOR_EACH(const PtxVariable, variable, prepared->ptx->variables) {
        GBytes *value = value_of(prepared, variable);
        g_autofree char *sum =
            value ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, value) : NULL;
        g_string_append(text, sum ? sum : "");
    }
    return g_string_free(text, FALSE);
}

static bool fill_table(Module *module, const Method *method, const PtxModule *ptx, GError **error) {
    const char *symbol = table_variable(method, ptx, NULL)->name;
    g_autoptr(GBytes) entries = table_entries(method);
    if (method->table_kind == TABLE_ARRAY)
        return module->device->fill(module, symbol, g_bytes_get_data(entries, NULL),
                                    g_bytes_get_size(entries), error);
    return module->device->fill_texture(module, symbol, entries,
                                        method->table_kind == TABLE_TEXTURE_LINEAR, error);
}

static bool fill_variable(Module *module, const Prepared *prepared, const PtxVariable *variable,
                          GError **error) {
    g_autofree char *name = ptx_demangle(variable->name);
    GBytes *value = value_of(prepared, variable);
    if (!value || variable->pointers->len ||
        !ptx_usage(prepared->ptx, (const char *[]){METHOD_FUNCTION, NULL}, variable).used)
        return true;
    if (host_holds_pointer(value))
        return fail(error, ERROR_UNSUPPORTED,
                    "--setup leaves a pointer in %s, and only the variables themselves are kept: "
                    "make the table a __device__ array",
                    name);
    return module->device->fill(module, variable->name, g_bytes_get_data(value, NULL),
                                g_bytes_get_size(value), error);
}

Module *prepared_load(const Prepared *prepared, const Device *device, const Method *method,
                      const ModuleSource *source, GError **error) {
    g_autoptr(Module) module = device->load(device, source, error);
    if (!module)
        return NULL;
    module->caveat = module->caveat ? module->caveat : prepared->caveat;
    FOR_EACH(const PtxVariable, variable, prepared->ptx->variables)
        if (!fill_variable(module, prepared, variable, error))
            return NULL;
    return !method->table || fill_table(module, method, prepared->ptx, error)
               ? g_steal_pointer(&module)
               : NULL;
}
