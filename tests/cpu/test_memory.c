/* Races in global memory, and memory that nothing has written. */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

enum { BLOCKS = 2, THREADS = 64, POINTS = BLOCKS * THREADS };

static Module *open_kernel(const char *name) {
    g_autofree char *source = fixture_read("tests/cpu/memory.cu");
    g_autoptr(GError) error = NULL;
    g_autofree char *ptx =
        nvcc_ptx(fixture_device("cpu")->nvcc, &(Compilation){.source = source, .arch = 90}, &error);
    Module *module = ptx ? fixture_module(ptx, name, &error) : NULL;
    g_assert_no_error(error);
    return module;
}

/* Gives the fault's message, or "". The kernel's `in` and `out` are one array, which holds `first`
 * in its first entry. `out` begins at the fifth. */
static Text run(const Module *module, int n, int first, int *out) {
    int array[2 * POINTS] = {first};
    const KernelArgument in = BY_ARRAY(PASS_IN_OUT, array, 2 * POINTS);
    KernelArgument results = in;
    results.name = "out";
    results.offset = 4 * sizeof(int);
    Launch launch = {NULL, BLOCKS, THREADS, .arguments = {in, results, BY_VALUE(n)},
                     .spot_check = true};
    g_autoptr(GError) error = NULL;
    if (!module->device->launch(module, &launch, &error))
        g_assert_error(error, SINESCOPE_ERROR, ERROR_FAULT);
    memcpy(out, array + 4, POINTS * sizeof *out);
    return text_printf("%s", error ? error->message : "");
}

static void test_races(void) {
    static const struct {
        int n, first;
        const char *race; /* NULL if there is none */
    } CASES[] = {
        {0, 0, NULL}, /* each thread reads its own word */
        {0, 1, "words[1], which threads 0 and 1 touch"},
        {0, 32, "words[32], which threads 0 and 32 touch"},
        {1, 17, NULL}, /* after __syncwarp */
        {1, 32, "words[32], which threads 0 and 32 touch"},
        {2, 33, NULL}, /* after __syncthreads */
        {2, 64, "words[64], which thread 0 of block 0 and thread 0 of block 1 touch"},
        {3, 0, NULL}, /* its own byte of a word */
        {3, 1, "bytes[1], which threads 0 and 1 touch"},
        {4, 128, NULL}, /* writes */
        {4, 127, "out[4], which thread 0 of block 0 and thread 63 of block 1 touch"},
        {4, 32, "out[4], which threads 0 and 32 touch"},
        {4, 1, "out[4], which threads 0 and 1 touch"},
        {5, 0, NULL}, /* atomics, and reads alone */
        {6, 0, "total[0], which thread 0 of block 0 and thread 36 of block 1 touch"},
        {7, 0, NULL}, /* a grid-stride loop */
        {8, 4, NULL}, /* in place, through two parameters */
        {8, 5, "out[5], which threads 0 and 1 touch"},
        {9, 128, NULL}, /* through a pointer from memory */
        {9, 64, "words[0], which thread 0 of block 0 and thread 0 of block 1 touch"},
        {10, 16, NULL}, /* vectors */
        {10, 15, "out[64], which thread 15 of block 0 and thread 0 of block 1 touch"},
        {11, 0, NULL},  /* stores as cuda::atomic makes them */
        {12, -1, NULL}, /* writes of one value */
        {12, 0, "words[0], which threads 0 and 1 touch"},
    };
    g_autoptr(Module) module = open_kernel("sharing");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        int out[POINTS];
        g_test_message("case %zu", i);
        const Text message = run(module, CASES[i].n, CASES[i].first, out);
        if (CASES[i].race)
            assert_contains(message.text,
                            text_printf("a global-memory race on %s", CASES[i].race).text);
        else
            g_assert_cmpstr(message.text, ==, "");
    }
}

static void test_fence(void) {
    g_autoptr(Module) module = open_kernel("last_block");
    int out[POINTS];
    g_assert_cmpstr(run(module, 0, 0, out).text, ==, "");
    g_assert_cmpint(out[0], ==, 10);
    assert_contains(run(module, 1, 0, out).text, "race on words[0]");
}

/* Local memory, shared memory and registers hold a NaN's bits, and a variable starts as 0. */
static void test_unwritten(void) {
    static const int FIRST[] = {1, 1, -1, 0}, LAST[] = {-1, -1, -1, 0};
    g_autoptr(Module) module = open_kernel("unwritten");
    for (int n = 0; n < 4; n++) {
        int out[POINTS];
        g_assert_cmpstr(run(module, n, 2, out).text, ==, "");
        g_assert_cmpint(out[0], ==, FIRST[n]);
        g_assert_cmpint(out[THREADS], ==, LAST[n]);
    }
}

#define SCRATCH "--include", "tests/programs/data/scratch.cuh"

static void test_commands(const void *backend) {
    const struct {
        const char *const *code;
        const char *race;
    } CASES[] = {
        {ARGS("--kernel", "racy", "--include", "tests/programs/data/shared-scratch.cu"),
         "race on scratch[0], which thread 0 of block 0 and thread 0 of block 1 touch"},
        {ARGS("--expr", "through(x, 0)", SCRATCH), "race on scratch[0], which threads 0 and 1"},
        {ARGS("--expr", "through(x, threadIdx.x)", SCRATCH), "and thread 0 of block 1 touch"},
    };
    for (size_t i = 0; fixture_device(backend) && i < G_N_ELEMENTS(CASES); i++) {
        const char *const *code = CASES[i].code;
        g_autoptr(Run) run = run_sinescope("sweep", code[0], code[1], code[2], code[3], "--range",
                                           "1:2", "--max-abs", "1e-5", "--backend", backend);
        assert_status(run, 1);
        assert_contains(run->err, CASES[i].race);
    }
}

/* Inputs are given to threads of their own, as on a card. */
static void test_method_with_own_words(void) {
    g_autoptr(Run) run =
        run_sinescope("sweep", "--expr", "through(x, blockIdx.x * blockDim.x + threadIdx.x)",
                      SCRATCH, "--range", "1:1.01", "--backend", "cpu");
    assert_status(run, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/cpu/memory/races", test_races);
    g_test_add_func("/cpu/memory/fence", test_fence);
    g_test_add_func("/cpu/memory/unwritten", test_unwritten);
    g_test_add_func("/cpu/memory/method-with-own-words", test_method_with_own_words);
    g_test_add_data_func("/cpu/memory/commands", "cpu", test_commands);
    g_test_add_data_func("/gpu/memory/races", "gpu", test_commands);
    return g_test_run();
}
