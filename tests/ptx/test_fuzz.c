/* Mutates real PTX, and gives it to the parser and the translator, which mk/fuzz.mk builds with
 * sanitizers. Some mutants are also compiled and run. `make fuzz` is a longer run, and
 * SINESCOPE_TEST_SEED picks another. */
#include "harness/device/cpu/translate/translate.h"
#include "tests/common/devices.h"
#include "tests/cpu/kernels.h"

enum { SHORT_ROUNDS = 500, LONG_ROUNDS = 30000, RUN_EVERY = 40, POINTS = 8 };

/* clang-format off */
static const char *const ODDITIES[] = {
    "0", "-1", "1048576", "1099511627776", "9223372036854775807", "0f7FC00000",
    "0dFFF0000000000000", "1e999", "{", "}", "{}", "()", "[", "_", "!", "@", "|", "\"", "/*",
    "\xff", ".b128", ".v4", "%tid.x", "b8", "s8", "u16", "s64", "f16x2", "bf16", "f64", "pred",
    "sat", "ftz", "cc", "rz", "v2", "hi"};
/* clang-format on */

static size_t below(GRand *random, size_t count) {
    return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

/* The run of characters outside `stops` around a place. */
static char *piece_at(const GString *text, size_t *at, const char *stops) {
    while (*at > 0 && !strchr(stops, text->str[*at - 1]))
        --*at;
    return g_strndup(text->str + *at, strcspn(text->str + *at, stops));
}

/* Replaces a line, an operand or part of an opcode: by one from nearby that starts alike, which
 * often leaves PTX that still parses, or by something odd. */
static void mutate(GString *text, GRand *random) {
    static const char *const stops[] = {"\n", " \t\n,;[]{}()+", " \t\n,;[]{}()+."};
    const char *stop = stops[below(random, G_N_ELEMENTS(stops))];
    size_t at = below(random, text->len);
    g_autofree char *old = piece_at(text, &at, stop);
    g_autofree char *new = NULL;
    for (int tries = 0; tries < 20 && (!new || *new != *old); tries++) {
        size_t near = (at + 1000 * (text->len - 1) + below(random, 2000)) % text->len;
        g_free(new);
        new = piece_at(text, &near, stop);
    }
    const size_t dice = below(random, 100);
    g_string_erase(text, (gssize)at, (gssize)strlen(old));
    g_string_insert(text, (gssize)at,
                    dice < 70   ? new
                    : dice < 95 ? ODDITIES[below(random, G_N_ELEMENTS(ODDITIES))]
                                : "");
    if (dice == 99)
        g_string_truncate(text, at + 1);
}

static void assert_explained(const GError *error) {
    g_assert_nonnull(error);
    g_assert_true(error->domain == SINESCOPE_ERROR && error->code != ERROR_FAULT);
    g_assert_true(g_utf8_validate(error->message, -1, NULL));
}

/* Whatever translates must compile, and must leave the words around its buffer alone. */
static void run(const PtxModule *ptx, const PtxFunction *kernel, GRand *random) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = fixture_module(ptx->text, kernel->name, &error);
    g_assert_no_error(error);
    for (int n = 0; n < 10; n++) {
        int in[POINTS];
        int out[POINTS + 2] = {0};
        for (int i = 0; i < POINTS; i++)
            in[i] = n % 2 ? (int)g_rand_int(random) : (int)below(random, 4);
        Launch launch = {kernel->name,
                         2,
                         POINTS / 2,
                         .arguments = {BY_ARRAY(PASS_IN, in, POINTS),
                                       BY_ARRAY(PASS_IN_OUT, out + 1, POINTS), BY_VALUE(n)},
                         .dynamic_shared = 16,
                         .fuel = 100000};
        module->device->launch(module, &launch, NULL);
        g_assert_cmpint(out[0] | out[POINTS + 1], ==, 0);
    }
}

static bool translates(const PtxModule *module, const PtxFunction *kernel) {
    g_autoptr(GError) error = NULL;
    const Root roots[ROUTINE_LIMIT] = {{.function = kernel}};
    g_autoptr(Translation) translation = translate(module, roots, &error);
    if (!translation)
        assert_explained(error);
    return translation != NULL;
}

static void test_mutants(void) {
    const char *seed = g_getenv("SINESCOPE_TEST_SEED");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed ? g_str_hash(seed) : 1);
    g_autofree char *plain = kernels_ptx(90, NULL);
    g_autofree char *fast = kernels_ptx(75, FAST_MATH_FLAG);
    const unsigned rounds = g_test_thorough() ? LONG_ROUNDS : SHORT_ROUNDS;
    unsigned parsed = 0, translated = 0, refused = 0, ran = 0;
    for (unsigned round = 0; round < rounds; round++) {
        g_autoptr(GString) text = g_string_new(round % 2 ? plain : fast);
        for (size_t count = 1 + below(random, 12); count; count--)
            mutate(text, random);
        g_autoptr(GError) error = NULL;
        g_autoptr(PtxModule) module = ptx_parse(text->str, &error);
        if (!module) {
            assert_explained(error);
            continue;
        }
        const bool runs = ++parsed % RUN_EVERY == 0;
        g_autoptr(GPtrArray) kernels = g_ptr_array_new();
        for (unsigned i = 0; i < module->functions->len; i++) {
            PtxFunction *function = module->functions->pdata[i];
            if (function->kernel && function->defined)
                g_ptr_array_add(kernels, function);
        }
        const size_t chosen = below(random, MAX(kernels->len, 1));
        for (unsigned i = 0; i < kernels->len; i++) {
            const bool sound = translates(module, kernels->pdata[i]);
            ++*(sound ? &translated : &refused);
            if (sound && runs && i == chosen) {
                run(module, kernels->pdata[i], random);
                ran++;
            }
        }
    }
    g_test_message("%u mutants, %u parsed; %u kernels refused, %u translated, %u run", rounds,
                   parsed, refused, translated, ran);
    g_assert_true(parsed > rounds / 10 && parsed < rounds && refused > parsed && ran > 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ptx/fuzz/mutants", test_mutants);
    return g_test_run();
}
