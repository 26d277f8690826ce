#include "harness/compile/tables.h"

#include "harness/compile/compile.h"
#include "harness/compile/ptx/usage.h"
#include "reference/exact.h"

const PtxVariable *table_variable(const Method *method, const PtxModule *ptx, GError **error) {
    const PtxVariable *found = NULL;
    bool ambiguous = false;
    FOR_EACH(const PtxVariable, variable, ptx->variables) {
        if (variable->space > PTX_CONST || !ptx_is_named(variable->name, method->table))
            continue;
        g_autofree char *name = ptx_demangle(variable->name);
        if (g_str_equal(name, method->table))
            return variable;
        ambiguous = found != NULL;
        found = variable;
    }
    if (!found || ambiguous)
        return fail_null(
            error, ERROR_INPUT, "the code has %s __constant__ or __device__ array named '%s'%s",
            found ? "more than one" : "no", method->table, found ? "; give its namespace too" : "");
    return found;
}

GBytes *table_entries(const Method *method) {
    float *table = g_new(float, method->table_size);
    exact_table(method->target.fn, table, (size_t)method->table_size);
    return g_bytes_new_take(table, (size_t)method->table_size * sizeof *table);
}

/* PTX keeps no types, so the compiler is asked. Fails with ERROR_INPUT for a no. */
static bool holds_floats(const char *name, const Nvcc *nvcc, Compilation compilation,
                         GError **error) {
    g_autofree char *source =
        g_strdup_printf("%s#define SINESCOPE_TABLE ::%s\n#include \"kernels/wrap/floats.cuh\"\n",
                        compilation.source, name);
    compilation.source = source;
    g_autoptr(GError) cause = NULL;
    g_free(nvcc_ptx(nvcc, &compilation, &cause));
    if (cause && cause->code == ERROR_INPUT)
        return fail(error, ERROR_INPUT,
                    "--table writes floats, and '%s' is not an array of float outside any "
                    "function. Give it an initialiser, and leave --table out",
                    name);
    return !cause || fail(error, cause->code, "%s", cause->message);
}

/* PTX shows no difference between a variable that is set to 0 and one that is not set. */
static bool is_set_to_zero(const char *name, const Nvcc *nvcc, const Compilation *compilation) {
    g_autofree char *text = nvcc_preprocess(nvcc, compilation, NULL);
    g_autofree char *word = g_regex_escape_string(ptx_unqualified(name), -1);
    g_autofree char *definition =
        g_strdup_printf("\\(\\((device|constant|managed)\\)\\)[^;{}()]*\\b%s\\s*[={]", word);
    return text && text_matches(text, definition);
}

static bool check_filled(const PtxModule *ptx, const PtxVariable *variable, const Nvcc *nvcc,
                         const Compilation *compilation, GHashTable *filled, GError **error) {
    if (variable->space > PTX_SHARED || variable->initial->len)
        return true;
    const PtxUsage usage =
        ptx_usage(ptx, (const char *[]){METHOD_FUNCTION, SETUP_FUNCTION, NULL}, variable);
    g_autofree char *name = ptx_demangle(variable->name);
    if (!usage.used || (usage.written && variable->space != PTX_CONST) ||
        (filled && g_hash_table_contains(filled, name)) || is_set_to_zero(name, nvcc, compilation))
        return true;
    if (variable->space == PTX_SHARED)
        return fail(error, ERROR_INPUT, "the code reads __shared__ %s, and never writes it", name);
    const char *space = variable->space == PTX_CONST ? "__constant__" : "__device__";
    if (filled)
        return fail(error, ERROR_INPUT, "the code reads %s %s, which --setup does not fill", space,
                    name);
    g_autofree char *option =
        holds_floats(name, nvcc, *compilation, NULL)
            ? g_strdup_printf("; or, if it is a table of one turn, add --table %s --table-size %zu",
                              name, (size_t)variable->size / sizeof(float))
            : g_strdup("");
    return fail(error, ERROR_INPUT,
                "nothing fills %s %s. Give it an initialiser, or have the host code that fills it "
                "run, as in --setup 'init()'%s",
                space, name, option);
}

static bool check_users_table(const Method *method, const PtxVariable *table, const Nvcc *nvcc,
                              const Compilation *compilation, GError **error) {
    g_autofree char *name = ptx_demangle(table->name);
    return holds_floats(name, nvcc, *compilation, error) &&
           (table->size == (size_t)method->table_size * sizeof(float) ||
            fail(error, ERROR_INPUT, "'%s' holds %zu floats, not %d: give --table-size", name,
                 (size_t)table->size / sizeof(float), method->table_size));
}

bool tables_check(const Method *method, const PtxModule *ptx, const Nvcc *nvcc,
                  const Compilation *compilation, GHashTable *filled, GError **error) {
    const PtxVariable *table = method->table ? table_variable(method, ptx, error) : NULL;
    if (method->table && !table)
        return false;
    if (table && !method->header && !check_users_table(method, table, nvcc, compilation, error))
        return false;
    if (method->host_setup && !filled)
        return true;
    FOR_EACH(const PtxVariable, variable, ptx->variables)
        if (variable != table && !check_filled(ptx, variable, nvcc, compilation, filled, error))
            return false;
    return true;
}
