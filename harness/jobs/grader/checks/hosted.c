/* Judges a solution's host code by what it asked of the CUDA runtime. */
#include "harness/jobs/grader/checks/checks.h"
#include "harness/jobs/grader/run/signature.h"

/* A launch is tried again with at most so many elements for each of its threads, and in all. */
enum { MOST_PER_THREAD = 64, MOST_REPLAYED = 1 << 21, LEAST_REPLAYED = 1024 };

void check_host_ending(const HostTrace *trace, Verdict *verdict) {
    if (!trace || trace->ending == HOST_CUT_SHORT || trace->denied)
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "The host code could not be run to its end, so it needs grading by hand: %s.",
                     !trace       ? "the machine failed"
                     : trace->why ? trace->why
                                  : "it asked for what it may not have");
    else
        verdict_fail(verdict, CHECK_HOST, NO_EVIDENCE,
                     "The host code does not come to its end: %s.", trace->why);
}

static bool is_graded(const Solution *solution, const HostEvent *event) {
    return event->symbol &&
           (solution->exercise->solve ? ptx_function(solution->ptx, event->symbol) != NULL
                                      : g_str_equal(event->symbol, solution->kernel.symbol));
}

static int64_t count_of(const Solution *solution, const HostEvent *launch) {
    const Signature *signature = &solution->exercise->signature;
    for (unsigned i = 0; !solution->exercise->solve && i < signature->count; i++)
        if (signature->order[i] == TAKES_COUNT)
            return solution->kernel.count_size == sizeof(int32_t)
                       ? (int32_t)launch->arguments[i].bits
                       : (int64_t)launch->arguments[i].bits;
    return 0;
}

/* The last of those with the most elements, so that a warm-up is passed over; or NULL. */
static const HostEvent *main_launch(const Solution *solution, const HostTrace *trace) {
    const HostEvent *best = NULL;
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_LAUNCH && is_graded(solution, event) &&
            (!best || count_of(solution, event) >= count_of(solution, best)))
            best = event;
    return best;
}

static uint64_t volume(Shape shape) {
    return (uint64_t)shape.x * shape.y * shape.z;
}

static Text launch_text(const HostEvent *launch) {
    return text_printf("%s block%s of %s thread%s", number_count(volume(launch->grid)).text,
                       volume(launch->grid) == 1 ? "" : "s",
                       number_count(volume(launch->block)).text,
                       volume(launch->block) == 1 ? "" : "s");
}

/* Says nothing of a program that only gives up with a status of its own. */
static void explain_no_launch(const Solution *solution, const HostTrace *trace, int n,
                              Verdict *verdict) {
    const Text lead = n ? text_printf("With n = %d, the", n) : text_printf("The");
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_ERROR && is_graded(solution, event))
            verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE, "%s launch fails with %s: %s. %s",
                         lead.text, event->code, event->why,
                         n && !volume(event->grid) ? "Round the number of blocks up."
                                                   : "The kernel never runs.");
    if (trace->ending != HOST_ENDED || verdict_reason(verdict))
        return;
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_ERROR)
            verdict_fail(verdict, CHECK_HOST, NO_EVIDENCE,
                         "%s fails with %s: %s. The kernel is never launched.", event->call,
                         event->code, event->why);
    if (!trace->status && !verdict_reason(verdict))
        verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE, "%s host code never launches %s.",
                     lead.text, solution->exercise->solve ? "a kernel" : solution->exercise->entry);
}

static void check_arguments(const Solution *solution, const HostEvent *launch, Verdict *verdict) {
    const Signature *signature = &solution->exercise->signature;
    const int64_t n = count_of(solution, launch);
    const uint64_t needed = (uint64_t)MAX(n, 0) * signature->format.width / 8;
    if (n <= 0)
        verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE,
                     "The host code launches the kernel with n = %d.", (int)n);
    for (unsigned i = 0; i < signature->count; i++) {
        const HostArgument *argument = &launch->arguments[i];
        const char *name = signature->names[signature->order[i]];
        if (signature->order[i] == TAKES_COUNT)
            continue;
        if (argument->points != POINTS_TO_DEVICE)
            verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE,
                         "The host code gives the kernel a pointer for %s that is not to device "
                         "memory. Pass what cudaMalloc gave.",
                         name);
        else if (argument->room < needed)
            verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE,
                         "The host code gives the kernel %zu bytes for %s, and n = %zu needs %zu: "
                         "a size is in bytes.",
                         argument->room, name, (size_t)n, (size_t)needed);
        else if (signature->order[i] == TAKES_ANGLES && argument->filled < needed)
            verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE,
                         "The host code copies only %zu bytes to %s before the launch, and n = %zu "
                         "needs %zu%s.",
                         argument->filled, name, (size_t)n, (size_t)needed,
                         argument->filled ? ": a size is in bytes" : "");
    }
}

