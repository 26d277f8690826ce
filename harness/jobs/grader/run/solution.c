#include "harness/jobs/grader/run/solution.h"

#include "harness/compile/ptx/edit.h"
#include "harness/compile/ptx/usage.h"
#include "harness/jobs/grader/run/signature.h"

/* Instructions that a thread's loops may run. Copying the whole of the largest table takes fewer,
 * and a solution that used them all in every test would still be graded in seconds. */
enum { FUEL_PER_THREAD = 1 << 17 };

enum { PADDED_BYTES = 60 << 10, LEAST_TABLE_BYTES = 64, FLOAT4_BYTES = 16 };

static size_t entry_bytes(const Exercise *exercise) {
    return exercise_format(exercise).width / 8;
}

static size_t table_bytes(const Exercise *exercise) {
    return exercise->table_size * entry_bytes(exercise);
}

static bool is_graded(const Solution *solution, const PtxFunction *kernel) {
    if (!solution->exercise->solve)
        return kernel->name == solution->kernel.symbol;
    return !solution->launched || !g_hash_table_size(solution->launched) ||
           g_hash_table_contains(solution->launched, kernel);
}

GStrv solution_kernels(const Solution *solution) {
    g_autoptr(GStrvBuilder) symbols = g_strv_builder_new();
    FOR_EACH(const PtxFunction, function, solution->ptx->functions)
        if (function->kernel && is_graded(solution, function))
            g_strv_builder_add(symbols, function->name);
    return g_strv_builder_end(symbols);
}

bool solution_uses(const Solution *solution, const PtxVariable *variable) {
    g_auto(GStrv) roots = solution_kernels(solution);
    return variable && ptx_usage(solution->ptx, (const char *const *)roots, variable).used;
}

/* The variable of the table's name; or else the one constant array that the entry reads. */
static const PtxVariable *find_table(const Solution *solution) {
    const Exercise *exercise = solution->exercise;
    const PtxVariable *named = NULL;
    const PtxVariable *other = NULL;
    unsigned others = 0;
    FOR_EACH(const PtxVariable, variable, solution->ptx->variables) {
        if (!exercise->table || variable->space > PTX_SHARED)
            continue;
        if (ptx_is_named(variable->name, exercise->table)) {
            named = !named || variable->space == PTX_CONST ? variable : named;
        } else if (variable->space == PTX_CONST &&
                   (variable->size >= LEAST_TABLE_BYTES || variable->external) &&
                   solution_uses(solution, variable)) {
            other = variable;
            others++;
        }
    }
    return others == 1 && (!named || named->space == PTX_SHARED) ? other : named;
}

/* False if the table cannot be filled. It may have one entry more, which spares a wrap. */
static bool check_table(const Exercise *exercise, const PtxVariable *table, Verdict *verdict) {
    verdict->ran[CHECK_CONSTANT_MEMORY] = table != NULL;
    if (!table)
        return true;
    g_autofree char *name = ptx_demangle(table->name);
    g_autofree char *right = exercise_table_declaration(exercise);
    if (table->space != PTX_CONST)
        verdict_fail(verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
                     "%s is in %s memory, not in constant memory. Declare it as %s.", name,
                     table->space == PTX_SHARED ? "shared" : "global", right);
    if (table->size != table_bytes(exercise) &&
        table->size != table_bytes(exercise) + entry_bytes(exercise))
        return verdict_fail(
            verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
            "%s holds %zu bytes, and the exercise's table has %zu. Declare it as %s.", name,
            (size_t)table->size, table_bytes(exercise), right);
    return table->space != PTX_SHARED;
}

