/* What the threads of a warp do together, against the Programming Guide's definitions. */
#include "tests/common/devices.h"
#include "tests/common/run.h"
#include "tests/cpu/kernels.h"

enum { THREADS = 64 };

static Module *open_kernel(const char *symbol) {
    g_autofree char *ptx = kernels_ptx(90, NULL);
    g_autoptr(GError) error = NULL;
    Module *module = fixture_module(ptx, symbol, &error);
    g_assert_no_error(error);
    return module;
}

/* Thread i's input. It is odd for odd i, and 100 for i = 32. */
static int input(int i) {
    return 3 * i + 4;
}

static Fault run(const Module *module, int first_input, int n, int *out) {
    int in[THREADS] = {first_input};
    for (int i = 1; i < THREADS; i++)
        in[i] = input(i);
    memset(out, 0, sizeof in);
    Launch launch = {NULL, 1, THREADS,
                     .arguments = {BY_ARRAY(PASS_IN, in, THREADS),
                                   BY_ARRAY(PASS_IN_OUT, out, THREADS), BY_VALUE(n)}};
    const bool done = module->device->launch(module, &launch, NULL);
    g_assert_cmpint(done, ==, launch.fault.kind == FAULT_NONE);
    return launch.fault;
}

static uint32_t expected(int n, int i) {
    const int lane = i % 32;
    const uint32_t answers[] = {
        input(i / 16 * 16 + (lane * 5 + 1) % 16),
        input(i % 8 < 3 ? i : i - 3),
        input(lane > 28 ? i : i + 3),
        input(i ^ 6),
        lane % 2 ? input(i - 1) + 1 : 2 * (input(lane < 2 ? i : i - 2) + 1),
        lane % 3 ? 0xb6db6db6 & 0xaaaaaaaa : 0,
        i < 32 ? 2 + 4 : 1,
        lane > 27 ? 0xf0000000 : 0,
        32 + 100,
        lane < 16 ? 0xffff : 0,
    };
    return answers[n];
}

static void test_shuffles_and_votes(void) {
    g_autoptr(Module) module = open_kernel("_Z8togetherPKiPii");
    int out[THREADS];
    for (int n = 0; n < 10; n++) {
        g_assert_cmpint(run(module, input(0), n, out).kind, ==, FAULT_NONE);
        for (int i = 0; i < THREADS; i++)
            g_assert_cmphex((uint32_t)out[i], ==, expected(n, i));
    }
    g_assert_cmpint(run(module, 0, 10, out).kind, ==, FAULT_WARP_MASK);
    g_assert_cmpint(run(module, 0, 11, out).kind, ==, FAULT_WARP_MASK);
}

/* The translator cuts a long run of steps into several loops, and one of these lengths puts the cut
 * just at the vote. */
static void test_vote_after_many_steps(void) {
    g_autoptr(GString) text = g_string_new(
        ".entry k(.param .u64 in, .param .u64 out, .param .u32 n) { .reg .b64 at; .reg .pred p, q; "
        ".reg .b32 a, all; mov.b32 all, -1; setp.lt.u32 p, %laneid, 5;");
    for (int length = 120; length < 130; length++) {
        g_string_append(text, "popc.b32 a, %laneid;");
        for (int i = 0; i < length; i++)
            g_string_append(text, "mov.b32 a, a;");
        g_string_append(text, "mov.pred q, p; vote.sync.ballot.b32 a, q, -1; and.b32 all, all, a;");
    }
    g_string_append(text,
                    "ld.param.u64 at, [out]; mad.wide.u32 at, %tid.x, 4, at; st.u32 [at], all; }");
    g_autoptr(Module) module = fixture_module(text->str, "k", NULL);
    int out[THREADS];
    g_assert_cmpint(run(module, 0, 0, out).kind, ==, FAULT_NONE);
    g_assert_cmphex(out[0], ==, 0x1f);
}

static void test_atomics(void) {
    g_autoptr(Module) module = open_kernel("_Z7atomicsPKiPii");
    const struct {
        int32_t sum, least, greatest, either, parity, up, down, swapped;
        float real, subnormal;
        double wide_real;
        uint64_t wide;
        uint16_t halves[2];
        int32_t exchanged, last, nan;
    } right = {3 * 63 * 32 + 4 * 64,
               -input(63),
               60 - input(19),
               0xffff,
               0x3fffff,
               4,
               6,
               7,
               16,
               0,
               32,
               UINT64_C(64) << 31,
               {0x5400, 0x5800},
               63,
               1,
               0x7fffffff};
    int out[THREADS];
    g_assert_cmpint(run(module, input(0), 0, out).kind, ==, FAULT_NONE);
    g_assert_cmpmem(out, 18 * sizeof *out, &right, 18 * sizeof *out);
}

static void test_races(void) {
    /* A thread reads the word of the one whose number differs by `partner`. */
    static const struct {
        int n, partner;
        const char *object; /* NULL without a race */
        uint32_t threads[2];
    } cases[] = {
        {0, 0, NULL, {0}},         /* its own word, and its own byte of a shared one */
        {0, 1, "words", {1, 0}},   /* a neighbour's */
        {0, 32, "words", {0, 32}}, /* that of a warp that has not run yet */
        {1, 17, NULL, {0}},        /* after __syncwarp */
        {2, 32, "words", {0, 32}}, /* which does not order other warps */
        {3, 1, NULL, {0}},         /* after a __syncwarp of half the warp */
        {4, 16, "words", {16, 0}}, /* which does not order the other half */
        {5, 1, "words", {1, 0}},   /* and then writes its own, which the other may not have read */
        {6, 33, NULL, {0}},        /* after __syncthreads */
        {7, 1, "bytes", {1, 0}},   /* and then writes its own byte */
        {8, 0, NULL, {0}},         /* atomics */
        {9, 0, "words", {0, 40}},  /* and a plain read among them */
        {10, 0, "words", {0, 1}},  /* writes of one value */
        {11, 0, "words", {0, 16}}, /* a read before each half's __syncwarp, and an update after */
    };
    g_autoptr(Module) module = open_kernel("_Z7sharingPKiPii");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int out[THREADS];
        const Fault fault = run(module, cases[i].partner, cases[i].n, out);
        g_test_message("case %zu", i);
        g_assert_cmpint(fault.kind, ==, cases[i].object ? FAULT_RACE : FAULT_NONE);
        if (!cases[i].object) {
            g_assert_cmpint(out[40], ==, 40 ^ cases[i].partner);
            continue;
        }
        g_assert_cmpstr(fault.object, ==, cases[i].object);
        g_assert_cmpuint(fault.other_thread, ==, cases[i].threads[0]);
        g_assert_cmpuint(fault.thread, ==, cases[i].threads[1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/warp/shuffles-and-votes", test_shuffles_and_votes);
    g_test_add_func("/cpu/warp/vote-after-many-steps", test_vote_after_many_steps);
    g_test_add_func("/cpu/warp/atomics", test_atomics);
    g_test_add_func("/cpu/warp/races", test_races);
    return g_test_run();
}
