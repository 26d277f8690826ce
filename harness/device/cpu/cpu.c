#include "harness/device/cpu/cpu.h"

#include "harness/compile/compile.h"
#include "harness/compile/tables.h"
#include "harness/device/cpu/machine.h"
#include "harness/device/host_score.h"
#include "harness/support/numbers.h"

#include <omp.h>
#include <stdatomic.h>

enum { DEFAULT_ARCH = 90, MAX_TILES = 4096, CHUNK_POINTS = 4096, SLOTS = 256 };
enum { SETUP_ROUTINE, METHOD_ROUTINE };

typedef struct {
    Program program;
    PtxModule *ptx;
    Image *image;
    /* Idle machines, set up. Each host thread tries its own slot, which fills a cache line. */
    struct {
        Machine *_Atomic machine;
        char padding[56];
    } slots[SLOTS];
} CpuProgram;

/* A block of one thread does all of the set-up that a GPU's threads share. */
static Machine *set_up(const CpuProgram *self, GError **error) {
    g_autoptr(Machine) machine = machine_new(self->image, 0);
    CpuFault fault;
    if (machine_launch(machine, SETUP_ROUTINE, (Grid){1, 1, DEFAULT_FUEL}, &fault))
        return g_steal_pointer(&machine);
    g_autofree char *what = cpu_fault_describe(&fault);
    return fail_null(error, ERROR_FAULT, "%s, in the method's set-up", what);
}

static bool evaluate_chunk(CpuProgram *self, const uint64_t *xs, uint64_t *ys, size_t count,
                           GError **error) {
    Machine *_Atomic *slot = &self->slots[omp_get_thread_num() % SLOTS].machine;
    Machine *machine = atomic_exchange(slot, NULL);
    if (!machine && !(machine = set_up(self, error)))
        return false;
    CpuFault fault;
    const bool done = machine_evaluate(machine, METHOD_ROUTINE, xs, ys, (uint32_t)count, &fault);
    machine_free(atomic_exchange(slot, machine));
    if (done)
        return true;
    const Format format = self->program.method->target.type->format;
    g_autofree char *what = cpu_fault_describe(&fault);
    return fail(
        error, ERROR_FAULT, "%s%s at x = %s (%s)", what, fault.kind <= FAULT_MISALIGNED ? "," : "",
        number_decimal(format, xs[fault.thread]).text, number_hex(format, xs[fault.thread]).text);
}

/* Of several faults, it reports that of the first input. */
static bool evaluate(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error) {
    CpuProgram *self = (CpuProgram *)program;
    if (count <= CHUNK_POINTS)
        return evaluate_chunk(self, xs, ys, count, error);
    atomic_size_t first_failed = count;
    GError *failure = NULL;
#pragma omp parallel for schedule(dynamic)
    for (size_t start = 0; start < count; start += CHUNK_POINTS) {
        g_autoptr(GError) own = NULL;
        if (start > first_failed ||
            evaluate_chunk(self, xs + start, ys + start, MIN(count - start, CHUNK_POINTS), &own))
            continue;
#pragma omp critical(cpu_evaluate)
        if (start < first_failed) {
            first_failed = start;
            g_clear_error(&failure);
            failure = g_steal_pointer(&own);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return first_failed == count;
}

static void release_program(Program *program) {
    CpuProgram *self = (CpuProgram *)program;
    for (size_t i = 0; i < SLOTS; i++)
        machine_free(self->slots[i].machine);
    image_free(self->image);
    ptx_module_free(self->ptx);
}

static PtxModule *read_method(const Device *device, const Method *method, Root roots[ROUTINE_LIMIT],
                              GError **error) {
    g_autoptr(PtxModule) ptx = method_compile(method, device->nvcc, device->arch, error);
    if (!ptx)
        return NULL;
    roots[SETUP_ROUTINE] = (Root){ptx_function(ptx, SETUP_FUNCTION), false};
    roots[METHOD_ROUTINE] = (Root){ptx_function(ptx, METHOD_FUNCTION), true};
    return g_steal_pointer(&ptx);
}

static bool prepare(const Device *device, const Method *method, GError **error) {
    Root roots[ROUTINE_LIMIT];
    g_autoptr(PtxModule) ptx = read_method(device, method, roots, error);
    g_autoptr(Translation) translation = ptx ? translate(ptx, roots, error) : NULL;
    g_autoptr(GBytes) library = translation ? library_build(translation->source, error) : NULL;
    return library != NULL;
}

static Program *load(const Device *device, const Method *method, GError **error) {
    CpuProgram *self = g_new0(CpuProgram, 1);
    g_autoptr(Program) program = &self->program;
    *program = (Program){.evaluate = evaluate, .score = host_score, .release = release_program};
    program_init(program, device, method);
    Root roots[ROUTINE_LIMIT];
    self->ptx = read_method(device, method, roots, error);
    self->image = self->ptx ? image_open(self->ptx, roots, error) : NULL;
    if (!self->image)
        return NULL;
    g_autoptr(GBytes) table = method->table ? table_entries(method) : NULL;
    if (table)
        image_fill(self->image, table_variable(method, self->ptx, NULL),
                   g_bytes_get_data(table, NULL));
    program->caveat = g_strdup(self->image->translation->caveat);
    return g_steal_pointer(&program);
}

static char *processor_name(void) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) line = g_regex_new("^model name\\s*: (.+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) &&
        g_regex_match(line, text, 0, &match))
        return g_match_info_fetch(match, 1);
    return g_strdup("CPU");
}

static void release(Device *device) {
    (void)device;
}

Device *cpu_open(int arch) {
    Device *device = g_new(Device, 1);
    *device = (Device){.name = "cpu",
                       .model = processor_name(),
                       .arch = arch ? arch : DEFAULT_ARCH,
                       .min_tiles = MIN(2 * (size_t)omp_get_max_threads(), MAX_TILES),
                       .max_tiles = MAX_TILES,
                       .prepare = prepare,
                       .load = load,
                       .release = release};
    return device;
}
