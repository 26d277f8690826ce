#include "harness/jobs/grader/checks/advice.h"

Text advice_angle(const Exercise *exercise, double angle) {
    return text_printf(
        "%s %s", number_decimal(exercise_format(exercise), exercise_bits(exercise, angle)).text,
        exercise->target.unit->title);
}

const char *advice_function(const Exercise *exercise) {
    return exercise->target.fn->odd ? "sine" : "cosine";
}

Evidence advice_evidence(const Exercise *exercise, double angle, const double *result) {
    return (Evidence){true, result != NULL, angle, result ? *result : 0,
                      exercise_expected(exercise, angle)};
}

static const char *index_advice(const Exercise *exercise, int64_t index, double angle) {
    if (exercise->table_share > 1)
        return "The table holds only a part of the turn: fold every index into it by the "
               "symmetries.";
    if (!g_str_equal(exercise->table_holds->name, exercise->fn))
        return "Wrap each index last, after adding the quarter turn.";
    const double steps = exercise_steps(exercise, angle);
    const double short_of_turn = ceil(steps / exercise->table_size) * exercise->table_size - steps;
    if (fabs(remainder((double)index - steps, exercise->table_size)) > 3)
        return "That index does not belong to the angle: check its scale, and the bound of any "
               "loop over the table.";
    if (index < 0)
        return "A negative angle gives a negative index unless it is wrapped, and % and fmodf "
               "keep the sign: add the table's size to a negative remainder.";
    if (index == exercise->table_size && steps < 0 && short_of_turn > 0 && short_of_turn < 1e-3)
        return "Just short of a whole turn, adding a turn or rounding can give exactly the table's "
               "size, and so can the next entry of an interpolation: wrap each index last, as an "
               "integer.";
    if (index == exercise->table_size && short_of_turn > 0 && short_of_turn <= 1.001)
        return "Rounding up, or the next entry of an interpolation, goes one past the end: wrap "
               "each index after rounding.";
    return "The index must wrap around at a full turn: take it modulo the table's size.";
}

static uint32_t block_size(const Solution *solution) {
    return solution->kernel.block.x * solution->kernel.block.y * solution->kernel.block.z;
}

static void advise_on_access(const Solution *solution, const KernelRun *run, const char *what,
                             Evidence evidence, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    const Fault *fault = &run->fault;
    const char *const *names = exercise->signature.names;
    const bool in_buffer = g_str_equal(fault->object, names[TAKES_ANGLES]) ||
                           g_str_equal(fault->object, names[TAKES_RESULTS]) ||
                           g_strcmp0(fault->object, names[TAKES_COSINES]) == 0;
    const bool in_table = (solution->table && ptx_is_named(solution->table->name, fault->object)) ||
                          (exercise->table && fault->kind == FAULT_READ &&
                           fault->entries == (uint64_t)exercise->table_size);
    g_autofree char *lead = g_strdup_printf("With n = %zu, thread %u of block %u makes a %s.",
                                            run->n, fault->thread, fault->block, what);
    if (in_buffer)
        verdict_fail(verdict, CHECK_BUFFER_BOUNDS, NO_EVIDENCE, "%s %s", lead,
                     fault->kind == FAULT_READ_ONLY ? "The angles are only to be read."
                     : fault->kind != FAULT_MISALIGNED &&
                             fault->offset >=
                                 (int64_t)(run->n * exercise_format(exercise).width / 8)
                         ? "That lies past n: test i < n first."
                         : "Thread i has angles[i] to read and results[i] to write.");
    else if (in_table && fault->kind == FAULT_READ && evidence.has_x)
        verdict_fail(verdict, CHECK_TABLE_BOUNDS, evidence,
                     "For the angle %s, whose %s is %.6g, the kernel makes a %s. %s A read out "
                     "of bounds is an error even where its value looks right.",
                     advice_angle(exercise, evidence.x).text, advice_function(exercise),
                     evidence.expected, what, index_advice(exercise, fault->index, evidence.x));
    else
        verdict_fail(verdict, in_table ? CHECK_TABLE_BOUNDS : CHECK_CRASH, evidence, "%s%s", lead,
                     *fault->object && !fault->entries
                         ? " The launch gives no dynamic shared memory: give the array a size."
                     : *fault->object && !evidence.has_x
                         ? " That happens whatever the angle: check the bound of any loop over the "
                           "array, and any use of the thread's index."
                         : "");
}

