#include "harness/jobs/grader/checks/checks.h"

static double *run_in_launches(const Solution *solution, const Tier *tier, size_t n,
                               Verdict *verdict) {
    g_autofree double *results = g_new(double, tier->count);
    for (size_t first = 0; first < tier->count; first += n) {
        const double *angles = tier->angles + first;
        g_auto(KernelRun) run = {0};
        const bool done = solution_run(solution, angles, results + first, n, &run, NULL);
        if (verdict && done)
            advise_on_unwritten(solution, angles, results + first, (int)n, verdict);
        else if (verdict && run.fault.kind != FAULT_NONE)
            advise_on_fault(solution, &run, verdict);
        else if (verdict)
            check_host_ending(run.trace, verdict);
        if (!done)
            return NULL;
    }
    return g_steal_pointer(&results);
}

double *check_results(const Solution *solution, const Tier *tier, Verdict *verdict) {
    return run_in_launches(solution, tier, (size_t)solution->exercise->n, verdict);
}

/* Gives whether it ran to its end. */
static bool check_tier(const Solution *solution, const Tier *tier, Check check, Verdict *verdict) {
    FOR_EACH_OUTPUT(output, solution->exercise) {
        const Solution view = solution_for(solution, output);
        g_autofree double *results = check_results(&view, tier, verdict);
        if (!results)
            return false;
        advise_on_values(output, tier, results, check, "For", verdict);
    }
    return verdict->ran[check] = true;
}

bool check_values_hold(const Solution *solution, const Suite *suite) {
    g_auto(Verdict) verdict = {0};
    return check_tier(solution, &suite->tiers[TIER_TIGHT], CHECK_TIGHT, &verdict) &&
           check_tier(solution, &suite->tiers[TIER_LOOSE], CHECK_LOOSE, &verdict) &&
           !verdict_reason(&verdict);
}

/* Whole numbers first and the tiniest last, and otherwise by magnitude. */
static int by_plainness(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    if ((x == trunc(x)) != (y == trunc(y)))
        return x == trunc(x) ? -1 : 1;
    if ((fabs(x) < 1e-7F) != (fabs(y) < 1e-7F))
        return fabs(x) < 1e-7F ? 1 : -1;
    return (fabs(x) > fabs(y)) - (fabs(x) < fabs(y));
}

void check_sort_plainly(GArray *angles) {
    g_array_sort(angles, by_plainness);
}

/* A launch ends at its first fault, so the plainest angles go first. */
static void check_memory(const Solution *solution, const Tier *loose, Verdict *verdict) {
    GArray *angles = g_array_append_vals(angles_new(), loose->angles, (guint)loose->count);
    check_sort_plainly(angles);
    g_auto(Tier) sorted = tier_take(angles, 0);
    g_autofree double *results = check_results(solution, &sorted, verdict);
    verdict->writes_nothing = results != NULL;
    for (size_t i = 0; results && i < sorted.count; i++)
        verdict->writes_nothing &= is_unwritten(results[i]);
}

Tier check_tier_of(const Tier *tier, size_t n) {
    GArray *angles = angles_new();
    for (size_t i = 0; i < n; i++)
        g_array_append_val(angles, tier->angles[i % tier->count]);
    return tier_take(angles, tier->atol);
}

int check_other_size(const Solution *solution, int which) {
    const int n = solution->exercise->n;
    const int sizes[OTHER_SIZES] = {n - 24, (int)solution->kernel.block.x + 1, 1, 2 * n + 1};
    return sizes[which];
}

static void check_other_sizes(const Solution *solution, const Tier *loose, bool values_hold,
                              Verdict *verdict) {
    for (int which = 0; which < OTHER_SIZES; which++) {
        g_auto(Tier) part = check_tier_of(loose, (size_t)check_other_size(solution, which));
        const Text lead = text_printf("With n = %zu, for", part.count);
        FOR_EACH_OUTPUT(output, solution->exercise) {
            const Solution view = solution_for(solution, output);
            g_autofree double *results = run_in_launches(&view, &part, part.count, verdict);
            if (!results)
                return;
            if (values_hold && !verdict->reasons[CHECK_UNWRITTEN])
                advise_on_values(output, &part, results, CHECK_OTHER_N, lead.text, verdict);
        }
    }
    verdict->ran[CHECK_OTHER_N] = values_hold;
}

