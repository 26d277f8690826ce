/* The CPU backend against digests that other code measured on an H100. */
#include "reference/figures.h"
#include "tests/common/published.h"

enum { SHORT_POINTS = 1 << 25, SAMPLE_STRIDE = 4099 };

static void test_short(void) {
    assert_published_digests(fixture_device("cpu"), 0, SHORT_POINTS);
}

static void test_long(void) {
    assert_published_digests(fixture_device("cpu"), SHORT_POINTS + 1, UINT64_MAX);
}

/* Under --use_fast_math each expression is one instruction of the special-function unit. `whole` is
 * the card's digest of every finite float. `sample` is the part of that sum whose inputs' bits are
 * multiples of SAMPLE_STRIDE, taken from a run on the CPU that gave the card's whole. */
typedef struct {
    const char *name, *expression;
    uint64_t whole, sample;
} UnitDigest;

static const UnitDigest UNIT_DIGESTS[] = {
    {"ex2", "exp2f(x)", 0xc880a4e44b4a06c6, 0x4c4d064e5e1c7aa9},
    {"lg2", "__log2f(x)", 0x07d09d2c75976c48, 0x83e3f6bd98b2d9f7},
    {"rsqrt", "rsqrtf(x)", 0x08aeb28122f770f1, 0x9cf40085f89d0d3f},
    {"sqrt", "sqrtf(x)", 0xd3806cd863bea007, 0x2250b83b9d1fc2e8},
    {"sin", "__sinf(x)", 0x1322f008336ccecb, 0x8b3bb0c83a40a0ff},
    {"cos", "__cosf(x)", 0x328347d6ce06e402, 0x2a5b007ed6efa959},
};

/* A sweep would also score the results as sines, which takes longer than the rest. */
static uint64_t digest_of(Program *program, uint64_t stride) {
    enum { BATCH = 4096 };
    const Format format = {32, 24, FORMAT_FLOAT};
    uint64_t xs[BATCH], ys[BATCH], digest = 0;
    for (uint64_t x = 0; x <= UINT32_MAX;) {
        size_t count = 0;
        for (; count < BATCH && x <= UINT32_MAX; x += stride)
            if (bits_finite(format, x))
                xs[count++] = x;
        g_assert_true(program->evaluate(program, xs, ys, count, NULL));
        for (size_t i = 0; i < count; i++)
            digest += digest_term(format, xs[i], ys[i]);
    }
    return digest;
}

static void test_unit(const void *data) {
    const UnitDigest *expected = data;
    g_autoptr(Method) method = method_new(expected->expression);
    method_add_flags(method, FAST_MATH_FLAG);
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = expression_program(fixture_device("cpu"), method, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(program->caveat, ==, NULL);
    g_assert_cmphex(digest_of(program, SAMPLE_STRIDE), ==, expected->sample);
    if (g_test_thorough())
        g_assert_cmphex(digest_of(program, 1), ==, expected->whole);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    if (g_test_thorough())
        g_test_add_func("/cpu/published-digests-of-every-float", test_long);
    else
        g_test_add_func("/cpu/published-digests", test_short);
    for (size_t i = 0; i < G_N_ELEMENTS(UNIT_DIGESTS); i++) {
        g_autofree char *path = g_strconcat("/cpu/unit-digests/", UNIT_DIGESTS[i].name, NULL);
        g_test_add_data_func(path, &UNIT_DIGESTS[i], test_unit);
    }
    return g_test_run();
}
