#include "harness/jobs/grader/checks/faults.h"

#include "harness/jobs/grader/checks/values.h"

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

static Check check_of(const Observation *run) {
    if (run->site != SITE_OTHER)
        return run->site == SITE_TABLE ? CHECK_TABLE_BOUNDS : CHECK_BUFFER_BOUNDS;
    if (run->fault.kind == FAULT_ENDLESS)
        return CHECK_TIME_LIMIT;
    return fault_is_race(&run->fault) ? CHECK_RACE : CHECK_CRASH;
}

static const char *advice_on(const Exercise *exercise, const Observation *run) {
    const Fault *fault = &run->fault;
    if (fault->kind == FAULT_ENDLESS)
        return "Check that every loop makes progress for negative, tiny and large angles.";
    if (fault_is_race(fault))
        return fault->other_block != fault->block
                   ? "Blocks run in any order, and __syncthreads() does not hold between them: use "
                     "__shared__ memory, an atomic or a second launch."
                   : "Let one thread write each word, and put __syncthreads() between that and any "
                     "other thread's use of it.";
    if (!fault_is_access(fault) || !*fault->object)
        return "";
    const bool past_n = fault->kind != FAULT_MISALIGNED &&
                        fault->offset >= (int64_t)(run->n * exercise_format(exercise).width / 8);
    if (run->site == SITE_ARRAY)
        return fault->kind == FAULT_READ_ONLY ? "The angles are only to be read."
               : past_n                       ? "That lies past n: test i < n first."
                        : "Thread i has angles[i] to read and results[i] to write.";
    if (run->site == SITE_TABLE && fault->kind == FAULT_READ && !isnan(run->culprit))
        return index_advice(exercise, fault->index, run->culprit);
    if (!fault->entries)
        return "The launch gives no dynamic shared memory: give the array a size.";
    return isnan(run->culprit)
               ? "That happens whatever the angle: check the bound of any loop over "
                 "the array, and any use of the thread's index."
               : "";
}

static char *describe(const Exercise *exercise, const Observation *run) {
    const Fault *fault = &run->fault;
    g_autofree char *what = fault_describe(fault);
    if (fault_is_race(fault))
        return g_strdup_printf("The kernel has %s.", what);
    if (fault_is_access(fault) && (isnan(run->culprit) || run->site == SITE_ARRAY))
        return g_strdup_printf("With n = %zu, thread %u of block %u makes a %s.", run->n,
                               fault->thread, fault->block, what);
    g_autofree char *lead =
        isnan(run->culprit)
            ? g_strdup_printf("With n = %zu", run->n)
            : g_strconcat("For the angle ", exercise_angle_text(exercise, run->culprit).text, NULL);
    return g_strdup_printf("%s, the kernel %s %s.", lead,
                           fault_is_access(fault) ? "makes a" : "stops with", what);
}

const Observation *first_fault(const Observations *seen) {
    FOR_EACH(const Observation, run, seen->tests)
        if (run->fault.kind != FAULT_NONE)
            return run;
    return NULL;
}

Mark mark_without_results(const Observations *seen, const Observation *run) {
    if (run && run->doubt)
        return UNSEEN(run->doubt);
    const Observation *first = first_fault(seen);
    return first && fault_is_race(&first->fault) ? LEFT_OUT : SKIPPED;
}

/* Padding and slack come only after a fault of their kind, so the first is never about them. */
Mark judge_fault(const Observations *seen, Check check) {
    const Exercise *exercise = seen->solution->exercise;
    FOR_EACH(const Observation, run, seen->tests) {
        if (run->fault.kind == FAULT_NONE && run->doubt && !has_results(run))
            return UNSEEN(run->doubt);
        if (run->fault.kind == FAULT_NONE || check_of(run) != check)
            continue;
        Mark mark = FAILED(run->where, "%s", advice_on(exercise, run));
        mark.example = describe(exercise, run);
        if (!isnan(run->culprit) && run->site != SITE_ARRAY && check != CHECK_RACE)
            mark.evidence = evidence_at(exercise, run->culprit, NULL);
        return mark;
    }
    const Observation *loose = seen->tiers[TIER_LOOSE];
    return has_results(loose) ? PASSED : SKIPPED;
}
