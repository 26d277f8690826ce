/* The catalogue's headers that `choose` wrote. A thorough run, and a card, try every float. */
#include "harness/results/recorded.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/headers.h"
#include "tests/common/run.h"

/* The floats whose sine or cosine lies within a double's last place of a tie, by MPFR. */
#define HARDEST                                                                                    \
    "0x1.33333p+13", "0x1.487e0cp+103", "0x1.524856p+80", "0x1.95f654p+44", "0x1.119ae6p+115",     \
        "0x1.20ffccp-7", "0x1.2b9622p+67", "0x1.3170fp+63", "0x1.4555p+51", "0x1.887814p+51",      \
        "0x1.96344ep+117", "0x1.e072ecp+67"

static const char *const ROUNDED[] = {"sin-rounded", "cos-rounded", "sincos-rounded",
                                      "sincos-rounded.cos"};

static void test_budgets(const void *backend) {
    const Device *device = fixture_device(backend);
    if (!device)
        return;
    const char *samples = device->can_score || g_test_thorough() ? "2^32" : "2^22";
    for (size_t i = 0; i < G_N_ELEMENTS(ROUNDED); i++)
        json_decref(run_for_json(0, ARGS("sweep", ROUNDED[i], "--max-ulp-distance", "0",
                                         "--samples", samples, "--backend", backend)));
    for (const char *const *name =
             ARGS("sin-faithful", "cos-faithful", "sincos-faithful", "sincos-faithful.cos");
         *name; name++)
        json_decref(run_for_json(0, ARGS("sweep", *name, "--range", "-105615:105615", "--max-ulp",
                                         "0.89", "--samples", samples, "--backend", backend)));
    for (const char *const *name = ARGS("sin-faithful-f64", "cos-faithful-f64"); *name; name++)
        json_decref(run_for_json(0, ARGS("prove", *name, "--range", "-2^20:2^20", "--max-ulp",
                                         "0.9", "--backend", backend)));
}

static void test_hardest(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(ROUNDED); i++) {
        g_autoptr(json_t) json =
            run_for_json(0, ARGS("eval", ROUNDED[i], HARDEST, "-0", "-0x1.3170fp+63"));
        const json_t *points = json_at(json, "points");
        g_assert_cmpuint(json_array_size(points), ==, 14);
        for (size_t j = 0; j < json_array_size(points); j++)
            g_assert_cmpstr(json_text_at(json_array_get(points, j), "y"), ==,
                            json_text_at(json_array_get(points, j), "rounded"));
    }
}

/* The card's recorded digest, from this machine's own processor and compiler. */
static void test_host_gives_the_cards_bits(void) {
    g_autoptr(Results) recorded = recorded_results(NULL);
    int compared = 0;
    FOR_EACH(const SweepRecord, record, recorded->sweeps) {
        const Method *method = record->method;
        if (record->scope != SCOPE_WHOLE || !text_matches(method->name, "^(sin|cos)-rounded$"))
            continue;
        g_assert_true(record->exhaustive);
        g_assert_cmpuint(record->tally->total.misrounded, ==, 0);
        compared++;
        if (!g_test_thorough())
            continue;
        g_autoptr(json_t) json =
            run_for_json(0, ARGS("sweep", "--host", "--expr", method->expression, "--fn",
                                 method->target.fn->name, "--include",
                                 text_printf("kernels/methods/%s", method->header).text,
                                 "--host-flags", "-march=native -fno-sanitize=all"));
        g_assert_cmphex(g_ascii_strtoull(json_text_at(json, "sweeps/0/digest"), NULL, 16), ==,
                        record->tally->total.digest);
    }
    g_assert_cmpint(compared, ==, 2);
}

static void test_compile_together(void) {
    const char *const *names = ARGS("rounded_sinf.h", "rounded_cosf.h", "rounded_sincosf.h",
                                    "faithful_sincosf.h", "faithful_sin.h", "faithful_cos.h");
    g_autoptr(Scratch) folder = fixture_folder();
    for (const char *const *name = names; *name; name++) {
        g_autofree char *text = fixture_read(text_printf("kernels/methods/%s", *name).text);
        g_free(fixture_file(folder, *name, text));
    }
    assert_headers_compile(folder, names, true);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/choose/shipped/budgets", "cpu", test_budgets);
    g_test_add_data_func("/gpu/choose/shipped", "gpu", test_budgets);
    g_test_add_func("/choose/shipped/hardest", test_hardest);
    g_test_add_func("/choose/shipped/host-gives-the-cards-bits", test_host_gives_the_cards_bits);
    g_test_add_func("/choose/shipped/compile-together", test_compile_together);
    return g_test_run();
}
