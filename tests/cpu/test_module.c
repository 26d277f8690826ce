#include "harness/compile/ptx/usage.h"
#include "harness/device/cpu/cpu.h"
#include "tests/common/devices.h"
#include "tests/common/run.h"
#include "tests/cpu/kernels.h"

enum { BLOCKS = 2, THREADS = 4, POINTS = BLOCKS * THREADS };

static const float TABLE[8] = {10, 11, 12, 13, 14, 15, 16, 17};

static const PtxModule *kernels(void) {
    static PtxModule *ptx;
    g_autofree char *text = ptx ? NULL : kernels_ptx(90, NULL);
    return ptx ? ptx : (ptx = ptx_parse(text, NULL));
}

static const char *kernel_named(const char *name) {
    FOR_EACH(const PtxFunction, function, kernels()->functions)
        if (function->kernel && ptx_is_named(function->name, name))
            return function->name;
    return NULL;
}

static const PtxVariable *variable_named(const char *name) {
    FOR_EACH(const PtxVariable, variable, kernels()->variables) {
        g_autofree char *own = ptx_demangle(variable->name);
        if (g_str_equal(own, name))
            return variable;
    }
    g_assert_not_reached();
}

static bool uses(const char *kernel, const char *variable) {
    return ptx_usage(kernels(), ARGS(kernel_named(kernel)), variable_named(variable)).used;
}

static bool fill(Module *module, const char *variable, size_t size) {
    return module->device->fill(module, variable_named(variable)->name, TABLE, size, NULL);
}

static Module *open_kernel(const char *name) {
    g_autoptr(GError) error = NULL;
    Module *module = fixture_module(kernels()->text, kernel_named(name), &error);
    g_assert_no_error(error);
    g_assert_true(fill(module, "table", sizeof TABLE));
    return module;
}

typedef struct {
    int in[POINTS];
    int n;
    size_t dynamic_shared;
    float out[POINTS];
    Fault fault;
    char message[200]; /* "" if it ran to its end */
} Trial;

static void launch(const Module *module, Trial *trial) {
    const int *in = trial->in;
    float *out = trial->out;
    Launch grid = {NULL,
                   BLOCKS,
                   THREADS,
                   .arguments = {BY_ARRAY(PASS_IN, in, POINTS), BY_ARRAY(PASS_IN_OUT, out, POINTS),
                                 BY_VALUE(trial->n)},
                   .dynamic_shared = trial->dynamic_shared,
                   .fuel = 1 << 20};
    g_autoptr(GError) error = NULL;
    if (!module->device->launch(module, &grid, &error))
        g_assert_error(error, SINESCOPE_ERROR, ERROR_FAULT);
    trial->fault = grid.fault;
    g_strlcpy(trial->message, error ? error->message : "", sizeof trial->message);
}

static void test_listing(void) {
    g_autoptr(Module) module = open_kernel("lookup");
    g_assert_cmpstr(kernel_named("lookup"), ==, "_Z6lookupPKiPfi");
    g_assert_nonnull(kernel_named("total"));
    g_assert_null(kernel_named("wait"));

    g_assert_cmpint(variable_named("spare::table")->space, ==, PTX_CONST);
    g_assert_cmpuint(variable_named("spare::table")->size, ==, 16);
    g_assert_cmpint(variable_named("row")->space, ==, PTX_SHARED);
    g_assert_true(uses("lookup", "table"));
    g_assert_false(uses("lookup", "spare::table"));
    g_assert_true(fill(module, "spare::table", 16));
    g_assert_false(fill(module, "spare::table", 32));
    g_assert_false(fill(module, "row", 16));
}

static void test_table_bounds(void) {
    g_autoptr(Module) module = open_kernel("lookup");
    Trial trial = {{7, 0, 3, 1, 1, 2, 6, 8}, .n = 7};
    launch(module, &trial);
    g_assert_cmpstr(trial.message, ==, "");
    g_assert_cmpmem(trial.out, sizeof trial.out, ((float[]){17, 10, 13, 11, 11, 12, 16, 0}),
                    sizeof trial.out);

    trial.n = 8;
    launch(module, &trial);
    g_assert_cmpstr(trial.message, ==,
                    "read of table[8], which has 8 entries, in thread 3 of block 1");
    trial.in[2] = -1;
    launch(module, &trial);
    g_assert_cmpint(trial.fault.kind, ==, FAULT_READ);
    g_assert_cmpstr(trial.fault.object, ==, "table");
    g_assert_cmpint(trial.fault.index, ==, -1);
    g_assert_cmpuint(trial.fault.block * THREADS + trial.fault.thread, ==, 2);
}

static void test_barriers_from_many_threads(void) {
    g_autoptr(Module) module = open_kernel("total");
#pragma omp parallel for num_threads(4)
    for (int round = 0; round < 2000; round++) {
        Trial trial = {.n = round, .dynamic_shared = THREADS * sizeof(int)};
        for (int i = 0; i < POINTS; i++)
            trial.in[i] = round + i;
        launch(module, &trial);
        for (int i = 0; i < POINTS; i++) {
            const int sum = THREADS * round + (i < THREADS ? 6 : 22);
            g_assert_cmpfloat(trial.out[i], ==, 100 * sum + round + i + i % 4);
        }
    }
    Trial cramped = {.dynamic_shared = 3 * sizeof(int)};
    launch(module, &cramped);
    assert_contains(cramped.message, "write to partial[3], which has 3 entries");
}

