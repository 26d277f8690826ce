/* No bound from `prove` is under the maximum that an exhaustive sweep finds, for generated sines
 * and their mutants; and most working sines get a bound that is close to it.
 *
 * SOUNDNESS_FIRST and SOUNDNESS_COUNT choose the seeds. --verbose shows each one's source. */
#include "harness/support/order.h"
#include "harness/support/parallel.h"
#include "harness/support/text.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"
#include "tests/prove/sines.h"

#include <math.h>

static const char *const MEASURES[] = {"max_ulp", "max_abs", "max_rel"};

typedef struct {
    bool mutated, failed;
    bool bounded;        /* in ULP, over the whole range */
    double bound, truth; /* in ULP; NaN where there is none */
} Outcome;

typedef struct {
    const char *backend;
    bool narrow;
    unsigned first;
    Outcome *outcomes;
} Trial;

static Run *run_on_sine(const char *const *command, const Sine *sine, const char *file,
                        const char *range) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add_many(builder, "--expr", "f(x)", "--include", file, "--fn", sine->fn,
                            "--unit", sine->unit, "--range", range, "--json", NULL);
    if (sine->flags)
        g_strv_builder_add_many(builder, "--nvcc-flags", sine->flags, NULL);
    g_auto(GStrv) args = g_strv_builder_end(builder);
    return run_program(&(Invocation){.args = (const char *const *)args});
}

static double number_or_nan(const json_t *root, const char *path) {
    const json_t *number = json_at(root, path);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static double range_end(const json_t *bound, const char *path) {
    return g_ascii_strtod(json_text_at(bound, path), NULL);
}

/* Appends a line to `faults` for each bound that the sweep does not bear out. */
static void compare(const json_t *bound, const json_t *sweep, GString *faults) {
    if (!json_is_true(json_at(sweep, "exhaustive")))
        g_string_append(faults, "the sweep is not exhaustive\n");
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++) {
        const json_t *worst = json_at(sweep, MEASURES[i]);
        const double limit = number_or_nan(bound, MEASURES[i]);
        const double truth = number_or_nan(worst, "value");
        if (isfinite(limit) && !(truth <= limit))
            g_string_append_printf(faults, "UNSOUND: %s is bounded by %.17g, but is %.17g at %s\n",
                                   MEASURES[i], limit, truth, json_text_at(worst, "x"));
    }
    if (number_or_nan(bound, "max_ulp_distance") < json_number_at(sweep, "max_ulp_distance"))
        g_string_append(faults, "UNSOUND: the ULP distance is over its bound\n");
}

static bool try_seed(size_t index, void *data, G_GNUC_UNUSED GError **error) {
    const Trial *trial = data;
    const unsigned seed = trial->first + index;
    g_autoptr(Sine) sine = sine_generate(seed, trial->narrow);
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *file = fixture_file(folder, "sine.cuh", sine->source);
    g_autoptr(GString) faults = g_string_new(NULL);

    const Text asked = text_printf("%a:%a", sine->lo, sine->hi);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(Run) proof = run_on_sine(ARGS("prove", "--backend=cpu"), sine, file, asked.text);
    const double seconds = g_timer_elapsed(timer, NULL);
    g_autoptr(json_t) proved = json_loads(proof->out, 0, NULL);
    /* No limit is given and every index is masked, so status 1 would be a false alarm. */
    if (!proved || (proof->status != 0 && proof->status != 2))
        g_string_append_printf(faults, "prove failed: %s\n", proof->err);

    const json_t *bound = json_at(proved, "sweeps/0/bound");
    const bool has_bound = json_is_object(bound);
    const double lo = has_bound ? range_end(bound, "range/lo") : sine->lo;
    const double hi = has_bound ? range_end(bound, "range/hi") : sine->hi;
    if (proof->status == 0 && (!has_bound || lo > sine->lo || hi < sine->hi))
        g_string_append(faults, "the status is 0, but no bound covers the range\n");

    g_autoptr(Run) sweep = run_on_sine(ARGS("sweep", "--backend", trial->backend), sine, file,
                                       text_printf("%a:%a", lo, hi).text);
    g_autoptr(json_t) swept = json_loads(sweep->out, 0, NULL);
    if (sweep->status != 0 || !swept)
        g_string_append_printf(faults, "sweep failed: %s\n", sweep->err);
    else
        compare(bound, json_at(swept, "sweeps/0"), faults);

    Outcome *outcome = &trial->outcomes[index];
    *outcome = (Outcome){.mutated = sine->mutation != NULL,
                         .failed = faults->len > 0,
                         .bound = number_or_nan(bound, "max_ulp"),
                         .truth = number_or_nan(swept, "sweeps/0/max_ulp/value")};
    outcome->bounded = proof->status == 0 && !isnan(outcome->bound - outcome->truth);
#pragma omp critical(message)
    {
        g_test_message("seed %u: %s; mutation %s; status %d, bound %.7g, truth %.7g, %.1f s", seed,
                       sine->style, sine->mutation ? sine->mutation : "none", proof->status,
                       outcome->bound, outcome->truth, seconds);
        if (outcome->failed || g_test_verbose())
            g_test_message("%sseed %u: --fn %s --unit %s --range %s --nvcc-flags '%s'\n%s",
                           faults->str, seed, sine->fn, sine->unit, asked.text,
                           or_empty(sine->flags), sine->source);
    }
    return true;
}

/* A handful of sines over whole ranges says little of the median, so it is then only reported. */
static void judge(const Outcome *outcomes, unsigned count, bool narrow) {
    g_autofree double *gaps = g_new0(double, count);
    unsigned failed = 0, working = 0, bounded = 0, bounded_mutants = 0;
    for (const Outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        failed += outcome->failed;
        working += !outcome->mutated;
        bounded_mutants += outcome->bounded && outcome->mutated;
        if (outcome->bounded && !outcome->mutated)
            gaps[bounded++] = outcome->bound - outcome->truth;
    }
    qsort(gaps, bounded, sizeof *gaps, order_doubles);
    g_test_message("%u of %u failed; %u of %u unmutated sines and %u of %u mutants have a bound",
                   failed, count, bounded, working, bounded_mutants, count - working);
    if (bounded > 0)
        g_test_message("bound - truth, unmutated: median %.3g ULP, quartiles %.3g and %.3g",
                       gaps[bounded / 2], gaps[bounded / 4], gaps[3 * bounded / 4]);
    g_assert_cmpuint(failed, ==, 0);
    g_assert_cmpuint(100 * bounded, >=, 80 * working);
    if (narrow || bounded >= 100)
        g_assert_cmpfloat(gaps[bounded / 2], <=, 0.1);
}

static unsigned setting(const char *variable, unsigned otherwise) {
    const char *text = g_getenv(variable);
    return text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

static void try_seeds(const char *backend, bool narrow, unsigned usual_count) {
    const unsigned count = setting("SOUNDNESS_COUNT", usual_count);
    g_assert_cmpuint(count, >, 0);
    g_autofree Outcome *outcomes = g_new0(Outcome, count);
    Trial trial = {backend, narrow, setting("SOUNDNESS_FIRST", 0), outcomes};
    parallel_for(count, (Loop){.task = try_seed, .data = &trial}, NULL);
    judge(outcomes, count, narrow);
}

static void test_narrow_ranges(void) {
    try_seeds("cpu", true, 24);
}

static void test_whole_ranges(void) {
    if (fixture_device("gpu"))
        try_seeds("gpu", false, g_test_thorough() ? 520 : 16);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/soundness", test_narrow_ranges);
    g_test_add_func("/gpu/prove/soundness", test_whole_ranges);
    return g_test_run();
}
