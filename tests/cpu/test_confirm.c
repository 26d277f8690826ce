/* The check against ptxas, on handwritten PTX. What ptxas does with each piece was read from its
 * machine code with nvdisasm. */
#include "harness/compile/compile.h"
#include "harness/compile/cubin.h"
#include "harness/compile/steps/lower.h"
#include "harness/compile/steps/pin.h"
#include "tests/common/devices.h"
#include "tests/common/run.h"

#define HEADER ".version 8.7\n.target sm_75\n.address_size 64\n"
#define REGISTERS ".reg .b64 at; .reg .pred p, q; .reg .b32 n; .reg .f32 a, b, c, t, u, y; "

/* A loop that ptxas unrolls. */
#define FOUR_TIMES(body)                                                                           \
    "mov.b32 n, 0; again: " body " add.s32 n, n, 1; setp.lt.s32 p, n, 4; @p bra again; "

static const char UNROLLED_PRODUCT[] =
    "mov.f32 t, a; mov.f32 y, c; " FOUR_TIMES("add.f32 y, y, t; mul.f32 t, y, b;");
static const char UNROLLED_SINE[] =
    "mov.f32 y, 1.0; " FOUR_TIMES("sin.approx.f32 y, y; add.rn.f32 y, y, a;");
static const char JOINED_COMPARISON[] =
    "setp.lt.ftz.f32 p, a, b; @p bra less; add.rn.f32 y, a, c; bra done; "
    "less: setp.lt.ftz.f32 q, c, a; setp.gt.ftz.f32 p, b, 3.0; selp.f32 t, 0.5, b, p; "
    "fma.rn.f32 u, b, b, b; selp.f32 t, t, u, q; add.rn.f32 y, t, a; done:";
static const char SCALED[] = "mul.f32 t, a, b; mul.f32 y, t, 4.0;";

/* A kernel that reads a, b and c from an array, and writes y after them. */
static char *kernel_text(const char *body) {
    return g_strconcat(HEADER ".entry k(.param .u64 array) { " REGISTERS
                              "ld.param.u64 at, [array]; ld.global.f32 a, [at]; "
                              "ld.global.f32 b, [at+4]; ld.global.f32 c, [at+8]; ",
                       body, " st.global.f32 [at+12], y; }", NULL);
}

static Module *load_kernel(const char *body) {
    g_autofree char *text = kernel_text(body);
    g_autoptr(GError) error = NULL;
    Module *module = fixture_module(text, "k", &error);
    g_assert_no_error(error);
    return module;
}

static GBytes *assemble(const char *text, int arch) {
    g_autoptr(GError) error = NULL;
    GBytes *cubin = nvcc_cubin(fixture_device("cpu")->nvcc, text, NULL, arch, &error);
    g_assert_no_error(error);
    return cubin;
}

static bool holds(const PtxModule *module, const Code *code, const Constants *constants,
                  const Fusion *fusions, Pins pins) {
    g_autofree char *text = pinned_text(module, code, constants, fusions, pins);
    g_autoptr(GBytes) original = assemble(module->text, 90);
    g_autoptr(GBytes) pinned = assemble(text, 90);
    return cubin_same_code(original, pinned);
}