static void test_shared_memory(void) {
    g_autoptr(Module) module = open_kernel("neighbour");
    Trial trial = {.in = {0, 1, 2, 3, 0, 1, 2, 3}};
    launch(module, &trial);
    g_assert_cmpstr(trial.message, ==, "");
    g_assert_cmpfloat(trial.out[7], ==, 3);
    trial.in[6] = 1;
    launch(module, &trial);
    g_assert_cmpstr(trial.message, ==,
                    "a shared-memory race on row[1], which threads 1 and 2 touch with no barrier "
                    "between, in thread 2 of block 1");
    trial.in[1] = -(1 << 18); /* the address of the object before */
    launch(module, &trial);
    assert_contains(trial.message, "read of row[-262144], which has 4 entries");
}

static void test_global_variables(void) {
    g_autoptr(Module) module = open_kernel("count");
    g_assert_true(uses("count", "primes"));
    Trial trial = {.in = {-1, 0, 1, 2}};
    for (int again = 0; again < 2; again++) {
        launch(module, &trial);
        g_assert_cmpmem(trial.out, sizeof trial.out, ((float[]){7, 9, 12, 15, 12, 13, 14, 15}),
                        sizeof trial.out);
    }
    trial.in[0] = 3;
    launch(module, &trial);
    assert_contains(trial.message, "read of primes[4], which has 4 entries");
}

static void test_faults(void) {
    static const struct {
        FaultKind kind;
        const char *message;
    } faults[] = {
        {FAULT_ASSERT, "a failed assertion, in thread 1 of block 1"},
        {FAULT_TRAP, "a trap"},
        {FAULT_ENDLESS, "an infinite loop"},
        {FAULT_WRITE, "write to out[-1], which has 8 entries"},
        {FAULT_MISALIGNED, "misaligned access to byte 2 of in"},
        {FAULT_READ_ONLY, "write to in[2], which is read-only"},
        {FAULT_DIVISION, "an integer division by zero"},
        {FAULT_WRITE, "write to address 0x7ffc00001000, which is in no variable or buffer"},
        {FAULT_READ, "read of in[549755813888], which has 8 entries"},
        {FAULT_NONE, ""},
    };
    g_autoptr(Module) module = open_kernel("misbehave");
    for (int n = 0; n < (int)G_N_ELEMENTS(faults); n++) {
        Trial trial = {.n = n};
        launch(module, &trial);
        assert_contains(trial.message, faults[n].message);
        g_assert_cmpint(trial.fault.kind, ==, faults[n].kind);
        g_assert_cmpfloat(trial.out[0], ==, faults[n].kind ? 0 : -0x1p31f);
    }
    g_autoptr(Module) waiting = open_kernel("wait_forever");
    Trial trial = {0};
    launch(waiting, &trial);
    g_assert_cmpint(trial.fault.kind, ==, FAULT_ENDLESS);
}

static void test_bad_launches(void) {
    g_autoptr(Module) module = open_kernel("lookup");
    int word = 0;
    g_autoptr(Buffer) kept = buffer_new(module->device, &word, sizeof word, NULL);
    const KernelArgument in = BY_ARRAY(PASS_IN, &word, 1);
    const KernelArgument out = BY_BUFFER(kept);
    const int n = 1;
    const KernelArgument value = BY_VALUE(n);
    Launch launches[] = {
        {NULL, 1, 1, .arguments = {in, out, value}},
        {NULL, 0, 1, .arguments = {in, out, value}},
        {NULL, 1, 1025, .arguments = {in, out, value}},
        {NULL, 1, 1, .arguments = {in, out, value}, .dynamic_shared = CPU_DYNAMIC_SHARED_LIMIT + 1},
        {NULL, 1, 1, .arguments = {in, out, value, value}},
        {NULL, 1, 1, .arguments = {out, value, value}},
    };
    float result = 0;
    g_assert_true(module->device->launch(module, &launches[0], NULL));
    g_assert_true(module->device->read(kept, &result, sizeof result, NULL));
    g_assert_cmpfloat(result, ==, TABLE[0]);
    for (size_t i = 1; i < G_N_ELEMENTS(launches); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(module->device->launch(module, &launches[i], &error));
        g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
    }
}

static void test_refusal(void) {
    g_autoptr(GError) error = NULL;
    g_assert_null(fixture_module(kernels()->text, kernel_named("match"), &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_UNSUPPORTED);
    assert_contains(
        error->message,
        "match.any.sync.b32 (__match_any_sync and __match_all_sync): run this on a GPU");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/module/listing", test_listing);
    g_test_add_func("/cpu/module/table-bounds", test_table_bounds);
    g_test_add_func("/cpu/module/barriers-from-many-threads", test_barriers_from_many_threads);
    g_test_add_func("/cpu/module/shared-memory", test_shared_memory);
    g_test_add_func("/cpu/module/global-variables", test_global_variables);
    g_test_add_func("/cpu/module/faults", test_faults);
    g_test_add_func("/cpu/module/bad-launches", test_bad_launches);
    g_test_add_func("/cpu/module/refusal", test_refusal);
    return g_test_run();
}
