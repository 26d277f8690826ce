/* What the catalogue claims of its methods, against the recorded GPU run. */
#include "harness/compile/catalogue.h"
#include "harness/results/recorded.h"
#include "harness/support/assets.h"

static Results *recorded;

static const SweepRecord *sweep_of(const char *name) {
    for (guint i = 0; i < recorded->sweeps->len; i++) {
        const SweepRecord *record = recorded->sweeps->pdata[i];
        if (g_str_equal(record->method->name, name) && record->scope == SCOPE_WHOLE)
            return record;
    }
    g_error("%s is not in the recording", name);
}

static void test_recording_is_current(void) {
    g_assert_cmpuint(strlen(asset_text(RECORDED_ASSET)), <, 2000000);
    g_assert_cmpuint(recorded->costs->len, ==, catalogue()->len + catalogue_comparisons()->len);
    for (guint i = 0; i < catalogue()->len; i++) {
        const Method *method = catalogue()->pdata[i];
        const SweepRecord *record = sweep_of(method->name);
        g_assert_cmpstr(record->backend, ==, "gpu");
        g_assert_cmpstr(record->method->expression, ==, method->expression);
        g_assert_cmpstr(record->method->flags, ==, method->flags);
    }
}

static void test_twins(void) {
    static const char *const TWINS[][2] = {
        {"std::sin", "sinf"},
        {"std::sin-f64", "sin"},
        {"std::cos", "cosf"},
        {"std::cos-f64", "cos"},
        {"sinf-fast-math", "__sinf"},
        {"lut-texture", "lut-nearest"},
        {"lut-nearest-shared-padded", "lut-nearest"},
        {"lut-linear-shared", "lut-linear"},
        {"lut-linear-global", "lut-linear"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TWINS); i++)
        g_assert_cmphex(sweep_of(TWINS[i][0])->tally->total.digest, ==,
                        sweep_of(TWINS[i][1])->tally->total.digest);
}

static void test_remedies_hold(void) {
    static const char *const NAMES[] = {"__sinf-reduced", "__cosf-reduced", "sin-polynomial"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const Tally *tally = sweep_of(NAMES[i])->tally;
        for (int binade = 0; binade + format_etiny(tally->target.type->format) <= 17; binade++)
            g_assert_cmpfloat(figures_max_abs(&tally->binades[binade]), <, 1e-6);
    }
}

/* Each table comes close to its closed-form bound, and passes it by no more than the roundings. */
static void test_table_bounds(void) {
    int checked = 0;
    for (guint i = 0; i < recorded->sweeps->len; i++) {
        const SweepRecord *record = recorded->sweeps->pdata[i];
        if (!record->method->table || record->scope == SCOPE_WHOLE)
            continue;
        const double bound = method_table_bound(catalogue_find(record->method->name, NULL),
                                                record->method->table_size);
        g_assert_cmpfloat(record->max_abs, <=, bound + 0x1p-23 * (1 + G_PI));
        g_assert_cmpfloat(record->max_abs, >, 0.7 * bound);
        checked++;
    }
    g_assert_cmpint(checked, >, 20);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(Results) results = recorded_results(NULL);
    g_assert_nonnull(results);
    recorded = results;
    g_test_add_func("/catalogue/recording-is-current", test_recording_is_current);
    g_test_add_func("/catalogue/twins", test_twins);
    g_test_add_func("/catalogue/remedies-hold", test_remedies_hold);
    g_test_add_func("/catalogue/table-bounds", test_table_bounds);
    return g_test_run();
}