/* The first that is not written; n if all are. */
static size_t first_unwritten(const double *results, size_t n) {
    size_t i = 0;
    while (i < n && !is_unwritten(results[i]))
        i++;
    return i;
}

static bool is_flat(const HostEvent *launch) {
    return volume(launch->grid) == launch->grid.x && volume(launch->block) == launch->block.x;
}

static void blame_grid(const Solution *solution, const HostEvent *launch, uint64_t n, size_t missed,
                       Verdict *verdict) {
    verdict_fail(verdict, CHECK_LAUNCH, NO_EVIDENCE,
                 "With n = %s the host code launches %s, so %s[%zu] is never written. %s",
                 number_count(n).text, launch_text(launch).text,
                 solution->exercise->signature.names[TAKES_RESULTS], missed,
                 is_flat(launch) ? "Launch (n + threads - 1) / threads blocks."
                                 : "The launch has more than one dimension: the kernel's index "
                                   "must count each, and together they must cover n.");
}

static void check_threads(const HostEvent *launch, size_t written, Verdict *verdict) {
    if (volume(launch->grid) * volume(launch->block) == 1 && written >= MOST_PER_THREAD)
        verdict_fail(verdict, CHECK_PARALLEL, NO_EVIDENCE,
                     "The host code launches a single thread, which does all the work.");
}

/* Runs the kernel in the launch's own grid. A kernel that would miss elements in any grid, or that
 * faults, is left to the checks of the kernel. */
static void check_coverage(const Solution *solution, const Tier *loose, const HostEvent *launch,
                           Verdict *verdict) {
    const int64_t asked = count_of(solution, launch);
    const uint64_t threads = volume(launch->grid) * volume(launch->block);
    if (asked <= 0 || (uint64_t)asked <= (uint64_t)launch->grid.x * launch->block.x ||
        threads >= MOST_REPLAYED)
        return;
    const size_t n =
        MIN((uint64_t)asked, CLAMP(MOST_PER_THREAD * threads, LEAST_REPLAYED, MOST_REPLAYED));
    g_auto(Tier) part = check_tier_of(loose, n);
    g_autofree double *results = g_new(double, n);
    Solution own = *solution;
    own.kernel.grid = launch->grid;
    own.kernel.spot_check = true;
    if (!solution_run(&own, part.angles, results, n, NULL, NULL))
        return;
    const size_t missed = first_unwritten(results, n);
    if (missed == n)
        check_threads(launch, n, verdict);
    own.kernel.grid.x = 0;
    if (missed < n && solution_run(&own, part.angles, results, n, NULL, NULL) &&
        first_unwritten(results, n) > missed)
        blame_grid(solution, launch, (uint64_t)asked, missed, verdict);
}

/* The solution as its host function runs it. It borrows everything. */
static Solution through_host(const Solution *solution) {
    Solution caller = *solution;
    caller.kernel.host = solution->build->host;
    return caller;
}

/* Runs main, or else the host function on n angles. */
static HostTrace *run_host(const Solution *solution, const Tier *loose, int n, GError **error) {
    if (solution->build->start == START_MAIN)
        return host_run(
            solution->build->host, solution->kernel.device,
            &(HostCall){.fuel_per_thread = solution->kernel.fuel_per_thread, .spot_check = true},
            error);
    const Solution caller = through_host(solution);
    g_auto(Tier) part = check_tier_of(loose, (size_t)n);
    g_autofree double *results = g_new(double, part.count);
    g_auto(KernelRun) run = {0};
    g_autoptr(GError) cause = NULL;
    solution_run(&caller, part.angles, results, part.count, &run, &cause);
    if (!run.trace)
        return fail_null(error, cause->code, "%s", cause->message);
    FOR_EACH_VALUE(const HostEvent, event, run.trace->events)
        if (event->kind == HOST_LAUNCH && is_graded(solution, event))
            g_hash_table_add(solution->launched,
                             (void *)ptx_function(solution->ptx, event->symbol));
    return g_steal_pointer(&run.trace);
}

