/* The special-function unit at the edges of its range and on constants, and the tool that fits its
 * tables. test_digests.c has its ordinary results. */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

/* A statement that makes y from x, which are f32, or e from d, which are f64. */
typedef struct {
    const char *statement;
    uint64_t operand, result;
} Case;

static void assert_cases(const Case *cases, size_t count) {
    g_autoptr(GString) text =
        g_string_new(".entry k(.param .u64 words) { .reg .b64 at; ld.param.u64 at, [words];");
    g_autofree uint64_t *words = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        words[i] = cases[i].operand;
        g_string_append_printf(text,
                               "{ .reg .f32 x, y; .reg .f64 d, e; ld.f32 x, [at]; ld.f64 d, [at];"
                               "%s %s; add.u64 at, at, 8; }",
                               cases[i].statement,
                               strstr(cases[i].statement, " e,") ? "st.f64 [at], e"
                                                                 : "st.f32 [at], y");
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = fixture_module(g_string_append(text, "}")->str, "k", &error);
    g_assert_no_error(error);
    Launch launch = {"k", 1, 1, .arguments = {BY_ARRAY(PASS_IN_OUT, words, count)}};
    g_assert_true(module->device->launch(module, &launch, NULL));
    for (size_t i = 0; i < count; i++)
        if (words[i] != cases[i].result)
            g_error("%s of %#" G_GINT64_MODIFIER "x gave %#" G_GINT64_MODIFIER "x",
                    cases[i].statement, cases[i].operand, words[i]);
}

/* From the PTX manual's tables of special operands, and from true values cut short. */
static void test_edges(void) {
    static const Case cases[] = {
        {"sin.approx.f32 y, x;", 0xff800000, 0x7fffffff},
        {"cos.approx.f32 y, x;", 0x7fc00000, 0x7fffffff},
        {"rcp.approx.ftz.f32 y, x;", 0xff800000, 0x80000000},
        {"rcp.approx.ftz.f32 y, x;", 0x7e800000, 0x00800000},
        {"rcp.approx.ftz.f32 y, x;", 0xfe800001, 0x80000000},
        {"ex2.approx.ftz.f32 y, x;", 0xff800000, 0},
        {"ex2.approx.ftz.f32 y, x;", 0xffc00000, 0x7fffffff},
        {"ex2.approx.ftz.f32 y, x;", 0xc3020000, 0},
        {"ex2.approx.f32 y, x;", 0xc3020000, 0x00080000}, /* 2^-130 */
        {"lg2.approx.ftz.f32 y, x;", 0x80000001, 0xff800000},
        {"lg2.approx.f32 y, x;", 0x80000001, 0x7fffffff},
        {"rsqrt.approx.ftz.f32 y, x;", 0x80000002, 0xff800000},
        {"rsqrt.approx.f32 y, x;", 2, 0x64800000}, /* 2^74 */
        {"sqrt.approx.ftz.f32 y, x;", 0x80000002, 0x80000000},
        {"sqrt.approx.f32 y, x;", 2, 0x1a800000}, /* 2^-74 */
        {"rcp.approx.ftz.f64 e, d;", 0x40000000ffffffff, 0x3fe0000000000000},
        {"rcp.approx.ftz.f64 e, d;", 0x4008000000000000, 0x3fd5555500000000},
        {"rcp.approx.ftz.f64 e, d;", 0x800fffffffffffff, 0xfff0000000000000},
        {"rcp.approx.ftz.f64 e, d;", 0x0010000000000000, 0x7fd0000000000000},
        {"rcp.approx.ftz.f64 e, d;", 0x7fd0000000000000, 0x0010000000000000},
        {"rcp.approx.ftz.f64 e, d;", 0xffd0000100000000, 0x8000000000000000},
        {"rcp.approx.ftz.f64 e, d;", 0xfff8000000000000, 0x7fffffff00000000},
        {"rsqrt.approx.ftz.f64 e, d;", 0x3fe0000000000000, 0x3ff6a09e00000000},
        {"rsqrt.approx.ftz.f64 e, d;", 0x0010000000000000, 0x5fe0000000000000},
        {"rsqrt.approx.ftz.f64 e, d;", 0x8000000100000000, 0xfff0000000000000},
        {"rsqrt.approx.ftz.f64 e, d;", 0x7ff0000000000000, 0},
        {"rsqrt.approx.ftz.f64 e, d;", 0xfff0000000000000, 0x7fffffff00000000},
        {"rsqrt.approx.f64 e, d;", 1, 0x6180000000000000}, /* 2^537 */
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
}

/* From the machine code of ptxas 13.0. */
static void test_constants(void) {
    static const Case cases[] = {
        {"ex2.approx.f32 y, 1.234567;", 0, 0x4016994f},
        {"ex2.approx.f32 y, -130.3;", 0, 0x00067f7d},
        {"ex2.approx.ftz.f32 y, -130.3;", 0, 0},
        {"lg2.approx.ftz.f32 y, 1.234567;", 0, 0x3e9ba691},
        {"lg2.approx.f32 y, 0f00012345;", 0, 0xc304d054},
        {"rsqrt.approx.f32 y, 1.234567;", 0, 0x3f66666c},
        {"rsqrt.approx.ftz.f32 y, 0f00012345;", 0, 0x7f800000},
        {"sqrt.approx.ftz.f32 y, 1.234567;", 0, 0x3f8e38e0},
        /* The estimate of 1/2 is no constant, so its product fuses: 2^-1075 + 2^-1074 is a tie. */
        {"rcp.approx.ftz.f64 e, 2.0; mul.f64 e, e, 0d0000000000000001; add.f64 e, e, d;", 1, 2},
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
}

/* The tool has its own squarer and sum, and meets every position of every table. */
static void test_fitting(const void *backend) {
    if (!fixture_device(backend))
        return;
    g_autofree char *build = g_path_get_dirname(g_getenv("SINESCOPE"));
    g_autofree char *tool = g_build_filename(build, "tools", "fit_sfu", NULL);
    g_autoptr(Run) run = run_program(&(Invocation){.program = tool, .args = ARGS(backend)});
    assert_status(run, 0);
    g_autofree char *tables = fixture_read("harness/device/cpu/runtime/sfu_rows.h");
    g_assert_cmpstr(run->out, ==, tables);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/sfu/edges", test_edges);
    g_test_add_func("/cpu/sfu/constants", test_constants);
    g_test_add_data_func("/cpu/sfu/fitting", "cpu", test_fitting);
    g_test_add_data_func("/gpu/sfu-fitting", "gpu", test_fitting);
    return g_test_run();
}