/* Parses the device code, and finds its entry and table. One that is extern gets a definition. */
static bool take_ptx(Solution *solution, const char *text, GStrv options, Verdict *verdict,
                     GError **error) {
    const Exercise *exercise = solution->exercise;
    ptx_module_free(solution->ptx);
    if (!(solution->ptx = ptx_parse(text, error)))
        return false;
    solution->ptx->options = g_strdupv(options);
    if (!exercise->solve) {
        const PtxFunction *entry = signature_find(exercise, solution->ptx, verdict);
        if (!entry)
            return false;
        solution->kernel.symbol = entry->name;
        solution->kernel.block.x = MIN(solution->kernel.block.x, entry->most_threads);
        for (unsigned i = 0; i < exercise->signature.count; i++)
            if (exercise->signature.order[i] == TAKES_COUNT)
                solution->kernel.count_size =
                    ((const PtxVariable *)entry->parameters->pdata[i])->size;
    }
    const PtxVariable *table = solution->table = find_table(solution);
    if (!table || !table->external || table->space != PTX_CONST)
        return true;
    g_autofree char *defined = ptx_resize(solution->ptx, table, table_bytes(exercise), 0);
    return take_ptx(solution, defined, options, verdict, error);
}

static ModuleSource module_source(const Solution *solution) {
    return (ModuleSource){solution->ptx->text, solution->ptx->options, solution->kernel.symbol};
}

/* What host code left in the variable, or else its first value. NULL for one that is left alone:
 * the table has its own entries, and addresses are others in each module. */
static GBytes *start_value(const Solution *solution, const PtxVariable *variable) {
    if (variable == solution->table || !host_lends(variable) || !solution_uses(solution, variable))
        return NULL;
    GBytes *left =
        solution->variables ? g_hash_table_lookup(solution->variables, variable->name) : NULL;
    if (left)
        return g_bytes_ref(left);
    void *bytes = g_malloc0(variable->size);
    if (variable->initial->len)
        memcpy(bytes, variable->initial->data, variable->initial->len);
    return g_bytes_new_take(bytes, variable->size);
}

bool solution_reset(const Solution *solution, GError **error) {
    if (!solution->kernel.module) /* host code starts anew with each run */
        return true;
    FOR_EACH(const PtxVariable, variable, solution->ptx->variables) {
        g_autoptr(GBytes) value = start_value(solution, variable);
        if (value && !solution->kernel.device->fill(solution->kernel.module, variable->name,
                                                    g_bytes_get_data(value, NULL),
                                                    g_bytes_get_size(value), error))
            return false;
    }
    return true;
}

/* Host code loads what it launches. */
static bool load(Solution *solution, const Device *device, GError **error) {
    solution->kernel.device = device;
    if (solution->exercise->solve)
        return true;
    const ModuleSource source = module_source(solution);
    solution->kernel.module = device->load(device, &source, error);
    return solution->kernel.module && solution_fill(solution, solution->entries, error) &&
           solution_reset(solution, error);
}

static void fail_to_translate(const GError *cause, Verdict *verdict) {
    g_autofree char *what = text_substitute(cause->message, USE_A_GPU, "");
    if (cause->code == ERROR_UNSUPPORTED)
        verdict_fail(
            verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
            "The kernel's memory accesses cannot be checked, so it needs grading by hand: %s.",
            what);
    else
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The kernel cannot be built: %s.", what);
}

static bool has_solve(Solution *solution, Verdict *verdict) {
    g_autofree char *wanted = signature_text(solution->exercise);
    solution->kernel.host = solution->build->host;
    if (verdict->host)
        return verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                            "The host code cannot be run here, so it needs grading by hand: %s.",
                            verdict->host);
    return solution->build->host ||
           verdict_fail(verdict, CHECK_SIGNATURE, NO_EVIDENCE,
                        "The file does not define the host function %s.", wanted);
}

