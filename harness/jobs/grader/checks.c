#include "harness/jobs/grader/checks.h"

#include "harness/jobs/grader/advice.h"
#include "reference/tile.h"

static float *run_in_launches(const Solution *solution, const Tier *tier, int n, Verdict *verdict) {
    g_autofree float *results = g_new(float, tier->count);
    for (size_t first = 0; first < tier->count; first += n) {
        const float *angles = tier->angles + first;
        Fault fault;
        if (!kernel_run(&solution->kernel, angles, results + first, n, &fault, NULL)) {
            if (verdict)
                advise_on_fault(solution->exercise, &fault, angles, n, verdict);
            return NULL;
        }
        if (verdict)
            advise_on_unwritten(solution->exercise, angles, results + first, n, verdict);
    }
    return g_steal_pointer(&results);
}

float *check_results(const Solution *solution, const Tier *tier, Verdict *verdict) {
    return run_in_launches(solution, tier, solution->exercise->n, verdict);
}

static void check_tier(const Solution *solution, const Tier *tier, Check check, Verdict *verdict) {
    g_autofree float *results = check_results(solution, tier, verdict);
    if (results)
        advise_on_values(solution->exercise, tier, results, check, "For", verdict);
}

/* Whole numbers first and the tiniest last, and otherwise by magnitude. */
static int by_plainness(const void *a, const void *b) {
    const float x = *(const float *)a;
    const float y = *(const float *)b;
    if ((x == truncf(x)) != (y == truncf(y)))
        return x == truncf(x) ? -1 : 1;
    if ((fabsf(x) < 1e-7F) != (fabsf(y) < 1e-7F))
        return fabsf(x) < 1e-7F ? 1 : -1;
    return (fabsf(x) > fabsf(y)) - (fabsf(x) < fabsf(y));
}

/* A launch ends at its first fault, so this order makes the example that a student sees plain. */
static void check_memory(const Solution *solution, const Tier *loose, Verdict *verdict) {
    GArray *angles = g_array_new(FALSE, FALSE, sizeof(float));
    g_array_sort(g_array_append_vals(angles, loose->angles, loose->count), by_plainness);
    g_auto(Tier) sorted = {.count = angles->len};
    sorted.angles = (float *)g_array_free(angles, FALSE);
    g_free(check_results(solution, &sorted, verdict));
}

/* Sizes that leave the last block part full, and one past the exercise's own. */
static void check_other_sizes(const Solution *solution, const Tier *loose, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    const int sizes[] = {exercise->n - 24, exercise->threads + 1, 1, 2 * exercise->n + 1};
    const bool values_hold = !verdict->reasons[CHECK_TIGHT] && !verdict->reasons[CHECK_LOOSE];
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        GArray *angles = g_array_new(FALSE, FALSE, sizeof(float));
        for (int j = 0; j < sizes[i]; j++)
            g_array_append_val(angles, loose->angles[j % loose->count]);
        g_auto(Tier) part = tier_take(exercise, angles, loose->atol);
        g_autofree float *results = run_in_launches(solution, &part, sizes[i], verdict);
        const Text lead = text_printf("With n = %d, for", sizes[i]);
        if (!results)
            return;
        if (values_hold && !verdict->reasons[CHECK_UNWRITTEN])
            advise_on_values(exercise, &part, results, CHECK_OTHER_N, lead.text, verdict);
    }
}

static float *results_with_table(const Solution *solution, const Tier *tier, const float *entries) {
    solution_fill(solution, entries, NULL);
    float *results = check_results(solution, tier, NULL);
    solution_fill(solution, solution->exercise->entries, NULL);
    return results;
}

/* Equal magnitudes stay equal and signs stay, so every symmetry of the sine does; so do 0 and 1. */
static float *scrambled_table(const Exercise *exercise) {
    float *entries = g_new(float, exercise->table_size);
    for (int k = 0; k < exercise->table_size; k++) {
        const float size = fabsf(exercise->entries[k]);
        const float fraction = (float)(random_bits(1, float_bits(size)) >> 40) * 0x1p-24F;
        const float scrambled = 0.05F + 0.9F * fraction;
        entries[k] = copysignf(size == 0 || size == 1 ? size : scrambled, exercise->entries[k]);
    }
    return entries;
}

/* Whether a result lies among the four entries around its angle. The slack is for a cubic, which
 * overshoots them by up to 0.11 at these angles. */