/* Where the entry is host code, its kernels may take anything, so only the results can tell. */
static void check_results_covered(const Solution *solution, const Tier *loose, int n,
                                  const HostEvent *launch, Verdict *verdict) {
    g_auto(Tier) part = check_tier_of(loose, (size_t)n);
    g_autofree double *results = g_new(double, part.count);
    const uint64_t threads = volume(launch->grid) * volume(launch->block);
    if (!solution_run(solution, part.angles, results, part.count, NULL, NULL))
        return;
    const size_t missed = first_unwritten(results, part.count);
    if (missed < part.count && missed == threads)
        blame_grid(solution, launch, part.count, missed, verdict);
    if (missed == part.count)
        check_threads(launch, part.count, verdict);
}

/* A loop that is endless by the tests' measure may only be long, in the host code's own launch. */
static void blame_fault(const Fault *fault, Check check, Verdict *verdict) {
    if (fault->kind == FAULT_NONE || fault->kind == FAULT_ENDLESS)
        return;
    g_autofree char *what = fault_describe(fault);
    verdict_fail(verdict, check, NO_EVIDENCE,
                 "As the host code launches it, a kernel stops with %s%s.",
                 fault_is_access(fault) ? "a " : "", what);
}

/* Whether a host function gives back each result that its kernel gets right when launched alone. */
static void check_delivery(const Solution *solution, const Tier *loose, int n, Verdict *verdict) {
    const Solution caller = through_host(solution);
    g_auto(Tier) part = check_tier_of(loose, (size_t)n);
    g_autofree double *alone = g_new(double, part.count);
    g_autofree double *given = g_new(double, part.count);
    FOR_EACH_OUTPUT(output, solution->exercise) {
        const Solution kernel = solution_for(solution, output);
        const Solution host = solution_for(&caller, output);
        g_auto(KernelRun) run = {0};
        if (!solution_run(&kernel, part.angles, alone, part.count, NULL, NULL))
            return;
        if (!solution_run(&host, part.angles, given, part.count, &run, NULL)) {
            blame_fault(&run.fault, CHECK_LAUNCH, verdict);
            return;
        }
        for (size_t i = 0; i < part.count; i++) {
            const double exact = exercise_exact(output, part.angles[i]);
            if (!(fabs(alone[i] - exact) <= part.atol) || fabs(given[i] - exact) <= part.atol)
                continue;
            const bool written = !is_unwritten(given[i]);
            verdict_fail(
                verdict, CHECK_LAUNCH,
                advice_evidence(output, part.angles[i], written ? &given[i] : NULL),
                "With n = %d, solve leaves %s[%zu] %s, though the kernel alone gives %.6g there. "
                "Check the pointers and the count that it passes to each launch.",
                n, output->signature.names[output->output], i,
                written ? text_printf("at %.6g", given[i]).text : "unwritten", alone[i]);
            return;
        }
    }
}

/* A host function is given its n, and must launch rightly for any. */
static void check_launch(const Solution *solution, const Tier *loose, int n,
                         const HostEvent *launch, Verdict *verdict) {
    if (solution->exercise->solve) {
        check_results_covered(solution, loose, n, launch, verdict);
        return;
    }
    check_arguments(solution, launch, verdict);
    check_coverage(solution, loose, launch, verdict);
    if (solution->build->start != START_MAIN && !verdict_reason(verdict))
        check_delivery(solution, loose, n, verdict);
}

static bool check_other_launches(const Solution *solution, const Tier *loose, Verdict *verdict,
                                 GError **error) {
    for (int which = 0; which < OTHER_SIZES && !verdict_reason(verdict); which++) {
        const int n = check_other_size(solution, which);
        g_autoptr(HostTrace) trace = run_host(solution, loose, n, error);
        if (!trace)
            return false;
        const HostEvent *launch = main_launch(solution, trace);
        Solution sized = *solution;
        if (!launch) {
            explain_no_launch(solution, trace, n, verdict);
            continue;
        }
        sized.kernel.block = launch->block;
        sized.kernel.dynamic_shared = launch->dynamic_shared;
        check_launch(&sized, loose, n, launch, verdict);
    }
    return true;
}

