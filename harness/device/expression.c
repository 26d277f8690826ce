#include "harness/device/expression.h"

#include "harness/compile/join.h"
#include "harness/compile/tables.h"
#include "harness/device/scoring.h"
#include "harness/support/numbers.h"

/* Inputs in one call of `map`, and in one launch; tiles in one launch. */
enum { MAP_POINTS = 4096, LAUNCH_POINTS = 1 << 22, MAX_TILES = 1 << 15 };

/* A method's code, as a device takes it. */
typedef struct {
    PtxModule *own;
    char *joined;
    ModuleSource source;
} Compiled;

static void compiled_clear(Compiled *compiled) {
    ptx_module_free(compiled->own);
    g_free(compiled->joined);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

static bool compile(Compiled *compiled, const Device *device, const Method *method,
                    const char *kernels, GError **error) {
    const PtxModule *own = compiled->own =
        method_compile(method, device->nvcc, device->arch, error);
    if (!own)
        return false;
    if (!kernels && device->map) {
        compiled->source = (ModuleSource){own->text, own->options, METHOD_FUNCTION, false};
        return true;
    }
    g_autofree char *wrap =
        wrap_ptx(device->nvcc, method->target, kernels ? kernels : "sweep.cu", device->arch, error);
    compiled->joined = wrap ? join_ptx(own, wrap, error) : NULL;
    compiled->source = (ModuleSource){compiled->joined, own->options, NULL, false};
    return compiled->joined != NULL;
}

bool expression_build(const Device *device, const Method *method, const char *kernels,
                      GError **error) {
    g_auto(Compiled) compiled = {0};
    return compile(&compiled, device, method, kernels, error) &&
           device->build(device, &compiled.source, error);
}

typedef struct {
    const Device *device;
    const GPtrArray *methods;
    const char *kernels;
} Builds;

static bool build_one(size_t index, void *data, G_GNUC_UNUSED GError **error) {
    const Builds *builds = data;
    expression_build(builds->device, builds->methods->pdata[index], builds->kernels, NULL);
    return true;
}

void expression_build_all(const Device *device, const GPtrArray *methods, const char *kernels,
                          Progress progress) {
    parallel_for(methods->len,
                 (Loop){build_one, &(Builds){device, methods, kernels}, progress, "compiling"},
                 NULL);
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

Module *expression_module(const Device *device, const Method *method, const char *kernels,
                          GError **error) {
    g_auto(Compiled) compiled = {0};
    g_autoptr(Module) module = compile(&compiled, device, method, kernels, error)
                                   ? device->load(device, &compiled.source, error)
                                   : NULL;
    if (module && method->table && !fill_table(module, method, compiled.own, error))
        return NULL;
    return g_steal_pointer(&module);
}

typedef struct {
    Program program;
    Scoring scoring; /* where the method is mapped, only its module is set */
} Expression;

typedef struct {
    const Expression *self;
    const uint64_t *xs;
    uint64_t *ys;
    size_t count;
} Points;

static bool map_part(size_t part, void *data, GError **error) {
    const Points *points = data;
    Module *module = points->self->scoring.module;
    const size_t first = part * MAP_POINTS;
    Fault fault;
    if (module->device->map(module, points->xs + first, points->ys + first,
                            (uint32_t)MIN(points->count - first, MAP_POINTS), &fault))
        return true;
    const Format format = points->self->program.method->target.input->format;
    const uint64_t x = points->xs[first + fault.input];
    g_autofree char *what = fault_describe(&fault);
    return fail(error, ERROR_FAULT, "%s%s at x = %s (%s)", what, fault_is_access(&fault) ? "," : "",
                number_decimal(format, x).text, number_hex(format, x).text);
}

static bool evaluate_mapped(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                            GError **error) {
    Points points = {(Expression *)program, xs, ys, count};
    if (count <= MAP_POINTS) /* as a sweep asks for them, from all cores already */
        return map_part(0, &points, error);
    return parallel_for((count + MAP_POINTS - 1) / MAP_POINTS, (Loop){map_part, .data = &points},
                        error);
}

static bool evaluate_joined(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                            GError **error) {
    const Module *module = ((Expression *)program)->scoring.module;
    for (size_t done = 0; done < count; done += LAUNCH_POINTS) {
        const uint32_t part = (uint32_t)MIN(count - done, LAUNCH_POINTS);
        Launch launch = {"evaluate", (part + WRAP_THREADS - 1) / WRAP_THREADS, WRAP_THREADS,
                         .arguments = {BY_ARRAY(PASS_IN, xs + done, part),
                                       BY_ARRAY(PASS_OUT, ys + done, part), BY_VALUE(part)}};
        if (!module->device->launch(module, &launch, error))
            return false;
    }
    return true;
}

static bool score(Program *program, Batch *batch, GError **error) {
    return scoring_run(&((Expression *)program)->scoring, program->method->target, NULL, batch,
                       error);
}

static void release(Program *program) {
    scoring_clear(&((Expression *)program)->scoring);
}

Program *expression_program(const Device *device, const Method *method, GError **error) {
    Module *module = expression_module(device, method, NULL, error);
    if (!module)
        return NULL;
    Expression *self = g_new(Expression, 1);
    *self = (Expression){program_base(method, module), {.module = module}};
    g_autoptr(Program) program = &self->program;
    program->release = release;
    program->evaluate = device->map ? evaluate_mapped : evaluate_joined;
    if (device->map)
        return g_steal_pointer(&program);
    program->stride = TILE_POINTS;
    program->score = score;
    program->min_tiles = 4 * (size_t)device->processors;
    program->max_tiles = MAX_TILES;
    return scoring_start(&self->scoring, module, program->reference, error)
               ? g_steal_pointer(&program)
               : NULL;
}
