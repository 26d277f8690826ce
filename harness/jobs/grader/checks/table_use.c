/* What a solution's results owe to its table, found by giving it others. */
#include "harness/jobs/grader/checks/checks.h"

static double *results_with_table(const Solution *solution, const Tier *tier,
                                  const double *entries) {
    solution_fill(solution, entries, NULL);
    double *results = check_results(solution, tier, NULL);
    solution_fill(solution, solution->entries, NULL);
    return results;
}

/* Equal magnitudes stay equal and signs stay, so every symmetry of the sine does; so do 0 and 1. */
static double scrambled(const Exercise *exercise, double entry) {
    const double size = fabs(entry);
    const uint64_t top_24_bits = random_bits(1, exercise_bits(exercise, size)) >> 40;
    const float fraction = (float)top_24_bits * 0x1p-24F;
    return copysign(size == 0 || size == 1 ? size : 0.05F + 0.9F * fraction, entry);
}

/* Whether a result lies among the four entries around its angle. The slack is for a cubic, which
 * overshoots them by up to 0.11 at these angles. */
static bool follows(const Exercise *exercise, double angle, double result) {
    const double whole = floor(exercise_steps(exercise, angle));
    const double slack = 0.125;
    bool above = false;
    bool below = false;
    for (int offset = -1; offset <= 2; offset++) {
        const double entry = scrambled(exercise, exercise_at_step(exercise, whole + offset));
        above |= result >= entry - slack;
        below |= result <= entry + slack;
    }
    return above && below;
}

static void accuse(const Exercise *exercise, const char *charge, Evidence evidence,
                   Verdict *verdict) {
    g_autofree char *table = exercise_table_declaration(exercise);
    g_autofree char *example =
        !evidence.has_x
            ? g_strdup("")
            : g_strdup_printf(
                  " With other numbers in the table, the angle %s should give about %.3g, and it "
                  "gives %.6g.",
                  advice_angle(exercise, evidence.x).text,
                  scrambled(exercise,
                            exercise_at_step(exercise, rint(exercise_steps(exercise, evidence.x)))),
                  evidence.y);
    verdict_fail(verdict, CHECK_TABLE_USE, evidence,
                 "%s %s.%s Look the %s up in %s; do not compute it with sinf, __sinf or the like.",
                 charge, exercise->table, example, advice_function(exercise), table);
}

#define NEVER_READ "The kernel never reads the table"

/* A wrong index does not follow the table either, so a solution with wrong values is accused only
 * if it never reads the table. */
static void check_output(const Solution *solution, bool values_hold, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    GArray *angles = suite_offset_angles(exercise, TIGHT_OFFSET);
    check_sort_plainly(angles);
    suite_pad(exercise, angles);
    g_auto(Tier) tier = tier_take(angles, 0);
    g_autofree double *entries = g_new(double, exercise->table_size + 1);
    for (int k = 0; k <= exercise->table_size; k++)
        entries[k] = scrambled(exercise, exercise->entries[k]);
    g_autofree double *before = check_results(solution, &tier, verdict);
    g_autofree double *after = before ? results_with_table(solution, &tier, entries) : NULL;
    const bool read = solution_uses(solution, solution->table);
    verdict->ran[CHECK_TABLE_USE] = after != NULL;
    if (!after || (!values_hold && read))
        return;
    const bool ignored = memcmp(before, after, tier.count * sizeof *after) == 0;
    for (size_t i = 0; i < tier.count && !verdict->reasons[CHECK_TABLE_USE]; i++)
        if (!follows(exercise, tier.angles[i], after[i]))
            accuse(exercise,
                   !read     ? NEVER_READ
                   : ignored ? "The results do not depend on the table"
                             : "Some results do not come from the table",
                   advice_evidence(exercise, tier.angles[i], &after[i]), verdict);
}

/* Host code that is the entry fills the table for itself. */
void check_table_use(const Solution *solution, bool values_hold, Verdict *verdict) {
    if (solution->exercise->solve) {
        verdict->ran[CHECK_TABLE_USE] = true;
        if (!solution_uses(solution, solution->table))
            accuse(solution->exercise, NEVER_READ, NO_EVIDENCE, verdict);
        return;
    }
    FOR_EACH_OUTPUT(output, solution->exercise) {
        const Solution view = solution_for(solution, output);
        check_output(&view, values_hold, verdict);
    }
}

double check_table_gain(const Solution *solution, const Tier *tier) {
    enum { TRIALS = 4 };
    const Exercise *exercise = solution->exercise;
    if (!exercise->table || exercise->solve)
        return exercise->table != NULL;
    const double nudge = 0x1p-10;
    g_autofree double *entries = g_new(double, exercise->table_size + 1);
    g_autofree double *before = check_results(solution, tier, NULL);
    double gain = 1;
    for (int trial = 0; before && trial < TRIALS; trial++) {
        for (int k = 0; k <= exercise->table_size; k++)
            entries[k] = solution->entries[k] + (random_bits(trial, k) & 1 ? nudge : -nudge);
        g_autofree double *after = results_with_table(solution, tier, entries);
        for (size_t i = 0; after && i < tier->count; i++)
            gain = fmax(gain, fabs(after[i] - before[i]) / nudge);
    }
    /* The results' own roundings move the figure by some 2^-13. */
    return ceil(gain * 100 - 0.1) / 100;
}
