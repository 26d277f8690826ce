#include "harness/jobs/grader/solution.h"

#include "harness/compile/ptx/edit.h"
#include "harness/compile/ptx/usage.h"

/* What the compiler is told that a source is called. A real name could hold anything. */
#define STAND_IN "user-solution"

/* Instructions that a thread's loops may run. Copying the whole of the largest table takes fewer,
 * and a solution that used them all in every test would still be graded in seconds. */
enum { FUEL_PER_THREAD = 1 << 17 };

enum { PADDED_BYTES = 60 << 10 };

/* The code goes to nvcc as text. Its path only tells where its own headers are. */
static char *compile_after(const char *prelude, const Nvcc *nvcc, const Source *source,
                           GError **error) {
    const bool has_headers = g_regex_match_simple("#\\s*include\\s*\"", source->text, 0, 0);
    g_autofree char *text =
        g_strconcat(prelude, "#line 1 \"" STAND_IN "\"\n", source->text, "\n", NULL);
    const Compilation compilation = {.source = text,
                                     .user_files =
                                         (const char *[]){has_headers ? source->path : NULL, NULL},
                                     .arch = EXERCISE_ARCH,
                                     .seconds = COMPILE_SECONDS};
    return nvcc_ptx(nvcc, &compilation, error);
}

static size_t table_bytes(const Exercise *exercise) {
    return exercise->table_size * sizeof(float);
}

static const PtxVariable *find_table(const Exercise *exercise, const PtxModule *ptx) {
    const PtxVariable *table = NULL;
    FOR_EACH(const PtxVariable, variable, ptx->variables)
        if (variable->space <= PTX_SHARED && ptx_is_named(variable->name, exercise->table) &&
            (!table || variable->space == PTX_CONST))
            table = variable;
    return table;
}

/* A bare kernel gets the statement's table. */
static char *compile(const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                     GError **error) {
    g_autoptr(GError) cause = NULL;
    char *ptx = compile_after("", nvcc, source, &cause);
    g_autofree char *undefined = g_strdup_printf("identifier \"%s\" is undefined", exercise->table);
    if (ptx || !strstr(cause->message, undefined))
        return ptx ? ptx : fail_null(error, cause->code, "%s", cause->message);
    g_autofree char *table =
        g_strdup_printf("__constant__ float %s[%d];\n", exercise->table, exercise->table_size);
    return compile_after(table, nvcc, source, error);
}

/* So does one that declares the table extern. */
static Solution *parse(const Exercise *exercise, const char *text, GError **error) {
    g_autoptr(Solution) solution = g_new(Solution, 1);
    *solution = (Solution){exercise, ptx_parse(text, error),
                           .kernel = {.threads = exercise->threads,
                                      .fuel = (uint64_t)FUEL_PER_THREAD * exercise->threads}};
    if (!solution->ptx)
        return NULL;
    const PtxVariable *table = solution->table = find_table(exercise, solution->ptx);
    if (!table || !table->external || table->space != PTX_CONST)
        return g_steal_pointer(&solution);
    g_autofree char *defined = ptx_resize(solution->ptx, table, table_bytes(exercise), 0);
    return parse(exercise, defined, error);
}

/* An extern "C" name does not tell the types. In the others Pf and PKf are pointers to float, S0_
 * repeats one, and i and j are int and unsigned. */
static bool has_parameters(const PtxFunction *kernel) {
    static const uint64_t SIZES[] = {sizeof(uint64_t), sizeof(uint64_t), sizeof(int32_t)};
    bool alike = kernel->parameters->len == G_N_ELEMENTS(SIZES);
    for (size_t i = 0; alike && i < G_N_ELEMENTS(SIZES); i++)
        alike = ((const PtxVariable *)kernel->parameters->pdata[i])->size == SIZES[i];
    return alike && (!strstr(kernel->name, "_Z") ||
                     g_regex_match_simple("(P[VK]*f|S\\d*_){2}[ij]$", kernel->name, 0, 0));
}

static bool find_kernel(Solution *solution, Verdict *verdict) {
    const char *wanted = solution->exercise->kernel;
    g_autoptr(GString) others = g_string_new(NULL);
    bool named = false;
    FOR_EACH(const PtxFunction, kernel, solution->ptx->functions) {
        if (!kernel->kernel || !kernel->defined)
            continue;
        g_autofree char *name = ptx_demangle(kernel->name);
        if (!ptx_is_named(kernel->name, wanted)) {
            if (others->len < 200)
                g_string_append_printf(others, "%s%s", others->len ? ", " : "; it has ", name);
            continue;
        }
        named = true;
        if (has_parameters(kernel)) {
            solution->kernel.symbol = kernel->name;
            return true;
        }
    }
    return verdict_fail(verdict, CHECK_SIGNATURE, NO_EVIDENCE,
                        "%s __global__ void %s(const float *angles, float *results, int n)%s.",
                        named ? "The kernel's parameters are not those of"
                              : "The file does not define",
                        wanted, named ? "" : others->str);
}

