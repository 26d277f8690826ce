#include "harness/jobs/grader/solution.h"

#include "harness/device/cpu/translate/code.h"
#include "kernels/wrap/solution_error.h"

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

/* A bare kernel, or one that declares the table extern, gets the statement's table. */
static char *compile(const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                     GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *ptx = compile_after("", nvcc, source, &cause);
    g_autofree char *undefined = g_strdup_printf("identifier \"%s\" is undefined", exercise->table);
    if (!ptx && strstr(cause->message, undefined)) {
        g_autofree char *table =
            g_strdup_printf("__constant__ float %s[%d];\n", exercise->table, exercise->table_size);
        return compile_after(table, nvcc, source, error);
    }
    if (!ptx) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    g_autofree char *external =
        g_strdup_printf("\\.extern (\\.const [^;]* %s)\\[\\d*\\]", exercise->table);
    g_autofree char *defined = g_strdup_printf("\\1[%zu]", exercise->table_size * sizeof(float));
    return text_substitute(ptx, external, defined);
}

static bool find_kernel(Solution *solution, Verdict *verdict) {
    static const size_t SIZES[] = {sizeof(uint64_t), sizeof(uint64_t), sizeof(int32_t)};
    const char *kernel = solution->exercise->kernel;
    g_autoptr(GString) others = g_string_new(NULL);
    bool named = false;
    for (guint i = 0; i < solution->cpu->entries->len; i++) {
        const CpuEntry *entry = solution->cpu->entries->pdata[i];
        if (!ptx_is_named(entry->symbol, kernel)) {
            if (others->len < 200)
                g_string_append_printf(others, "%s%s", others->len ? ", " : "; it has ",
                                       entry->name);
            continue;
        }
        named = true;
        /* An extern "C" name does not tell the types. In the others Pf and PKf are pointers to
         * float, S0_ repeats one, and i and j are int and unsigned. */
        if (entry->parameter_count == G_N_ELEMENTS(SIZES) &&
            memcmp(entry->parameter_sizes, SIZES, sizeof SIZES) == 0 &&
            (!strstr(entry->symbol, "_Z") ||
             g_regex_match_simple("(P[VK]*f|S\\d*_){2}[ij]$", entry->symbol, 0, 0))) {
            solution->entry = entry;
            return true;
        }
    }
    return verdict_fail(verdict, CHECK_SIGNATURE, NO_EVIDENCE,
                        "%s __global__ void %s(const float *angles, float *results, int n)%s.",
                        named ? "The kernel's parameters are not those of"
                              : "The file does not define",
                        kernel, named ? "" : others->str);
}

/* False if the table cannot be filled. */
static bool find_table(Solution *solution, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    for (guint i = 0; i < solution->cpu->variables->len; i++) {
        const CpuVariable *variable = solution->cpu->variables->pdata[i];
        if (ptx_is_named(variable->declaration->name, exercise->table) &&
            (!solution->table || variable->declaration->space == PTX_CONST))
            solution->table = variable;
    }
    if (!solution->table)
        return true;
    const PtxVariable *declared = solution->table->declaration;
    if (declared->space != PTX_CONST)
        verdict_fail(verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
                     "%s is in %s memory, not in constant memory. Declare it as __constant__ float "
                     "%s[%d].",
                     exercise->table, declared->space == PTX_SHARED ? "shared" : "global",
                     exercise->table, exercise->table_size);
    const size_t size = exercise->table_size * sizeof(float);
    if (declared->size != size)
        return verdict_fail(verdict, CHECK_CONSTANT_MEMORY, NO_EVIDENCE,
                            "%s holds %zu bytes, and the host fills %zu. Declare it as "
                            "__constant__ float %s[%d].",
                            exercise->table, (size_t)declared->size, size, exercise->table,
                            exercise->table_size);
    return declared->space != PTX_SHARED;
}

static void fail_to_compile(const Source *source, const GError *cause, Verdict *verdict) {
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, STAND_IN, source->name, 0);
    const char *details = strchr(message->str, '\n');
    if (details)
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The code does not compile:%.4000s",
                     details);
    else
        verdict_fail(verdict, CHECK_COMPILE, NO_EVIDENCE, "The code does not compile: %s.",
                     message->str);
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

Solution *solution_open(const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                        Verdict *verdict, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Solution) solution = g_new0(Solution, 1);
    solution->exercise = exercise;
    solution->ptx = compile(exercise, nvcc, source, &cause);
    solution->cpu = solution->ptx ? cpu_module_read(solution->ptx, &cause) : NULL;
    if (solution->cpu && (!find_kernel(solution, verdict) || !find_table(solution, verdict)))
        return NULL;
    if (solution->cpu && cpu_module_compile(solution->cpu, solution->entry, &cause)) {
        solution_fill(solution, exercise->entries);
        verdict->caveat = cpu_module_caveat(solution->cpu);
        return g_steal_pointer(&solution);
    }
    g_assert(cause);
    if (cause->code == ERROR_MACHINE) {
        g_autoptr(GString) message = g_string_new(cause->message);
        g_string_replace(message, STAND_IN, source->name, 0);
        return fail_null(error, ERROR_MACHINE, "no verdict on %s: %s", source->name, message->str);
    }
    if (solution->ptx)
        fail_to_translate(cause, verdict);
    else
        fail_to_compile(source, cause, verdict);
    return NULL;
}

