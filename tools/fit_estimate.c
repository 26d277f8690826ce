/* Fits the weights of harness/jobs/cost/slots.h to the recorded rates of the catalogue and its
 * comparisons, and prints them as weights.inc. Tables are left out, since their speed is that of
 * memory. The fit makes the mean square of log(estimate / recorded) least. */
#include "harness/compile/catalogue.h"
#include "harness/jobs/cost/estimate.h"
#include "harness/results/recorded.h"

#include <stdio.h>

static const char *const TITLES[WEIGHT_COUNT] = {
    "PIPE_NONE", "PIPE_FLOAT", "PIPE_LOGIC",    "PIPE_WIDE_LOGIC", "PIPE_DOUBLE", "PIPE_SPECIAL",
    "PIPE_LOAD", "PIPE_LOCAL", "PIPE_CONSTANT", "PIPE_BRANCH",     "WEIGHT_LOOP"};

/* A float's instruction is the unit of time. The others start as the card's units suggest. */
static const double START[WEIGHT_COUNT] = {0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 2};

typedef struct {
    const char *name;
    Counts counts[PATTERN_COUNT];
} Row;

/* Without tables the first four patterns take the same time, and so count as one. */
static double misfit(const GArray *rows, const Results *recorded, const double *weights) {
    static const Pattern PATTERNS[] = {PATTERN_RANDOM, PATTERN_LARGE};
    double sum = 0;
    FOR_EACH_VALUE(const Row, row, rows)
        for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
            sum += pow(log(counted_rate(recorded, weights, &row->counts[PATTERNS[i]], PATTERNS[i]) /
                           recorded_rate(recorded, row->name, PATTERNS[i])),
                       2);
    return sum / (2.0 * rows->len);
}

/* Moves one weight at a time, by ever smaller steps. */
static double descend(const GArray *rows, const Results *recorded, double *weights) {
    double least = misfit(rows, recorded, weights);
    for (int halvings = 1; halvings <= 7;) {
        const double before = least;
        for (int move = 2 * PIPE_LOGIC; move < 2 * WEIGHT_COUNT; move++) {
            const double kept = weights[move / 2];
            weights[move / 2] = fmax(0, kept + ldexp(move % 2 ? -1 : 1, -halvings));
            const double tried = misfit(rows, recorded, weights);
            weights[move / 2] = tried < least ? weights[move / 2] : kept;
            least = fmin(least, tried);
        }
        halvings += least == before;
    }
    return least;
}

static bool add_rows(GArray *rows, const GPtrArray *methods, const Device *device,
                     const Results *recorded, GError **error) {
    FOR_EACH(const Method, method, methods) {
        Row row = {.name = method->name};
        if (method->table)
            continue;
        if (!estimate_counts(device, recorded, method, row.counts, error))
            return false;
        g_array_append_val(rows, row);
    }
    return true;
}

int main(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Device) device = device_open(&(DeviceChoice){.name = "cpu"}, &error);
    g_autoptr(Results) recorded = device ? recorded_results(&error) : NULL;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    if (!recorded || !add_rows(rows, catalogue(), device, recorded, &error) ||
        !add_rows(rows, catalogue_comparisons(), device, recorded, &error)) {
        fprintf(stderr, "fit_estimate: %s\n", error->message);
        return 1;
    }
    double weights[WEIGHT_COUNT];
    memcpy(weights, START, sizeof weights);
    const double least = descend(rows, recorded, weights);
    printf("/* Written by `make fit-estimate`. Over %u methods the RMS error is %.1f%%. */\n",
           rows->len, 100 * sqrt(least));
    for (int i = PIPE_FLOAT; i < WEIGHT_COUNT; i++)
        printf("[%s] = %.2f,\n", TITLES[i], weights[i]);
    return 0;
}
