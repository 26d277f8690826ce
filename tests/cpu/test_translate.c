/* Refusals and limits, on handwritten PTX. Nothing here is compiled. */
#include "harness/device/cpu/translate/translate.h"
#include "tests/common/run.h"

static Translation *translate_text(const char *before, const char *body, GError **error) {
    g_autofree char *text = g_strdup_printf(
        "%s\n.entry k() { .reg .f32 a, b, c, t; .reg .pred p; .reg .b64 d; .reg .b16 h; %s }",
        before, body);
    g_autoptr(PtxModule) module = ptx_parse(text, error);
    g_assert_nonnull(module);
    return translate(module, (Root[ROUTINE_LIMIT]){{.function = ptx_function(module, "k")}}, error);
}

static void assert_refused(const char *before, const char *body, ErrorCode code,
                           const char *message) {
    g_autoptr(GError) error = NULL;
    g_assert_null(translate_text(before, body, &error));
    assert_contains(error->message, message);
    g_assert_error(error, SINESCOPE_ERROR, (int)code);
    g_assert_cmpint(code == ERROR_UNSUPPORTED, ==, g_str_has_suffix(error->message, "on a GPU"));
}

static void test_refusals(void) {
    static const char *const cases[][3] = {
        {"", "ex2.approx.f16 h, h;", "ex2.approx.f16"},
        {"", "ex2.approx.ftz.bf16 h, h;", "ex2.approx.ftz.bf16"},
        {"", "tanh.approx.f32 a, b;", "tanh.approx.f32"},
        {"", "min.f32 t, a, b, c;", "min.f32 (with 4 operands)"},
        {"", "cvt.rn.satfinite.f16.f32 h, a;", "satfinite"},
        {"", "add.rn.f32.f16 a, h, b;", "add.rn.f32.f16"},
        {"", "tex.1d.v4.f32.f32 {a, b, c, t}, [d, {a}];", "a texture other than"},
        {"", "match.any.sync.b32 a, b, -1;", "__match_any_sync"},
        {"", "bar.sync 1, 64;", "part of a block"},
        {"", "mov.u64 d, %clock64;", "%clock64"},
        {"", "call d, (), prototype;", "through a pointer"},
        {".extern .func malloc();", "call malloc;", "malloc, which is not defined"},
        {".func f() { call g; } .func g() { call f; }", "call f;", "recursion"},
        {".func f(); .global .u64 v = f;", "ld.u64 d, [v];", "initial value of v"},
        {"", ".local .b8 v[65537]; ld.f32 a, [v];", "64 KB of local memory"},
        {".global .b8 v[268435457];", "ld.f32 a, [v];", "of global memory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1], ERROR_UNSUPPORTED, cases[i][2]);
}

static void test_malformed(void) {
    static const char *const bodies[] = {
        "add.f32 a, b;",          "add.f32 1, a, b;",       "bra nowhere;",
        "ld.f32 a, d;",           "ld.v4.f32 {a, b}, [d];", "mov.b64 d, {a, b, c};",
        "here: brx.idx a, here;", "setp.f32 p, a, b;",      "call f;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_refused(".func f(.param .b32 x) {}", bodies[i], ERROR_INPUT, "line 2 of the PTX");
    assert_refused(".const .b8 v[65537];", "ld.f32 a, [v];", ERROR_INPUT, "64 KB of constant");
    assert_refused(".shared .b8 v[49153];", "ld.f32 a, [v];", ERROR_INPUT, "48 KB of shared");
}

/* In `pattern`, # stands for the number of the repeat, and ^ for the next. */
static char *repeated(const char *pattern, int count) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_autoptr(GString) line = g_string_new(pattern);
        g_autofree char *number = g_strdup_printf("%d", i);
        g_autofree char *next = g_strdup_printf("%d", i + 1);
        g_string_replace(line, "#", number, 0);
        g_string_replace(line, "^", next, 0);
        g_string_append(text, line->str);
    }
    return g_string_free(text, FALSE);
}

static void test_limits(void) {
    g_autofree char *steps = repeated("neg.f32 a, a;", STEP_LIMIT);
    g_autofree char *registers = repeated(".reg .b32 r#;", REGISTER_LIMIT);
    g_autofree char *objects = repeated("{ .local .b8 v; mov.u64 d, v; }", OBJECT_LIMIT);
    g_autofree char *deep = repeated(".func f#() { call f^; }", CALL_DEPTH_LIMIT + 1);
    g_autofree char *doubling = repeated(".func f#() { call f^; call f^; }", 50);
    g_autofree char *tree = g_strconcat(doubling, ".func f50() {}", NULL);
    assert_refused("", steps, ERROR_UNSUPPORTED, "16384 operations");
    assert_refused("", registers, ERROR_UNSUPPORTED, "16384 registers");
    assert_refused("", objects, ERROR_UNSUPPORTED, "4095 variables");
    assert_refused(deep, "call f0;", ERROR_UNSUPPORTED, "64 deep");
    assert_refused(tree, "call f0;", ERROR_UNSUPPORTED, "16384 operations");
}

static void test_only_the_reachable_and_no_text(void) {
    g_autoptr(Translation) translation = translate_text(
        ".global .f32 planted_variable; .global .b8 huge[9999999999];"
        ".func unused() { .reg .f32 a; tanh.approx.f32 a, a; } .func planted_function() {}",
        ".reg .f32 planted_register; planted_label: .pragma \"planted\"; call planted_function;"
        "ld.f32 planted_register, [planted_variable]; @p bra planted_label; // planted\n",
        NULL);
    g_assert_nonnull(translation);
    g_assert_null(strstr(translation->source, "planted"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu/translate/refusals", test_refusals);
    g_test_add_func("/cpu/translate/malformed", test_malformed);
    g_test_add_func("/cpu/translate/limits", test_limits);
    g_test_add_func("/cpu/translate/only-the-reachable-and-no-text",
                    test_only_the_reachable_and_no_text);
    return g_test_run();
}
