/* Results that can be known without a GPU: roundings by MPFR, and ptxas's fusing, as its machine
 * code shows it, on operands for which it matters. */
#include "tests/common/devices.h"

#include <mpfr.h>

typedef struct {
    uint64_t operands[3];
    uint64_t results[32];
} Record;

/* A kernel that runs each statement on the same operands, and stores y after it. */
static Module *compile(const char *type, const char *const *statements, size_t count) {
    g_autoptr(GString) text = g_string_new(
        ".version 8.0\n.target sm_90\n.address_size 64\n"
        ".entry k(.param .u64 record) { .reg .b64 at; .reg .pred p; .reg .TYPE a, b, c;"
        "ld.param.u64 at, [record]; ld.TYPE a, [at]; ld.TYPE b, [at+8]; ld.TYPE c, [at+16];");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "{ .reg .TYPE t, u, y; %s st.TYPE [at+%zu], y; }",
                               statements[i], offsetof(Record, results) + 8 * i);
    g_string_replace(g_string_append(text, "}"), "TYPE", type, 0);
    g_autoptr(GError) error = NULL;
    Module *module = fixture_module(text->str, "k", &error);
    g_assert_no_error(error);
    return module;
}

static void run(const Module *module, Record *record) {
    Launch launch = {"k", 1, 1, .arguments = {BY_ARRAY(PASS_IN_OUT, record, 1)}};
    g_assert_true(module->device->launch(module, &launch, NULL));
}

typedef struct {
    const char *name, *bits;
    int width, precision;
    unsigned operations, roundings; /* how many of those below it has */
} Real;

static const char *const OPERATIONS[][2] = {
    {"add", "a, b"}, {"mul", "a, b"}, {"fma", "a, b, c"}, {"div", "a, b"}, {"sqrt", "a"}};
static const char *const ROUNDINGS[] = {"rn", "rz", "rp", "rm"}; /* in the order of mpfr_rnd_t */

static void decode(mpfr_t value, const Real *real, uint64_t bits) {
    const int fraction = real->precision - 1;
    const int top = (1 << (real->width - real->precision)) - 1;
    const int field = (int)(bits >> fraction) & top;
    const uint64_t low = bits & ((UINT64_C(1) << fraction) - 1);
    mpfr_set_ui_2exp(value, low | (uint64_t)(field > 0) << fraction,
                     MAX(field, 1) - top / 2 - fraction, MPFR_RNDN);
    if (field == top && low)
        mpfr_set_nan(value);
    else if (field == top)
        mpfr_set_inf(value, 1);
    mpfr_setsign(value, value, (int)(bits >> (real->width - 1) & 1), MPFR_RNDN);
}

static void expect(mpfr_t y, unsigned operation, mpfr_t x[3], mpfr_rnd_t rounding) {
    const int inexact = operation == 0   ? mpfr_add(y, x[0], x[1], rounding)
                        : operation == 1 ? mpfr_mul(y, x[0], x[1], rounding)
                        : operation == 2 ? mpfr_fma(y, x[0], x[1], x[2], rounding)
                        : operation == 3 ? mpfr_div(y, x[0], x[1], rounding)
                                         : mpfr_sqrt(y, x[0], rounding);
    mpfr_subnormalize(y, inexact, rounding);
}

/* Some have few bits set, or nearly cancel the operand before, so that ties and zeros occur. */
static uint64_t draw(GRand *random, const Real *real, uint64_t before) {
    const uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    const int kind = g_rand_int_range(random, 0, 4);
    const uint64_t drawn = kind == 0   ? bits << (real->precision - 2)
                           : kind == 1 ? (before ^ UINT64_C(1) << (real->width - 1)) + bits % 3
                           : kind == 2 ? bits % 4
                                       : bits;
    return drawn & UINT64_MAX >> (64 - real->width);
}

static void test_rounding(const void *data) {
    const Real *real = data;
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < real->operations * real->roundings; i++) {
        const char *const *operation = OPERATIONS[i / real->roundings];
        g_ptr_array_add(statements,
                        g_strdup_printf("%s.%s.%s y, %s;", operation[0],
                                        ROUNDINGS[i % real->roundings], real->name, operation[1]));
    }
    g_autoptr(Module) module =
        compile(real->bits, (const char *const *)statements->pdata, statements->len);
    const int largest = 1 << (real->width - real->precision - 1);
    mpfr_set_emax(largest);
    mpfr_set_emin(4 - largest - real->precision);
    mpfr_t x[3], got, wanted;
    mpfr_inits2(real->precision, x[0], x[1], x[2], got, wanted, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        Record record = {0};
        for (int i = 0; i < 3; i++) {
            record.operands[i] = draw(random, real, record.operands[0]);
            decode(x[i], real, record.operands[i]);
        }
        run(module, &record);
        for (unsigned i = 0; i < statements->len; i++) {
            decode(got, real, record.results[i]);
            expect(wanted, i / real->roundings, x, i % real->roundings);
            if (mpfr_nan_p(wanted)
                    ? !mpfr_nan_p(got)
                    : !mpfr_equal_p(got, wanted) || !mpfr_signbit(got) != !mpfr_signbit(wanted))
                g_error("%s of %a, %a, %a gave %a", (char *)statements->pdata[i],
                        mpfr_get_d(x[0], MPFR_RNDN), mpfr_get_d(x[1], MPFR_RNDN),
                        mpfr_get_d(x[2], MPFR_RNDN), mpfr_get_d(got, MPFR_RNDN));
        }
    }
    mpfr_clears(x[0], x[1], x[2], got, wanted, NULL);
}

