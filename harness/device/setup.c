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

static bool fail_to_keep(const char *name, GError **error) {
    return fail(error, ERROR_UNSUPPORTED,
                "--setup leaves a pointer in %s, and only the variables themselves are kept: "
                "make the table a __device__ array",
                name);
}

/* One with an initialiser counts, since the setup may have changed it to zeros. */
static bool was_filled(const HostTrace *trace, const PtxVariable *variable, GBytes *value) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_FILL && g_str_equal(event->symbol, variable->name))
            return true;
    size_t size;
    const char *bytes = g_bytes_get_data(value, &size);
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return true;
    return variable->initial->len > 0;
}

static bool kernel_may_write(const HostTrace *trace, const PtxModule *ptx,
                             const PtxVariable *variable) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_LAUNCH &&
            ptx_usage(ptx, (const char *[]){event->symbol, NULL}, variable).written)
            return true;
    return false;
}

/* The symbols of statics differ between the two compilations, and so names are compared. The trace
 * lacks a variable that starts out with addresses in it, so a change to one would be lost. */
static bool take_variables(Prepared *prepared, const HostTrace *trace, const PtxModule *ptx,
                           GError **error) {
    prepared->filled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    FOR_EACH(const PtxVariable, variable, ptx->variables) {
        g_autofree char *name = ptx_demangle(variable->name);
        if (variable->pointers->len && variable->space != PTX_CONST &&
            kernel_may_write(trace, ptx, variable))
            return fail_to_keep(name, error);
        GBytes *value = g_hash_table_lookup(trace->variables, variable->name);
        if (value && was_filled(trace, variable, value) &&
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
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(HostProgram) program = host_build(device->nvcc, &compilation, true, &text, &cause);
    if (!program)
        return fail(error, cause->code, "%s%s",
                    cause->code == ERROR_UNSUPPORTED ? "--setup cannot be run: " : "",
                    cause->message);
    g_autoptr(HostTrace) trace = host_run(program, device, &(HostCall){0}, error);
    if (!trace || !check_trace(trace, error))
        return false;
    prepared->caveat = trace->caveat;
    g_autoptr(PtxModule) ptx = ptx_parse(text, error);
    return ptx && take_variables(prepared, trace, ptx, error);
}

bool prepare(Prepared *prepared, const Device *device, const Method *method, GError **error) {
    if (method->host_setup && !run_setup(prepared, device, method, error))
        return false;
    prepared->ptx = method_compile(method, device->nvcc, device->arch, prepared->filled, error);
    return prepared->ptx != NULL;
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
        return fail_to_keep(name, error);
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