/* The rules hold, and their opposite for the first product does not. */
static void test_wrong_predictions(void) {
    static const char *const bodies[] = {
        "mul.f32 t, a, b; sub.f32 y, c, t;",
        "mul.f32 t, a, b; add.f32 y, t, c; min.f32 y, y, t;",
        "mul.f32 t, a, b; mul.f32 u, c, c; add.f32 y, t, u;", /* only the side differs */
        "div.approx.ftz.f32 t, a, b; add.ftz.f32 y, t, c;",
        "div.full.f32 t, a, 3.0; sub.f32 y, t, c;",
        "mul.f32 t, a, 2.0; sub.f32 y, t, a;",
        ".reg .b32 h, i; mov.b32 h, a; mul.f16x2 i, h, h; add.f16x2 i, i, h; mov.b32 y, i;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_test_message("%s", bodies[i]);
        g_autofree char *text = kernel_text(bodies[i]);
        g_autoptr(PtxModule) module = ptx_parse(text, NULL);
        const PtxFunction *kernel = ptx_function(module, "k");
        g_autoptr(GArray) objects = objects_new();
        Code code;
        code_init(&code);
        g_assert_true(objects_add_parameters(objects, kernel, NULL) &&
                      lower(module, kernel, objects, &code, NULL));
        g_autoptr(Constants) constants = constants_find(&code, true);
        const Step *product = code_step(&code, 0);
        while (!step_is_product(constants, product))
            product++;
        g_autofree Fusion *right = fusions_predict(&code, constants, NULL);
        g_autofree Fusion *wrong = fusions_predict(&code, constants, product->instruction);
        g_assert_true(holds(module, &code, constants, right, PIN_BOTH));
        for (Pins pins = strstr(bodies[i], "div") ? PIN_SUMS : PIN_PRODUCTS; pins <= PIN_BOTH;
             pins++)
            g_assert_false(holds(module, &code, constants, wrong, pins));
        code_clear(&code);
    }
}

static void assert_caveat(const Module *module, const char *words) {
    if (words)
        assert_contains(module->caveat ? module->caveat : "", words);
    else
        g_assert_cmpstr(module->caveat, ==, NULL);
}

static void test_caveats(void) {
    static const char *const cases[][2] = {
        {SCALED, NULL},
        {"mul.f32 t, a, b; neg.f32 y, t;", NULL},
        {"mul.f32 t, a, b; setp.lt.f32 p, a, c; mov.f32 y, t; @p add.f32 y, c, t;", NULL},
        {".reg .f32 k; mov.f32 k, 1.0; sin.approx.f32 t, k; cos.approx.f32 u, a; min.f32 y, t, u;",
         NULL},
        {"setp.lt.ftz.f32 p, a, b; mov.f32 y, c; @p sin.approx.f32 y, a;", NULL},
        {UNROLLED_PRODUCT, "which products ptxas fuses"},
        {UNROLLED_SINE, "of a constant"},
        {JOINED_COMPARISON, "dropped .ftz"},
        {"setp.gt.f32 p, a, b; selp.f32 y, -1.0, 0f80000000, p;", "+0"},
        {"setp.gt.f32 p, a, b; selp.f32 y, 2.0, 0f80000000, p;", NULL},
        {"mul.f32 y, a, b; add.s32 n, at, 1;", "did not assemble"},
        {"mul.f32 y, a, b; .pragma nonsense;", "did not assemble"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i][0]);
        g_autoptr(Module) module = load_kernel(cases[i][0]);
        assert_caveat(module, cases[i][1]);
    }
}

