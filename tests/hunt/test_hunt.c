#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/jobs/hunt/hunt.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

static SweepRecord *hunt(const Method *method, const char *range, uint64_t points, uint64_t seed,
                         bool unguided) {
    g_autoptr(GError) error = NULL;
    const Device *device = fixture_device("auto");
    g_autoptr(Program) program = expression_program(device, method, &error);
    g_assert_no_error(error);
    const HuntRequest request = {
        {.range = fixture_range(range, method->target.type), .samples = points, .seed = seed},
        .unguided = unguided,
        .search_only = true};
    SweepRecord *record = hunt_run(program, &request, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(record->tally->total.points, ==, points);
    g_assert_true(
        range_contains(method->target.type->format, request.sweep.range, record->tally->max_ulp.x));
    return record;
}

static void test_beats_random_search(void) {
    static const char *const NAMES[] = {"sin", "sinpi", "cospi"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(SweepRecord) guided =
            hunt(catalogue_find(NAMES[i], NULL), "all", 30000000, 1, false);
        g_autoptr(SweepRecord) random =
            hunt(catalogue_find(NAMES[i], NULL), "all", 30000000, 1, true);
        g_assert_cmpfloat(guided->max_ulp, >, random->max_ulp);
    }
}

/* The planted error peaks at 1e-6, which is 1e-6 * 2^53 ULP, at x = -1.25 and falls off either way.
 */
static void test_climbs_to_a_peak(void) {
    g_autoptr(Method) method = method_new("sin(x) + 1e-6 / (1 + 1e3 * fabs(x + 1.25))");
    method->target.input = method->target.type = &TYPES[TYPE_F64];
    g_autoptr(SweepRecord) record = hunt(method, "-2:-0.6", 1000003, 1, false);
    g_assert_cmpfloat_with_epsilon(record->max_ulp / (1e-6 * 0x1p53), 1, 1e-6);
}

static void test_seed(void) {
    uint64_t digests[3];
    for (int i = 0; i < 3; i++) {
        g_autoptr(SweepRecord) record =
            hunt(catalogue_find("sin", NULL), "-1e-310:1e9", 100000, i < 2 ? 4 : 5, false);
        digests[i] = record->tally->total.digest;
    }
    g_assert_cmphex(digests[0], ==, digests[1]);
    g_assert_cmphex(digests[0], !=, digests[2]);
}

static void test_sweeps_take_up_a_find(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "found.json");
    g_autoptr(json_t) found =
        run_for_json(0, ARGS("hunt", "sin", "--range", "2:3", "--samples", "3e6", "-o", path));
    g_assert_true(json_is_true(json_at(found, "sweeps/0/max_ulp/lower_bound")));
    g_autoptr(json_t) swept = run_for_json(
        0, ARGS("sweep", "sin", "--range", "2:3", "--samples", "10", "--inputs-from", path));
    g_assert_cmpstr(json_text_at(swept, "sweeps/0/max_ulp/x"), ==,
                    json_text_at(found, "sweeps/0/max_ulp/x"));
    g_autoptr(json_t) timed =
        run_for_json(1, ARGS("hunt", "sin", "--seconds", "0.05", "--max-ulp", "0.5"));
    g_assert_nonnull(json_at(timed, "sweeps/0/first_failure"));
}

/* A time that is up at once leaves only the first generation, whose size no clock has decided.
 * MPFR takes tens of microseconds a point, so a thousand points already overrun by a blink. */
static void test_starts_small(void) {
    g_autoptr(json_t) json = run_for_json(
        0, ARGS("hunt", "sin", "--seconds", "1e-9", "--search-only", "--reference", "mpfr"));
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/points"), >, 0);
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/points"), <, 1000);
}

#define LEAKY                                                                                      \
    "--expr", "leaky_sin(x)", "--include", "tests/hunt/leaky.cuh", "--type", "f64", "--range",     \
        "1e-4:1e6", "--samples", "1e5"

/* The planted error is confined to a few inputs next to multiples of pi. */
static void test_hard_inputs(void) {
    g_autoptr(json_t) whole = run_for_json(1, ARGS("hunt", LEAKY, "--max-ulp", "1"));
    g_assert_cmpstr(json_text_at(whole, "sweeps/0/max_ulp/x"), ==, "0x1.39c6fd67805a7p+19");
    g_assert_cmpfloat_with_epsilon(json_number_at(whole, "sweeps/0/max_ulp/value"), 47714, 1);

    g_autoptr(json_t) alone = run_for_json(0, ARGS("hunt", LEAKY, "--search-only"));
    g_assert_cmpfloat(json_number_at(alone, "sweeps/0/max_ulp/value"), <, 1);
    g_assert_cmpfloat(json_number_at(alone, "sweeps/0/points"), ==, 1e5);

    g_autoptr(Run) bounded = run_sinescope("hunt", LEAKY, "--search-only", "--max-ulp", "1");
    assert_status(bounded, 2);
    assert_contains(bounded->err, "cannot decide a bound");
}

static void test_ends_and_special_values(void) {
    g_autoptr(json_t) end =
        run_for_json(1, ARGS("hunt", "--host", "--expr", "x == 1.375 ? 0 : sin(x)", "--type", "f64",
                             "--range", "1:1.375", "--samples", "100", "--max-ulp", "2"));
    g_assert_cmpstr(json_text_at(end, "sweeps/0/first_failure/x"), ==, "0x1.6p+0");

    g_autoptr(json_t) nan =
        run_for_json(1, ARGS("hunt", "--host", "--expr", "x == x ? sin(x) : (__builtin_trap(), x)",
                             "--type", "f64", "--samples", "100", "--max-ulp", "2"));
    assert_contains(json_text_at(nan, "sweeps/0/fault"), "at x = nan");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/hunt/beats-random-search", test_beats_random_search);
    g_test_add_func("/hunt/climbs-to-a-peak", test_climbs_to_a_peak);
    g_test_add_func("/hunt/seed", test_seed);
    g_test_add_func("/hunt/sweeps-take-up-a-find", test_sweeps_take_up_a_find);
    g_test_add_func("/hunt/starts-small", test_starts_small);
    g_test_add_func("/hunt/hard-inputs", test_hard_inputs);
    g_test_add_func("/hunt/ends-and-special-values", test_ends_and_special_values);
    return g_test_run();
}