/* Gives false with a failure in the verdict, or with an error. */
static bool prepare(Solution *solution, const Device *device, Verdict *verdict, GError **error) {
    const Exercise *exercise = solution->exercise;
    g_auto(GStrv) options =
        nvcc_ptxas_options(device->nvcc, exercise->flags ? exercise->flags : "", error);
    if (!options || !(solution->build = build_own(exercise, device->nvcc, solution->source, error)))
        return false;
    const Build *build = solution->build;
    if (!build->ptx)
        return verdict_fail(verdict, build->unsupported ? CHECK_UNSUPPORTED : CHECK_COMPILE,
                            NO_EVIDENCE, "%s", build->failure.text);
    if (build->not_run)
        verdict_note_host(verdict, "%s", build->not_run);
    verdict->ran[CHECK_COMPILE] = true;
    if (!take_ptx(solution, solution->build->ptx, options, verdict, error) ||
        (exercise->solve && !has_solve(solution, verdict)))
        return false;
    verdict->ran[CHECK_SIGNATURE] = true;
    solution->guarded = solution->table && solution->table->size > table_bytes(exercise);
    g_autoptr(GError) cause = NULL;
    if (check_table(exercise, solution->table, verdict) && load(solution, device, &cause))
        return true;
    /* What the device cannot run may be what no GPU would. */
    const bool refused = cause && cause->code == ERROR_UNSUPPORTED;
    g_autoptr(GBytes) cubin =
        refused ? nvcc_cubin(device->nvcc, solution->ptx->text, options, EXERCISE_ARCH, error)
                : NULL;
    return cause && (cubin || !refused) && fail(error, cause->code, "%s", cause->message);
}

/* Of the graded kernel; or of any that host code may launch. */
static const char *find_caveat(const Solution *solution) {
    const char *caveat = solution->kernel.module ? solution->kernel.module->caveat : NULL;
    g_auto(GStrv) symbols = solution_kernels(solution);
    for (char **symbol = symbols; !solution->kernel.module && !caveat && *symbol; symbol++) {
        ModuleSource source = module_source(solution);
        source.entry = *symbol;
        g_autoptr(Module) module =
            solution->kernel.device->load(solution->kernel.device, &source, NULL);
        caveat = module ? module->caveat : NULL;
    }
    return caveat;
}

static double *copy_entries(const Exercise *exercise, const double *entries) {
    return g_memdup2(entries, (exercise->table_size + 1) * sizeof *entries);
}

Solution *solution_open(const Exercise *exercise, const Device *device, const Source *source,
                        bool kernel_alone, Verdict *verdict, GError **error) {
    g_autoptr(Solution) solution = g_new(Solution, 1);
    *solution =
        (Solution){exercise,
                   source,
                   kernel_alone,
                   .entries = copy_entries(exercise, exercise->entries),
                   .launched = g_hash_table_new(NULL, NULL),
                   .kernel = {device, &exercise->signature, exercise->output, FUEL_PER_THREAD,
                              .grid = {0, 1, 1}, .block = {(uint32_t)exercise->threads, 1, 1}}};
    g_autoptr(GError) cause = NULL;
    if (prepare(solution, device, verdict, &cause)) {
        verdict->caveat = find_caveat(solution);
        return g_steal_pointer(&solution);
    }
    if (!cause)
        return NULL;
    g_autoptr(GString) message = g_string_new(cause->message);
    if (cause->code == ERROR_MACHINE)
        return fail_null(error, ERROR_MACHINE, "no verdict on %s: %s", source->name, message->str);
    if (cause->code == ERROR_UNSUPPORTED && !verdict->ran[CHECK_COMPILE])
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "The code cannot be built here, so it needs grading by hand: %.4000s",
                     message->str);
    else if (cause->code == ERROR_UNSUPPORTED ||
             (verdict->ran[CHECK_COMPILE] && !strchr(message->str, '\n')))
        fail_to_translate(cause, verdict);
    else
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "%.4000s", message->str);
    return NULL;
}