void advise_on_fault(const Solution *solution, const KernelRun *run, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    const Fault *fault = &run->fault;
    const Evidence evidence =
        run->has_culprit ? advice_evidence(exercise, exercise_value(exercise, run->culprit), NULL)
                         : NO_EVIDENCE;
    g_autofree char *what = fault_describe(fault);
    g_autofree char *where =
        run->has_culprit
            ? g_strconcat("For the angle ", advice_angle(exercise, evidence.x).text, NULL)
            : g_strdup_printf("With n = %zu", run->n);
    if (fault->kind == FAULT_ENDLESS)
        verdict_fail(
            verdict, CHECK_TIME_LIMIT, evidence,
            "%s, the kernel does not end: it looks like an infinite loop. Check that every "
            "loop makes progress for negative, tiny and large angles.",
            where);
    else if (fault_is_race(fault) && fault->other_block != fault->block)
        verdict_fail(verdict, CHECK_RACE, NO_EVIDENCE,
                     "The kernel has %s. Blocks run in any order, and __syncthreads() does not "
                     "hold between them: use __shared__ memory, an atomic or a second launch.",
                     what);
    else if (fault_is_race(fault))
        verdict_fail(
            verdict, CHECK_RACE, NO_EVIDENCE,
            "Block %u has %s. Let one thread write each word, and put __syncthreads() between "
            "that and any other thread's use of it.",
            fault->block, what);
    else if (fault_is_access(fault))
        advise_on_access(solution, run, what, evidence, verdict);
    else
        verdict_fail(verdict, CHECK_CRASH, evidence, "%s, the kernel stops with %s.", where, what);
}

void advise_on_unwritten(const Solution *solution, const double *angles, const double *results,
                         int n, Verdict *verdict) {
    const Exercise *exercise = solution->exercise;
    int first = 0;
    int count = 0;
    for (int i = n; i-- > 0;) {
        if (is_unwritten(results[i])) {
            first = i;
            count++;
        }
    }
    if (!count)
        return;
    const char *advice = "Every path through the kernel must write a result for each i < n.";
    if (count == n)
        advice = "The kernel writes nothing there: each thread must store its value.";
    else if (!exercise->solve && first == (int)block_size(solution) && count == n - first)
        advice = "Only the first block's share is written: a thread's index is blockIdx.x * "
                 "blockDim.x + threadIdx.x, not threadIdx.x alone.";
    const Evidence evidence = advice_evidence(exercise, angles[first], NULL);
    verdict_fail(verdict, CHECK_UNWRITTEN, evidence,
                 "With n = %d, %d %s never written. The first is %s[%d], for the angle "
                 "%s, which should be %.6g. %s",
                 n, count, count == 1 ? "result is" : "results are",
                 exercise->signature.names[exercise->output], first,
                 advice_angle(exercise, angles[first]).text, evidence.expected, advice);
}

/* A plain example: of the errors within half of the largest, the one at the smallest angle. Gives
 * the number of misses. */
static size_t find_example(const Exercise *exercise, const Tier *tier, const double *results,
                           size_t *example) {
    g_autofree double *errors = g_new(double, tier->count);
    g_autoptr(SweepRecord) record = tier_score(exercise, tier, results, 0, errors);
    const double largest = figures_max_abs(&record->tally->total);
    size_t misses = 0;
    double smallest = INFINITY;
    for (size_t i = 0; i < tier->count; i++) {
        if (errors[i] <= tier->atol && errors[i] < INFINITY)
            continue;
        misses++;
        if (errors[i] >= largest / 2 && fabs(tier->angles[i]) < smallest) {
            smallest = fabs(tier->angles[i]);
            *example = i;
        }
    }
    return misses;
}

void advise_on_values(const Exercise *exercise, const Tier *tier, const double *results,
                      Check check, const char *lead, Verdict *verdict) {
    size_t i = 0;
    const size_t misses = find_example(exercise, tier, results, &i);
    if (!misses)
        return;
    const Text allowed = isfinite(tier->atol) ? text_printf(" within %g", tier->atol) : (Text){""};
    const Evidence evidence = advice_evidence(exercise, tier->angles[i], &results[i]);
    /* Enough digits to show the miss. */
    const int digits = (int)CLAMP(2 - floor(log10(tier->atol)), 6,
                                  format_is_wide(exercise_format(exercise)) ? 17 : 9);
    verdict_fail(
        verdict, check, evidence,
        "%s the angle %s the %s is %.*g, and %.*g is expected%s (%zu of %zu results miss). %s",
        lead, advice_angle(exercise, tier->angles[i]).text,
        exercise->signature.names[TAKES_COSINES] ? advice_function(exercise) : "result", digits,
        isnan(results[i]) ? NAN : results[i], digits, evidence.expected, allowed.text, misses,
        tier->count, likely_mistake(exercise, tier, results));
}