/* False if the table cannot be filled. */
static bool check_table(const Exercise *exercise, const PtxVariable *table, Verdict *verdict) {
    if (!table)
        return true;
    if (table->space != PTX_CONST)
        verdict_fail(verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
                     "%s is in %s memory, not in constant memory. Declare it as __constant__ float "
                     "%s[%d].",
                     exercise->table, table->space == PTX_SHARED ? "shared" : "global",
                     exercise->table, exercise->table_size);
    if (table->size != table_bytes(exercise))
        return verdict_fail(verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
                            "%s holds %zu bytes, and the host fills %zu. Declare it as "
                            "__constant__ float %s[%d].",
                            exercise->table, (size_t)table->size, table_bytes(exercise),
                            exercise->table, exercise->table_size);
    return table->space != PTX_SHARED;
}

static ModuleSource module_source(const Solution *solution) {
    return (ModuleSource){solution->ptx->text, NULL, solution->kernel.symbol, .quiet = true};
}

static bool load(Solution *solution, const Device *device, const float *entries, GError **error) {
    const ModuleSource source = module_source(solution);
    solution->kernel.module = device->load(device, &source, error);
    return solution->kernel.module && solution_fill(solution, entries, error);
}

static void fail_to_compile(const char *message, Verdict *verdict) {
    const char *details = strchr(message, '\n');
    if (details)
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The code does not compile:%.4000s",
                     details);
    else
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The code does not compile: %s.",
                     message);
}

static void fail_to_translate(const GError *cause, Verdict *verdict) {
    g_autofree char *what = text_substitute(cause->message, USE_A_GPU, "");
    if (cause->code == ERROR_UNSUPPORTED)
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "The kernel's memory accesses cannot be checked, so it needs grading by hand: "
                     "%s.",
                     what);
    else
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The kernel cannot be built: %s.", what);
}

Solution *solution_open(const Exercise *exercise, const Device *device, const Source *source,
                        Verdict *verdict, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = compile(exercise, device->nvcc, source, &cause);
    g_autoptr(Solution) solution = text ? parse(exercise, text, &cause) : NULL;
    if (solution &&
        (!find_kernel(solution, verdict) || !check_table(exercise, solution->table, verdict)))
        return NULL;
    if (solution && load(solution, device, exercise->entries, &cause)) {
        verdict->caveat = solution->kernel.module->caveat;
        return g_steal_pointer(&solution);
    }
    g_assert(cause);
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, STAND_IN, source->name, 0);
    if (cause->code == ERROR_MACHINE)
        return fail_null(error, ERROR_MACHINE, "no verdict on %s: %s", source->name, message->str);
    if (text)
        fail_to_translate(cause, verdict);
    else
        fail_to_compile(message->str, verdict);
    return NULL;
}

void solution_free(Solution *solution) {
    if (!solution)
        return;
    module_free(solution->kernel.module);
    ptx_module_free(solution->ptx);
    g_free(solution);
}

static Solution *twin(const Solution *solution, const char *text, const Device *device,
                      const float *entries, GError **error) {
    g_autoptr(Solution) twin = parse(solution->exercise, text, error);
    if (!twin)
        return NULL;
    twin->kernel.symbol = ptx_function(twin->ptx, solution->kernel.symbol)->name;
    return load(twin, device, entries, error) ? g_steal_pointer(&twin) : NULL;
}

Solution *solution_copy(const Solution *solution, const Device *device, GError **error) {
    return twin(solution, solution->ptx->text, device, solution->exercise->entries, error);
}

bool solution_build(const Solution *solution, const Device *device, GError **error) {
    const ModuleSource source = module_source(solution);
    return device->build(device, &source, error);
}

Solution *solution_padded(const Solution *solution) {
    const size_t size = table_bytes(solution->exercise);
    if (!solution->table || size >= PADDED_BYTES)
        return NULL;
    const size_t before = (PADDED_BYTES - size) / 32 * 16;
    g_autofree char *text = ptx_resize(solution->ptx, solution->table, PADDED_BYTES, before);
    g_autofree float *entries = g_malloc0(PADDED_BYTES);
    memcpy(entries + before / sizeof(float), solution->exercise->entries, size);
    return twin(solution, text, solution->kernel.module->device, entries, NULL);
}

bool solution_fill(const Solution *solution, const float *entries, GError **error) {
    Module *module = solution->kernel.module;
    return !solution->table || module->device->fill(module, solution->table->name, entries,
                                                    solution->table->size, error);
}

bool solution_reads_table(const Solution *solution) {
    const char *roots[] = {solution->kernel.symbol, NULL};
    return solution->table && ptx_usage(solution->ptx, roots, solution->table).used;
}
