#include "harness/compile/ptx/module.h"
#include "tests/common/run.h"

static PtxModule *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    PtxModule *module = ptx_parse(text, &error);
    g_assert_no_error(error);
    return module;
}

static const PtxOperand *operand(const PtxFunction *function, unsigned instruction,
                                 unsigned index) {
    return ptx_operand(function,
                       &g_array_index(function->instructions, PtxInstruction, instruction), index);
}

static void test_numbers(void) {
    g_autoptr(PtxModule) module = parse(".func f() { op 10, -1, 0x8000U, 017, 0b101, 0f3F800000, "
                                        "-0d4000000000000000, 1.5, 1e-1; }");
    static const uint64_t bits[] = {10,
                                    UINT64_MAX,
                                    0x8000,
                                    15,
                                    5,
                                    0x3f800000,
                                    0xc000000000000000,
                                    0x3ff8000000000000,
                                    0x3fb999999999999a};
    const PtxFunction *function = ptx_function(module, "f");
    for (unsigned i = 0; i < G_N_ELEMENTS(bits); i++)
        g_assert_cmphex(operand(function, 0, i)->bits, ==, bits[i]);
    g_assert_cmphex(ptx_number_bits(operand(function, 0, 8), PTX_F32), ==, 0x3dcccccd);
    g_assert_cmphex(ptx_number_bits(operand(function, 0, 5), PTX_F64), ==, 0x3ff0000000000000);
}

static void test_scopes(void) {
    g_autoptr(PtxModule) module =
        parse(".version 9.0\r\n.target sm_75\r\n.address_size 64\r\n"
              ".visible .entry k(.param .u64 .ptr .global .align 4 p) .maxntid 16, 4, 3 {\r\n"
              ".reg .b32 %r<4000000000>; .loc 1 2 3\n"
              "op %r1, end, [p+-4]; /* a\n comment */\n"
              "{ .reg.f32 %r1; op %r1, end, %r2; end: }\n"
              "op %r1, %r4000000000; end: }\n"
              ".section .debug_str { .b8 1, 2 }");
    const PtxFunction *k = ptx_function(module, "k");
    g_assert_true(k->kernel);
    g_assert_cmpuint(k->most_threads, ==, 192);
    g_assert_cmpuint(k->registers->len, ==, 3);
    g_assert_cmpuint(operand(k, 0, 0)->index, ==, operand(k, 2, 0)->index);
    g_assert_cmpint(g_array_index(k->registers, PtxType, operand(k, 1, 0)->index), ==, PTX_F32);
    g_assert_cmpuint(operand(k, 0, 1)->index, ==, 3);
    g_assert_cmpuint(operand(k, 1, 1)->index, ==, 2);
    g_assert_true(operand(k, 0, 2)->variable == k->parameters->pdata[0]);
    g_assert_cmpint((int64_t)operand(k, 0, 2)->bits, ==, -4);
    g_assert_cmpint(operand(k, 2, 1)->kind, ==, OPERAND_NAME);
    g_assert_cmpuint(g_array_index(k->instructions, PtxInstruction, 2).line, ==, 9);
}

static void test_variables(void) {
    g_autoptr(PtxModule) module =
        parse(".const .align 2 .s16 a[3] = {1, -2}; .global .u64 b[] = {0, generic(a)+2};");
    const PtxVariable *a = module->variables->pdata[0];
    const PtxVariable *b = module->variables->pdata[1];
    g_assert_cmpuint(a->size, ==, 6);
    g_assert_cmpmem(a->initial->data, a->initial->len, "\1\0\xfe\xff", 4);
    g_assert_cmpuint(b->size, ==, 16);
    g_assert_cmpuint(b->initial->data[8], ==, 2);
    g_assert_cmpuint(g_array_index(b->pointers, PtxPointer, 0).position, ==, 8);
    g_assert_true(g_array_index(b->pointers, PtxPointer, 0).target == a);
}

static void assert_rejected(const char *text, const char *message) {
    g_autoptr(GError) error = NULL;
    g_assert_null(ptx_parse(text, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
    assert_contains(error->message, message);
}

static void test_errors(void) {
    static const char *const cases[][2] = {
        {"\n\nhello", "line 3 of the PTX: expected a function or a variable, not 'hello'"},
        {".func f() { ret;", "expected '}', but the text ends"},
        {".func f() { op a b; }", "expected ';', not 'b'"},
        {".func f() { op 0f123; }", "cannot read '0f123; }'"},
        {".func f() { op 18446744073709551616; }", "cannot read"},
        {".func f() { a: a: }", "a is declared twice"},
        {".func f() {} .func f() {}", "f is defined twice"},
        {".global .b8 v[1] = {1, 2};", "too many initial values"},
        {".global .b64 v[4294967296][4294967296];", "too large"},
        {".address_size 32", "expected '64'"},
        {"/* open", "cannot read '/* open'"},
        {".pragma \"open", "cannot read"},
        {"\x1b\xff", "cannot read '\\033\\377'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_rejected(cases[i][0], cases[i][1]);
}

static void test_limits(void) {
    g_autofree char *braces = g_strnfill(1000000, '{');
    g_autofree char *body = g_strconcat(".func f()", braces, NULL);
    g_autofree char *initial = g_strconcat(".global .b8 v[1] = ", braces, NULL);
    g_autofree char *blanks = g_strnfill(PTX_TEXT_LIMIT + 1, ' ');
    g_autofree char *letters = g_strnfill(PTX_TOKEN_LIMIT + 1, 'f');
    g_autofree char *name = g_strconcat(".func ", letters, ";", NULL);
    g_autoptr(GString) parameters = g_string_new(".func f(");
    for (int i = 0; i <= PTX_PARAMETER_LIMIT; i++)
        g_string_append_printf(parameters, ".param .b8 p%d,", i);
    assert_rejected(name, "a name is longer");
    assert_rejected(parameters->str, "more than 1024 parameters");
    assert_rejected(body, "64 deep");
    assert_rejected(initial, "expected an initial value");
    assert_rejected(blanks, "longer than 16 MB");
}

/* The symbols are nvcc's. */
static void test_demangle(void) {
    static const char *const cases[][2] = {
        {"f", "f"},
        {"_Zbroken", "_Zbroken"},
        {"_Z10lookupSinePKfPfi", "lookupSine"},
        {"_Z1kILi3EEvPf", "k<3>"},
        {"_ZN1n1gE", "n::g"},
        {"_ZZ10lookupSinePKfPfiE1t", "t"},
        {"__nv_static_24__03e3fb87_4_s_cu__Z1kPfi_t", "t"},
        {"__nv_static_24__03e3fb87_4_s_cu__Z1kPfi__ZN33_INTERNAL_03e3fb87_4_s_cu__Z1kPfi35_GLOBAL__"
         "N__03e3fb87_4_s_cu__Z1kPfi1uE",
         "u"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = ptx_demangle(cases[i][0]);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ptx/numbers", test_numbers);
    g_test_add_func("/ptx/scopes", test_scopes);
    g_test_add_func("/ptx/variables", test_variables);
    g_test_add_func("/ptx/errors", test_errors);
    g_test_add_func("/ptx/limits", test_limits);
    g_test_add_func("/ptx/demangle", test_demangle);
    return g_test_run();
}
