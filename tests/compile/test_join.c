/* A method's PTX joined to a kernel, in each form in which a compiler may pass its 64 bits. */
#include "harness/compile/cubin.h"
#include "harness/compile/join.h"
#include "harness/support/assets.h"
#include "tests/common/devices.h"
#include "tests/common/run.h"

#define READ "ld.param.b64 whole, [in]; mov.b64 {low, high}, whole; "

static char *join(const char *body) {
    g_autofree char *text = g_strdup_printf(
        ".version 7.0\n.target sm_75\n.address_size 64\n"
        ".func " SETUP_FUNCTION "() { ret; }\n"
        ".visible .func (.param .b64 out) " METHOD_FUNCTION "(.param .b64 in) {\n"
        ".reg .b64 whole; .reg .b32 low, high; .reg .f32 real; .reg .b16 a, b;\n%s\nret;\n}\n",
        body);
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) method = ptx_parse(text, &error);
    char *joined = method ? join_ptx(method, asset_text("kernels/wrap/probe.ptx"), &error) : NULL;
    g_assert_no_error(error);
    return joined;
}

static GBytes *assemble(const char *body, GError **error) {
    g_autofree char *joined = join(body);
    return nvcc_cubin(fixture_device("cpu")->nvcc, joined, NULL, OLDEST_ARCH, error);
}

static uint64_t run_joined(const char *body, uint64_t word) {
    g_autofree char *joined = join(body);
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = fixture_module(joined, "sinescope_probe", &error);
    g_assert_no_error(error);
    g_assert_null(module->caveat);
    Launch launch = {"sinescope_probe", 1, 1, .arguments = {BY_ARRAY(PASS_IN_OUT, &word, 1)}};
    module->device->launch(module, &launch, &error);
    g_assert_no_error(error);
    return word;
}

static void test_forms(void) {
    static const struct {
        const char *body;
        uint64_t result;
    } ROWS[] = {
        {READ "st.param.v2.b32 [out], {low, 0};", 0x85060708},
        {READ "mov.b32 real, high; st.param.v2.f32 [out+0], {0f3F800000, real};",
         0x010203043f800000},
        {READ "st.param.b32 [out+4], whole; st.param.b32 [out], high;", 0x8506070801020304},
        {"ld.param.v4.b16 {_, a, _, b}, [in]; st.param.v4.b16 [out], {b, 0, a, 7};",
         0x0007850600000102},
        {"ld.param.s32 whole, [in]; st.param.b64 [out], whole;", 0xffffffff85060708},
        {"ld.param.u16 whole, [in+2]; st.param.b64 [out], whole;", 0x8506},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) cubin = assemble(ROWS[i].body, &error);
        g_assert_no_error(error);
        g_assert_cmphex(run_joined(ROWS[i].body, 0x0102030485060708), ==, ROWS[i].result);
    }
}

/* The first is how nvcc 13.1 and later return a float for sm_100. It must not add to a cost. */
static void test_list_is_free(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) listed =
        assemble(READ "sin.approx.f32 low, low; st.param.v2.b32 [out], {low, 0};", &error);
    g_assert_no_error(error);
    g_autoptr(GBytes) plain = assemble(
        READ "sin.approx.f32 low, low; mov.b64 whole, {low, 0}; st.param.b64 [out], whole;",
        &error);
    g_assert_no_error(error);
    g_assert_true(cubin_same_code(listed, plain));
}

static void test_blame(void) {
    g_autoptr(GError) users = NULL;
    g_assert_null(assemble(READ "sine.f32 low, low; st.param.b64 [out], whole;", &users));
    g_assert_error(users, SINESCOPE_ERROR, ERROR_INPUT);

    /* This is valid PTX, but the join does not follow single bytes. */
    g_autoptr(GError) joins = NULL;
    g_assert_null(assemble(READ "st.param.b8 [out], low;", &joins));
    g_assert_error(joins, SINESCOPE_ERROR, ERROR_UNSUPPORTED);
    assert_contains(joins->message, "sinescope's own code");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/join/forms", test_forms);
    g_test_add_func("/join/list-is-free", test_list_is_free);
    g_test_add_func("/join/blame", test_blame);
    return g_test_run();
}