static bool follows(const Exercise *exercise, const float *entries, float angle, float result) {
    const double whole = floor(exercise_steps(exercise, angle));
    const float slack = 0.125F;
    bool above = false;
    bool below = false;
    for (int offset = -1; offset <= 2; offset++) {
        const float entry = entries[exercise_wrap(exercise, whole + offset)];
        above |= result >= entry - slack;
        below |= result <= entry + slack;
    }
    return above && below;
}

/* A wrong index does not follow the table either, so a solution with wrong values is accused only
 * if it never reads the table. */
static void check_table_use(Solution *solution, bool values_hold, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    GArray *angles = suite_offset_angles(exercise, TIGHT_OFFSET);
    g_array_sort(angles, by_plainness);
    suite_pad(exercise, angles);
    g_auto(Tier) tier = tier_take(exercise, angles, 0);
    g_autofree float *entries = scrambled_table(exercise);
    g_autofree float *before = check_results(solution, &tier, verdict);
    g_autofree float *after = before ? results_with_table(solution, &tier, entries) : NULL;
    if (!after)
        return;
    const bool ignored = memcmp(before, after, tier.count * sizeof(float)) == 0;
    const bool read = solution_reads_table(solution);
    if (!values_hold && read)
        return;
    for (size_t i = 0; i < tier.count; i++) {
        const float x = tier.angles[i];
        if (follows(exercise, entries, x, after[i]))
            continue;
        verdict_fail(
            verdict, CHECK_TABLE_USE, (Evidence){true, true, x, after[i]},
            "%s %s. With other numbers in the table, the angle %s should give about %.3g, and it "
            "gives %.6g. Look the sine up in __constant__ float %s[%d]; do not compute it with "
            "sinf, __sinf or the like.",
            !read     ? "The kernel never reads the table"
            : ignored ? "The results do not depend on the table"
                      : "Some results do not come from the table",
            exercise->table, advice_angle(exercise, x).text,
            entries[exercise_wrap(exercise, rint(exercise_steps(exercise, x)))], after[i],
            exercise->table, exercise->table_size);
        return;
    }
}

void check_solution(Solution *solution, const Suite *suite, Verdict *verdict) {
    const Tier *loose = &suite->tiers[TIER_LOOSE];
    check_memory(solution, loose, verdict);
    if (verdict->reasons[CHECK_TIME_LIMIT])
        return;
    check_tier(solution, &suite->tiers[TIER_TIGHT], CHECK_TIGHT, verdict);
    check_tier(solution, loose, CHECK_LOOSE, verdict);
    const bool values_hold =
        isfinite(loose->atol) && !verdict->reasons[CHECK_TIGHT] && !verdict->reasons[CHECK_LOOSE];
    if (!verdict->reasons[CHECK_UNWRITTEN])
        check_table_use(solution, values_hold, verdict);
    check_other_sizes(solution, loose, verdict);
}

bool check_again(const Solution *solution, const Suite *suite, Verdict *verdict, GError **error) {
    const int n = solution->exercise->n;
    for (const Tier *tier = suite->tiers; tier < suite->tiers + TIER_COUNT; tier++) {
        g_autofree float *results = g_new(float, tier->count);
        for (size_t first = 0; first < tier->count; first += n)
            if (!kernel_run(&solution->kernel, tier->angles + first, results + first, n, NULL,
                            error))
                return false;
        advise_on_values(solution->exercise, tier, results, CHECK_GPU,
                         "The kernel passes with its threads run in turn but not on the GPU, which "
                         "points to a race or a missing __syncthreads(). For",
                         verdict);
    }
    return true;
}

double check_table_gain(const Solution *solution, const Tier *tier) {
    enum { TRIALS = 4 };
    const Exercise *exercise = solution->exercise;
    const float nudge = 0x1p-10F;
    g_autofree float *entries = g_new(float, exercise->table_size);
    g_autofree float *before = check_results(solution, tier, NULL);
    double gain = 1;
    for (int trial = 0; before && trial < TRIALS; trial++) {
        for (int k = 0; k < exercise->table_size; k++)
            entries[k] = exercise->entries[k] + (random_bits(trial, k) & 1 ? nudge : -nudge);
        g_autofree float *after = results_with_table(solution, tier, entries);
        for (size_t i = 0; after && i < tier->count; i++)
            gain = fmax(gain, fabsf(after[i] - before[i]) / nudge);
    }
    /* The results' own roundings move the figure by some 2^-13. */
    return ceil(gain * 100 - 0.1) / 100;
}