/* A grid-stride loop or a float4 gives a thread a few elements, and never half of these. */
static void check_parallel(const Solution *solution, const Tier *loose, Verdict *verdict) {
    enum { COUNT = 1024 };
    g_auto(Tier) part = check_tier_of(loose, COUNT);
    double results[COUNT];
    g_auto(KernelRun) run = {.count_writes = true};
    verdict->ran[CHECK_PARALLEL] = solution_run(solution, part.angles, results, COUNT, &run, NULL);
    if (verdict->ran[CHECK_PARALLEL] && run.most_written > COUNT / 2)
        verdict_fail(
            verdict, CHECK_PARALLEL, NO_EVIDENCE,
            "With n = %d, a single thread writes %u results. Share the work: each thread takes "
            "its own element, or its own few in a grid-stride loop.",
            COUNT, MIN(run.most_written, COUNT));
}

static void check_kernel(const Solution *solution, const Suite *suite, Verdict *verdict) {
    const Tier *loose = &suite->tiers[TIER_LOOSE];
    check_tier(solution, &suite->tiers[TIER_TIGHT], CHECK_TIGHT, verdict);
    const bool ran = check_tier(solution, loose, CHECK_LOOSE, verdict);
    for (Check check = CHECK_TABLE_BOUNDS; check <= CHECK_UNWRITTEN; check++)
        verdict->ran[check] = ran;
    const bool values_hold = !verdict->reasons[CHECK_TIGHT] && !verdict->reasons[CHECK_LOOSE];
    if (solution->exercise->table && !verdict->reasons[CHECK_UNWRITTEN])
        check_table_use(solution, values_hold && isfinite(loose->atol), verdict);
    check_other_sizes(solution, loose, values_hold, verdict);
    if (!solution->kernel_alone)
        check_parallel(solution, loose, verdict);
}

/* Whether host code that was not run may have given the kernel more than its table. */
static bool may_lack_setup(const Solution *solution) {
    FOR_EACH(const PtxVariable, variable, solution->ptx->variables)
        if (variable != solution->table && variable->space <= PTX_SHARED &&
            !variable->initial->len && solution_uses(solution, variable))
            return true;
    return false;
}

/* A failure stands only if the kernel had all that its author meant it to have. */
static void excuse_missing_setup(const Solution *solution, Verdict *verdict) {
    const Check first = verdict_first(verdict);
    if (first < CHECK_TABLE_BOUNDS || first > CHECK_OTHER_N || first == CHECK_FORBID ||
        first == CHECK_REQUIRE)
        return;
    const bool missed = verdict_skipped_host(verdict) && !solution->kernel_alone &&
                        !solution->exercise->ignores_host;
    /* A variable may hold a pointer to memory that only its own host code has. */
    const bool lacks_variables =
        (missed || (solution->cut_short && first == CHECK_CRASH)) && may_lack_setup(solution);
    /* It may count on its own block size. */
    const bool lacks_launch = missed && first == CHECK_UNWRITTEN && !verdict->writes_nothing;
    if (lacks_variables || lacks_launch)
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "The kernel may depend on something from its host code, which could not be "
                     "run whole, so it needs grading by hand. Without that: %s",
                     verdict->reasons[first]);
}

bool check_solution(Solution *solution, const Suite *suite, bool scored, Verdict *verdict,
                    GError **error) {
    if (solution->build && solution->build->host && solution->build->start != START_HELPERS &&
        !solution->kernel_alone && !check_host(solution, suite, verdict, error))
        return false;
    if (verdict_first(verdict) <= CHECK_UNSUPPORTED)
        return true;
    check_memory(solution, &suite->tiers[TIER_LOOSE], verdict);
    g_autoptr(Solution) padded =
        scored && verdict->reasons[CHECK_TABLE_BOUNDS] ? solution_padded(solution) : NULL;
    if (!verdict->reasons[CHECK_TIME_LIMIT] &&
        !(solution->exercise->solve && verdict->reasons[CHECK_HOST]))
        check_kernel(padded ? padded : solution, suite, verdict);
    if (!solution->kernel_alone && !check_rules(solution, verdict, error))
        return false;
    excuse_missing_setup(solution, verdict);
    return true;
}

bool check_again(const Solution *solution, const Suite *suite, Verdict *verdict, GError **error) {
    const size_t n = (size_t)solution->exercise->n;
    for (const Tier *tier = suite->tiers; tier < suite->tiers + TIER_COUNT; tier++) {
        g_autofree double *results = g_new(double, tier->count);
        FOR_EACH_OUTPUT(output, solution->exercise) {
            const Solution view = solution_for(solution, output);
            for (size_t first = 0; first < tier->count; first += n)
                if (!solution_reset(solution, error) ||
                    !solution_run(&view, tier->angles + first, results + first, n, NULL, error))
                    return false;
            advise_on_values(output, tier, results, CHECK_GPU,
                             "The kernel passes with its warps run in turn but not on the GPU. For",
                             verdict);
        }
    }
    return true;
}