/* Only a program's own run shows that a copy fails, or that the kernel faults on its arrays. */
static void check_calls(const Solution *solution, const HostTrace *trace, Verdict *verdict) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events) {
        if (event->kind == HOST_ERROR && g_str_has_prefix(event->call, "cudaMemcpy"))
            verdict_fail(verdict, CHECK_HOST, NO_EVIDENCE, "%s fails with %s: %s.", event->call,
                         event->code, event->why);
        if (is_graded(solution, event))
            blame_fault(&event->fault, CHECK_HOST, verdict);
        if (event->fault.kind != FAULT_NONE)
            return; /* every later call fails for that reason */
    }
}

/* Records what the host code did wrong. */
static void judge(Solution *solution, const Suite *suite, const HostTrace *trace,
                  const HostEvent *launch, Verdict *found) {
    const Exercise *exercise = solution->exercise;
    const int n = solution->build->start == START_MAIN ? 0 : exercise->n;
    solution->cut_short = trace->ending == HOST_CUT_SHORT;
    if (launch && !exercise->solve)
        solution_adopt(solution, launch);
    if (solution->table)
        check_host_table(solution, suite, trace, launch, found);
    if (launch)
        check_launch(solution, &suite->tiers[TIER_LOOSE], n, launch, found);
    else
        explain_no_launch(solution, trace, n, found);
    if (solution->build->start == START_MAIN && !verdict_reason(found))
        check_calls(solution, trace, found);
    if (trace->ending == HOST_CRASHED || trace->ending == HOST_OVER_LIMIT)
        check_host_ending(trace, found);
    for (Check check = CHECK_TABLE_COPY; check <= CHECK_LAUNCH; check++)
        found->ran[check] = launch != NULL;
}

/* A program that reads its arguments gets none, and may then return or crash before any call fails.
 */
static bool wants_arguments(const Solution *solution, const HostTrace *trace) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == HOST_ERROR)
            return false;
    return solution->build->reads_arguments && trace->ending != HOST_OVER_LIMIT;
}

/* Why the trace does not tell enough, or NULL. What follows a refusal may be its doing. */
static char *why_unclear(const Solution *solution, const HostTrace *trace, const HostEvent *launch,
                         const Verdict *found) {
    if (trace->denied && (!launch || verdict_reason(found)))
        return g_strdup_printf("it needs %s, which it may not have here", trace->denied);
    if (!launch && trace->ending == HOST_CUT_SHORT)
        return g_strdup(trace->why);
    if (!launch && wants_arguments(solution, trace))
        return g_strdup("it needs command-line arguments, which it does not get here");
    if (!launch && !verdict_reason(found))
        return g_strdup_printf("it ends with status %d before any launch", trace->status);
    return NULL;
}

bool check_host(Solution *solution, const Suite *suite, Verdict *verdict, GError **error) {
    const Exercise *exercise = solution->exercise;
    const Tier *loose = &suite->tiers[TIER_LOOSE];
    g_autoptr(HostTrace) trace = run_host(solution, loose, exercise->n, error);
    if (!trace)
        return fail_within(error, "no verdict on %s: ", solution->source->name);
    g_auto(Verdict) found = {0};
    const HostEvent *launch = main_launch(solution, trace);
    judge(solution, suite, trace, launch, &found);
    g_autofree char *unclear = why_unclear(solution, trace, launch, &found);
    verdict_note_host(verdict, "%s", unclear ? unclear : HOST_CHECKED);
    if (unclear && exercise->solve)
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "The host code cannot be run here, so it needs grading by hand: %s.", unclear);
    /* With a launch of some elements, the mistake is too likely the program's own to let it pass.
     * A fault of the kernel is left to the kernel's checks. */
    if (unclear && launch && count_of(solution, launch) > 0 &&
        (verdict_first(&found) <= CHECK_LAUNCH || launch->fault.kind == FAULT_NONE))
        verdict_fail(
            verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
            "The host code goes wrong, perhaps only because %s, so it needs grading by hand: %s",
            unclear, verdict_reason(&found));
    if (unclear)
        return true;
    if (solution->build->start != START_MAIN &&
        !check_other_launches(solution, loose, &found, error))
        return false;
    found.ran[CHECK_HOST] = true;
    for (Check check = 0; check < CHECK_COUNT; check++) {
        verdict->ran[check] |= found.ran[check];
        if (found.reasons[check])
            verdict_fail(verdict, check, found.evidence[check], "%s", found.reasons[check]);
    }
    return true;
}