void solution_free(Solution *solution) {
    if (!solution)
        return;
    module_free(solution->kernel.module);
    ptx_module_free(solution->ptx);
    build_free(solution->build);
    g_free(solution->entries);
    g_clear_pointer(&solution->variables, g_hash_table_unref);
    g_clear_pointer(&solution->launched, g_hash_table_unref);
    g_free(solution);
}

Solution solution_for(const Solution *solution, const Exercise *output) {
    Solution view = *solution;
    view.exercise = output;
    view.kernel.output = output->output;
    return view;
}

static Solution *twin(const Solution *solution, const char *text, size_t padding,
                      const Device *device, GError **error) {
    g_autoptr(Solution) twin = g_new(Solution, 1);
    *twin =
        (Solution){solution->exercise,
                   solution->source,
                   solution->kernel_alone,
                   .guarded = solution->guarded,
                   .padding = padding,
                   .entries = copy_entries(solution->exercise, solution->entries),
                   .variables = solution->variables ? g_hash_table_ref(solution->variables) : NULL,
                   .kernel = solution->kernel};
    twin->kernel.module = NULL;
    g_auto(Verdict) unused = {0};
    return take_ptx(twin, text, solution->ptx->options, &unused, error) && load(twin, device, error)
               ? g_steal_pointer(&twin)
               : NULL;
}

Solution *solution_copy(const Solution *solution, const Device *device, GError **error) {
    return twin(solution, solution->ptx->text, 0, device, error);
}

bool solution_build(const Solution *solution, const Device *device, GError **error) {
    const ModuleSource source = module_source(solution);
    return device->build(device, &source, error);
}

Solution *solution_padded(const Solution *solution) {
    const Exercise *exercise = solution->exercise;
    if (!solution->table || exercise->solve || solution->table->size >= PADDED_BYTES)
        return NULL;
    const size_t half = (PADDED_BYTES - solution->table->size) / 2;
    const size_t before = half - half % FLOAT4_BYTES;
    g_autofree char *text = ptx_resize(solution->ptx, solution->table, PADDED_BYTES, before);
    return twin(solution, text, before / entry_bytes(exercise), solution->kernel.device, NULL);
}

bool solution_fill(const Solution *solution, const double *entries, GError **error) {
    const Exercise *exercise = solution->exercise;
    if (!solution->table)
        return true;
    const size_t width = entry_bytes(exercise);
    const size_t count = (size_t)exercise->table_size + solution->guarded;
    g_autofree char *bytes = g_malloc0(solution->table->size);
    for (size_t k = 0; k < count; k++) {
        const uint64_t bits = exercise_bits(exercise, entries[k]);
        memcpy(bytes + (solution->padding + k) * width, &bits, width);
    }
    return solution->kernel.device->fill(solution->kernel.module, solution->table->name, bytes,
                                         solution->table->size, error);
}

void solution_adopt(Solution *solution, const HostEvent *launch) {
    g_clear_pointer(&solution->variables, g_hash_table_unref);
    solution->variables = g_hash_table_ref(launch->variables);
    solution->kernel.grid = (Shape){0, launch->grid.y, launch->grid.z};
    solution->kernel.block = launch->block;
    solution->kernel.dynamic_shared = launch->dynamic_shared;
    solution_reset(solution, NULL);
}

bool solution_run(const Solution *solution, const double *angles, double *results, size_t n,
                  KernelRun *run, GError **error) {
    g_auto(KernelRun) own = {0};
    g_autofree uint64_t *xs = g_new(uint64_t, n);
    g_autofree uint64_t *ys = g_new(uint64_t, n);
    for (size_t i = 0; i < n; i++)
        xs[i] = exercise_bits(solution->exercise, angles[i]);
    run = run ? run : &own;
    *run = (KernelRun){xs, ys, n, .count_writes = run->count_writes};
    const bool done = kernel_run(&solution->kernel, run, error);
    for (size_t i = 0; done && i < n; i++)
        results[i] = exercise_value(solution->exercise, ys[i]);
    run->xs = run->ys = NULL;
    return done;
}