/* a = b = 1 + 2^-12 and c = -(1 + 2^-11), so a * b + c is 2^-24 if fused, and else 0. */
static void test_fusing(void) {
    enum { APART = 0, FUSED = 0x33800000 };
    static const struct {
        const char *statement;
        uint32_t result;
    } cases[] = {
        {"mul.f32 t, a, b; add.f32 y, t, c;", FUSED},
        {"mul.rn.f32 t, a, b; add.f32 y, t, c;", APART},
        {"mul.f32 t, a, b; add.rn.f32 y, t, c;", APART},
        {"mul.f32 t, a, b; add.ftz.f32 y, t, c;", APART},
        {"mul.f32 t, a, b; neg.f32 u, t; mov.f32 t, u; sub.f32 y, c, t;", FUSED},
        {"mul.f32 t, a, b; add.f32 y, t, c; min.f32 y, y, t;", APART},
        {"mul.f32 t, a, b; add.f32 y, t, c; add.f32 u, t, a; min.f32 y, y, u;", FUSED},
        {"mul.f32 t, a, b; mul.f32 u, c, 0.5; add.f32 u, u, u; add.f32 y, u, t;", FUSED},
        {"mul.f32 t, a, b; add.f32 u, c, c; mul.f32 u, u, 0.5; add.f32 y, t, u;", FUSED},
        {"mul.f32 t, a, b; add.f32 u, c, c; mul.f32 u, u, 0.5; add.f32 y, u, t;", APART},
        {"mov.f32 u, a; mul.f32 t, u, b; mov.f32 u, c; add.f32 y, t, u;", FUSED},
        {"mul.f32 t, a, b; setp.lt.f32 p, a, c; @p bra on; add.f32 y, t, c; on:", APART},
        {"mul.f32 t, a, 0f3F800800; setp.lt.f32 p, a, c; @p bra on; add.f32 y, t, c; on:", FUSED},
        {"mul.f32 t, a, b; div.rn.f32 u, c, 1.0; add.f32 y, t, u;", APART},
        {"mul.f32 t, a, a; abs.f32 u, t; add.f32 y, u, c;", FUSED},
        {"mul.f32 t, a, b; abs.f32 u, t; add.f32 y, u, c;", APART},
        {"neg.f32 u, a; fma.rn.f32 t, a, 1.0, u; neg.f32 y, t;", 0x80000000},
        {"mul.rn.f32 u, a, 0f7F800000; mul.f32 t, u, 2.0; sub.f32 y, t, u;", 0x7f800000},
        {"mul.rn.f32 u, a, 0.0; mul.f32 t, u, -2.0; add.f32 y, t, u;", 0x80000000},
        {"mul.rn.f32 u, a, 0.0; mul.f32 t, u, 2.0; sub.f32 y, u, t;", 0x80000000},
        {"mov.f32 u, a; mul.rn.f32 u, u, 0.0; mul.f32 t, u, 2.0; sub.f32 y, u, t;", 0x80000000},
        {"mov.f32 u, a; mul.f32 t, u, 2.0; add.f32 u, u, u; sub.f32 y, t, u;", 0},
        {"sqrt.rn.f32 y, c;", 0x7fffffff},
    };
    const char *statements[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        statements[i] = cases[i].statement;
    g_autoptr(Module) module = compile("f32", statements, G_N_ELEMENTS(cases));
    Record record = {.operands = {0x3f800800, 0x3f800800, 0xbf801000}};
    run(module, &record);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (record.results[i] != cases[i].result)
            g_error("%s gave %#x", statements[i], (unsigned)record.results[i]);
}

/* In a method's loop over the lanes, which the C compiler puts in vectors. */
static void test_high_product(void) {
    enum { COUNT = 256 };
    g_autoptr(Method) method = method_new("high_product((short)(int)x)");
    method->includes = g_strdupv((char *[]){"tests/cpu/high_product.cuh", NULL});
    g_autoptr(Program) program = expression_program(fixture_device("cpu"), method, NULL);
    uint64_t xs[COUNT];
    uint64_t ys[COUNT];
    for (int i = 0; i < COUNT; i++)
        xs[i] = float_bits((float)i * 255 - 32640);
    g_assert_true(program->evaluate(program, xs, ys, COUNT, NULL));
    for (int i = 0; i < COUNT; i++)
        g_assert_cmpfloat(bits_float(ys[i]), ==, floor(bits_float(xs[i]) * 23302.0 / 65536));
}

int main(int argc, char **argv) {
    static const Real reals[] = {{"f16", "b16", 16, 11, 3, 1},
                                 {"bf16", "b16", 16, 8, 3, 1},
                                 {"f32", "f32", 32, 24, 5, 4},
                                 {"f64", "f64", 64, 53, 5, 4}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(reals); i++) {
        g_autofree char *path = g_strconcat("/cpu/arithmetic/rounding/", reals[i].name, NULL);
        g_test_add_data_func(path, &reals[i], test_rounding);
    }
    g_test_add_func("/cpu/arithmetic/fusing", test_fusing);
    g_test_add_func("/cpu/arithmetic/high-product", test_high_product);
    return g_test_run();
}