/* ptxas drops a function that no kernel calls, and any two empty cubins would agree. */
static void test_method(void) {
    static const char *const cases[][2] = {
        {"mul.f32 t, a, b; add.f32 y, t, c;", NULL},
        {UNROLLED_PRODUCT, "which products ptxas fuses"},
        {"ld.global.f32 y, [last];", NULL},
        {"ld.global.f32 y, [last]; st.global.f32 [last], a;", "writes a __device__ variable"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat(HEADER ".global .f32 last; .func " SETUP_FUNCTION
                               "() { ret; } .func (.param .b64 out) " METHOD_FUNCTION
                               "(.param .b64 in) { " REGISTERS
                               "ld.param.b64 at, [in]; mov.b64 {a, b}, at; abs.f32 c, a; ",
                        cases[i][0], " mov.b64 at, {y, y}; st.param.b64 [out], at; ret; }", NULL);
        g_autoptr(Module) module = fixture_module(text, METHOD_FUNCTION, NULL);
        assert_caveat(module, cases[i][1]);
    }
}

/* The rules round a product that crosses a branch, but ptxas removes this branch and fuses.
 * (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if fused, and else 0. */
static void test_other_prediction_is_adopted(void) {
    g_autoptr(Module) module = load_kernel("mul.f32 t, a, b; mov.b32 n, 1; setp.eq.s32 p, n, 0; "
                                           "mov.f32 y, a; @p bra on; add.f32 y, t, c; on:");
    float array[4] = {0x1.001p0f, 0x1.001p0f, -0x1.002p0f, 0};
    Launch launch = {"k", 1, 1, .arguments = {BY_ARRAY(PASS_IN_OUT, array, 4)}};
    g_assert_true(module->device->launch(module, &launch, NULL));
    g_assert_cmpfloat(array[3], ==, 0x1p-24f);
    assert_caveat(module, NULL);
}

/* Each body follows a loop that puts all products in doubt. With a = b = 1 + 2^-12, a b is
 * 1 + 2^-11 + 2^-24, which is -c once it is rounded. */
static void test_variants(void) {
    static const struct {
        const char *body;
        float rounded, fused;
    } cases[] = {
        {"mul.f32 t, a, b; add.f32 y, t, c;", 0, 0x1p-24f},
        {"mul.f32 t, a, b; neg.f32 t, t; mov.b32 n, t; sub.f32 y, n, c;", 0, -0x1p-24f},
        {"mul.f32 t, a, b; neg.f32 y, c; sub.f32 y, y, t;", 0, -0x1p-24f},
        {"mul.f32 t, a, b; setp.lt.f32 p, c, a; @p mov.f32 t, 1.0; add.f32 y, t, c;", -0x1p-11f,
         -0x1p-11f},
        {"mul.f32 t, a, b; add.rn.f32 y, t, c;", 0, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body =
            g_strconcat(UNROLLED_PRODUCT, "st.global.f32 [at], y; ", cases[i].body, NULL);
        g_autofree char *text = kernel_text(body);
        for (unsigned fused = 0; fused < VARIANTS; fused++) {
            const Device *device = &fixture_device("cpu")->variants[fused];
            g_autoptr(Module) module =
                device->load(device, &(ModuleSource){text, .entry = "k"}, NULL);
            float array[4] = {0x1.001p0f, 0x1.001p0f, -0x1.002p0f, 0};
            Launch launch = {"k", 1, 1, .arguments = {BY_ARRAY(PASS_IN_OUT, array, 4)}};
            g_assert_true(device->launch(module, &launch, NULL));
            g_assert_cmpfloat(array[3], ==, fused ? cases[i].fused : cases[i].rounded);
            assert_caveat(module, NULL);
        }
    }
}

static void test_encodings(void) {
    static const int archs[] = {75, 90, 120};
    g_autofree char *plain = kernel_text("mul.f32 t, a, 0f40490FDB; setp.lt.f32 p, a, b; "
                                         "setp.lt.and.ftz.f32 q, b, c, p; selp.f32 y, t, c, q;");
    g_autofree char *marked =
        kernel_text("mul.f32 t, a, b; mul.f32 t, t, 4.0; setp.lt.f32 p, a, b; "
                    "setp.lt.and.f32 q, b, c, p; selp.f32 y, t, c, q;");
    for (size_t i = 0; i < G_N_ELEMENTS(archs); i++) {
        if (!nvcc_knows(fixture_device("cpu")->nvcc, archs[i]))
            continue;
        for (unsigned has = 0; has < 2; has++) {
            g_autoptr(GBytes) cubin = assemble(has ? marked : plain, archs[i]);
            g_assert_cmpuint(cubin_count_scaled(cubin), ==, has);
            g_assert_cmpuint(cubin_count_joined_comparisons(cubin), ==, has);
            g_assert_cmpuint(cubin_count_constant(cubin, 0x40490fdb), ==, !has);
            g_autoptr(GBytes) cut = g_bytes_new_from_bytes(cubin, 0, 100);
            g_assert_false(cubin_same_code(cut, cut));
        }
    }
    g_autoptr(GBytes) empty = assemble(HEADER, 90);
    g_assert_false(cubin_same_code(empty, empty));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/cpu/confirm/wrong-predictions", test_wrong_predictions);
    g_test_add_func("/cpu/confirm/caveats", test_caveats);
    g_test_add_func("/cpu/confirm/method", test_method);
    g_test_add_func("/cpu/confirm/other-prediction-is-adopted", test_other_prediction_is_adopted);
    g_test_add_func("/cpu/confirm/variants", test_variants);
    g_test_add_func("/cpu/confirm/encodings", test_encodings);
    return g_test_run();
}