void solution_free(Solution *solution) {
    if (!solution)
        return;
    gpu_module_free(solution->gpu);
    g_bytes_unref(solution->cubin);
    cpu_module_free(solution->cpu);
    g_free(solution->ptx);
    g_free(solution);
}

static void shift_uses(PtxModule *ptx, const PtxVariable *variable, size_t bytes) {
    for (guint i = 0; i < ptx->functions->len; i++) {
        const GArray *operands = ((PtxFunction *)ptx->functions->pdata[i])->operands;
        for (guint j = 0; j < operands->len; j++) {
            PtxOperand *operand = &g_array_index(operands, PtxOperand, j);
            if (operand->kind == OPERAND_VARIABLE && operand->variable == variable)
                operand->bits += bytes;
        }
    }
}

Solution *solution_padded(const Solution *solution) {
    const Exercise *exercise = solution->exercise;
    const size_t size = exercise->table_size * sizeof(float);
    if (!solution->table || size >= PADDED_BYTES)
        return NULL;
    g_autoptr(Solution) twin = g_new0(Solution, 1);
    twin->exercise = exercise;
    twin->cpu = cpu_module_read(solution->ptx, NULL);
    twin->entry = cpu_module_entry(twin->cpu, solution->entry->symbol);
    const CpuVariable *table = cpu_module_variable(twin->cpu, solution->table->declaration->name);

    const size_t before = (PADDED_BYTES - size) / 32 * 16;
    ((PtxVariable *)table->declaration)->size = PADDED_BYTES;
    shift_uses(twin->cpu->ptx, table->declaration, before);
    g_autofree char *bytes = g_malloc0(PADDED_BYTES);
    memcpy(bytes + before, exercise->entries, size);
    return cpu_module_compile(twin->cpu, twin->entry, NULL) &&
                   cpu_module_fill(twin->cpu, table, bytes, PADDED_BYTES, NULL)
               ? g_steal_pointer(&twin)
               : NULL;
}

void solution_fill(Solution *solution, const float *entries) {
    if (solution->table)
        cpu_module_fill(solution->cpu, solution->table, entries,
                        solution->exercise->table_size * sizeof(float), NULL);
}

static unsigned blocks_for(const Exercise *exercise, int n) {
    return (n + exercise->threads - 1) / exercise->threads;
}

static void mark_unwritten(float *results, int n) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        results[i] = bits_float(UNWRITTEN);
}

bool solution_run(const Solution *solution, const float *angles, float *results, int n,
                  CpuFault *fault) {
    const Exercise *exercise = solution->exercise;
    const CpuArgument arguments[] = {{ANGLES, (float *)angles, n * sizeof(float), true},
                                     {RESULTS, results, n * sizeof(float), false},
                                     {NULL, &n, sizeof n, true}};
    const CpuLaunch launch = {.blocks = blocks_for(exercise, n),
                              .threads = exercise->threads,
                              .arguments = arguments,
                              .argument_count = G_N_ELEMENTS(arguments),
                              .fuel = (uint64_t)FUEL_PER_THREAD * exercise->threads};
    mark_unwritten(results, n);
    return cpu_module_launch(solution->cpu, &launch, fault, NULL);
}

bool solution_assemble(Solution *solution, const Gpu *gpu, GError **error) {
    /* The driver would send a kernel's printf to our stdout, so it gets a body that does nothing.
     */
    g_autofree char *silent = text_substitute(
        solution->ptx, "\\.extern (\\.func [^;]*\\bvprintf\\b[^;]*);", "\\1 { ret; }");
    g_autofree char *ptx = text_substitute(silent, "\\bvprintf\\b", "sinescope_printf");
    solution->cubin = nvcc_cubin(gpu->device.nvcc, ptx, NULL, gpu->own_arch, error);
    return solution->cubin != NULL;
}

bool solution_load(Solution *solution, GError **error) {
    const Exercise *exercise = solution->exercise;
    if (solution->kernel)
        return true;
    solution->gpu = gpu_module_load(solution->cubin, error);
    if (!solution->gpu ||
        (solution->table &&
         !gpu_module_fill(solution->gpu, solution->table->declaration->name, exercise->entries,
                          exercise->table_size * sizeof(float), error)))
        return false;
    solution->kernel = gpu_module_kernel(solution->gpu, solution->entry->symbol, error);
    return solution->kernel != NULL;
}

bool solution_launch(const Solution *solution, const Gpu *gpu, DevicePointer angles,
                     DevicePointer results, int n, GError **error) {
    return gpu_launch(gpu, solution->kernel, blocks_for(solution->exercise, n),
                      solution->exercise->threads, (void *[]){&angles, &results, &n}, NULL, error);
}

bool solution_run_gpu(const Solution *solution, const Gpu *gpu, const float *angles, float *results,
                      int n, GError **error) {
    const size_t size = n * sizeof(float);
    const DevicePointer output = gpu->values + GPU_VALUES * sizeof(float);
    mark_unwritten(results, n);
    return driver_check(cuda.upload(gpu->values, angles, size), "send the angles", error) &&
           driver_check(cuda.upload(output, results, size), "clear the results", error) &&
           solution_launch(solution, gpu, gpu->values, output, n, error) &&
           driver_check(cuda.download(results, output, size), "fetch the results", error);
}

const Gpu *device_gpu(const Device *device) {
    return device_is_gpu(device) ? (const Gpu *)device : NULL;
}
