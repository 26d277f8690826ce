/* Every method of the catalogue on the CPU, against the run that was recorded on a GPU: the digests
 * of a spread of binades, the worst inputs, and the special values. */
#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/results/recorded.h"
#include "harness/sweep/plan.h"
#include "tests/common/devices.h"

static Results *recorded;

static const SweepRecord *whole_sweep_of(const Method *method) {
    for (guint i = 0; i < recorded->sweeps->len; i++) {
        const SweepRecord *record = recorded->sweeps->pdata[i];
        if (g_str_equal(record->method->name, method->name) && record->scope == SCOPE_WHOLE)
            return record;
    }
    return NULL;
}

static uint64_t result_at(Program *program, uint64_t x) {
    g_autoptr(GError) error = NULL;
    uint64_t y = 0;
    program->evaluate(program, &x, &y, 1, &error);
    g_assert_no_error(error);
    return y;
}

static uint64_t digest_of(Program *program, const uint64_t *xs, size_t count) {
    g_autoptr(GError) error = NULL;
    g_autofree uint64_t *ys = g_new(uint64_t, count);
    program->evaluate(program, xs, ys, count, &error);
    g_assert_no_error(error);
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest += digest_term(program->method->target.type->format, xs[i], ys[i]);
    return digest;
}

/* The digest of just those inputs of the recorded sweep that lie in one binade. */
static uint64_t binade_digest(Program *program, const SweepRecord *record, int binade) {
    const Format format = record->tally->target.type->format;
    g_autoptr(Plan) plan = plan_new(record->tally, record->samples, record->seed);
    g_autofree uint64_t *xs = g_new(uint64_t, (size_t)2 * TILE_POINTS);
    uint64_t digest = 0;
    for (uint64_t index = 0; index < plan->tiles; index++) {
        double weight;
        const Tile tile = plan_tile(plan, index, &weight);
        if (binade_of(format, tile.first) != binade)
            continue;
        for (uint32_t i = 0; i < tile.count; i++) {
            xs[i] = tile_input(&tile, i);
            xs[tile.count + i] = xs[i] | format_sign(format);
        }
        digest += digest_of(program, xs, (size_t)tile.count << tile.mirrored);
    }
    g_autoptr(GArray) hard = plan_hard_inputs(record->tally->target, record->tally->range, NULL);
    plan_drop_drawn(plan, hard);
    for (guint i = 0; !record->exhaustive && i < hard->len; i++)
        if (binade_of(format, g_array_index(hard, uint64_t, i)) == binade)
            digest += digest_of(program, &g_array_index(hard, uint64_t, i), 1);
    return digest;
}

static void test_method(const void *data) {
    const Method *method = data;
    const SweepRecord *record = whole_sweep_of(method);
    g_assert_nonnull(record);
    const Format format = method->target.type->format;
    const Device *cpu = fixture_device("cpu");
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = expression_program(cpu, method, &error);
    g_assert_no_error(error);
    g_assert_null(program->caveat);

    /* Within the first period; far out, but before any slow path; on the slow paths. A quick run
     * gives each method one of them, in turn. */
    static const int EXPONENTS[] = {0, 12, 33};
    guint turn = 0;
    g_ptr_array_find((GPtrArray *)catalogue(), method, &turn);
    for (size_t i = 0; i < G_N_ELEMENTS(EXPONENTS); i++) {
        if (!g_test_thorough() && i != turn % G_N_ELEMENTS(EXPONENTS))
            continue;
        const int last_alone = MIN(format_emax(format), record->detail - 1); /* see tally_fold */
        const int binade = MIN(EXPONENTS[i], last_alone) - format_etiny(format);
        g_assert_cmphex(binade_digest(program, record, binade), ==,
                        record->tally->binades[binade].digest);
    }
    g_assert_true(bits_same_value(format, result_at(program, record->tally->max_ulp.x),
                                  record->tally->max_ulp.y));
    g_assert_true(bits_same_value(format, result_at(program, record->tally->max_abs.x),
                                  record->tally->max_abs.y));
    for (guint i = 0; i < record->specials->len; i++) {
        const Special *special = &g_array_index(record->specials, Special, i);
        g_assert_cmphex(digest_term(format, 0, result_at(program, special->x)), ==,
                        digest_term(format, 0, special->y));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(Results) results = recorded_results(NULL);
    g_assert_nonnull(results);
    recorded = results;
    expression_build_all(fixture_device("cpu"), catalogue(), NULL, NULL);
    for (guint i = 0; i < catalogue()->len; i++) {
        const Method *method = catalogue()->pdata[i];
        g_autofree char *path = g_strconcat("/cpu/recorded/", method->name, NULL);
        g_test_add_data_func(path, method, test_method);
    }
    return g_test_run();
}
