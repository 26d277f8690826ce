#include "harness/jobs/grader/advice.h"

Text advice_angle(const Exercise *exercise, float angle) {
    return text_printf("%s %s", number_decimal(BINARY32, float_bits(angle)).text,
                       exercise->target.unit->title);
}

static const char *index_advice(const Exercise *exercise, int64_t index, float angle) {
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

static void advise_on_access(const Exercise *exercise, const Fault *fault, const char *what,
                             Evidence evidence, int n, Verdict *verdict) {
    const bool in_buffer =
        g_str_equal(fault->object, ANGLES) || g_str_equal(fault->object, RESULTS);
    const Text angle = advice_angle(exercise, evidence.x);
    if (in_buffer)
        verdict_fail(verdict, CHECK_BUFFER_BOUNDS, NO_EVIDENCE,
                     "With n = %d, thread %u of block %u makes a %s. %s", n, fault->thread,
                     fault->block, what,
                     !evidence.has_x ? "The last block has threads past n: test i < n first."
                                     : "Thread i has angles[i] to read and results[i] to write.");
    else if (fault->kind == FAULT_READ && fault->entries == (uint64_t)exercise->table_size &&
             evidence.has_x)
        verdict_fail(verdict, CHECK_TABLE_BOUNDS, evidence,
                     "For the angle %s, whose sine is %.6g, the kernel makes a %s. %s A read out "
                     "of bounds is an error even where its value looks right.",
                     angle.text, exercise_sine(exercise, evidence.x), what,
                     index_advice(exercise, fault->index, evidence.x));
    else
        verdict_fail(verdict,
                     g_str_equal(fault->object, exercise->table) ? CHECK_TABLE_BOUNDS : CHECK_CRASH,
                     evidence, "With n = %d, thread %u of block %u makes a %s.%s", n, fault->thread,
                     fault->block, what,
                     *fault->object && !fault->entries
                         ? " The launch gives no dynamic shared memory: give the array a size."
                         : "");
}

void advise_on_fault(const Exercise *exercise, const Fault *fault, const float *angles, int n,
                     Verdict *verdict) {
    const int64_t i = (int64_t)fault->block * exercise->threads + fault->thread;
    const Evidence evidence = {.has_x = i < n, .x = i < n ? angles[i] : 0};
    g_autofree char *what = fault_describe(fault);
    g_autofree char *where =
        i < n ? g_strconcat("For the angle ", advice_angle(exercise, evidence.x).text, NULL)
              : g_strdup_printf("With n = %d, in a thread past n", n);
    if (fault->kind == FAULT_ENDLESS)
        verdict_fail(
            verdict, CHECK_TIME_LIMIT, evidence,
            "%s, the kernel does not end: it looks like an infinite loop. Check that every "
            "loop makes progress for negative, tiny and large angles.",
            where);
    else if (fault_is_access(fault))
        advise_on_access(exercise, fault, what, evidence, n, verdict);
    else
        verdict_fail(verdict, CHECK_CRASH, evidence, "%s, the kernel stops with %s.", where, what);
}

bool advise_on_unwritten(const Exercise *exercise, const float *angles, const float *results, int n,
                         Verdict *verdict) {
    int first = 0;
    int count = 0;
    for (int i = n; i-- > 0;) {
        if (float_bits(results[i]) == UNWRITTEN) {
            first = i;
            count++;
        }
    }
    if (!count)
        return true;
    const char *advice = "Every path through the kernel must write results[i] for each i < n.";
    if (count == n)
        advice = "The kernel writes nothing: each thread must store its value in results[i].";
    else if (first == exercise->threads && count == n - first)
        advice = "Only the first block's share is written: a thread's index is blockIdx.x * "
                 "blockDim.x + threadIdx.x, not threadIdx.x alone.";
    return verdict_fail(verdict, CHECK_UNWRITTEN, (Evidence){.has_x = true, .x = angles[first]},
                        "With n = %d, %d %s never written. The first is results[%d], for the angle "
                        "%s, which should be %.6g. %s",
                        n, count, count == 1 ? "result is" : "results are", first,
                        advice_angle(exercise, angles[first]).text,
                        exercise_sine(exercise, angles[first]), advice);
}

/* A plain example: of the errors within half of the largest, the one at the smallest angle. Gives
 * the number of misses. */
static size_t find_example(const Exercise *exercise, const Tier *tier, const float *results,
                           size_t *example) {
    g_autofree double *errors = g_new(double, tier->count);
    g_autoptr(SweepRecord) record = tier_score(exercise, tier, results, 0, errors);
    const double largest = figures_max_abs(&record->tally->total);
    size_t misses = 0;
    float smallest = INFINITY;
    for (size_t i = 0; i < tier->count; i++) {
        if (errors[i] <= tier->atol && errors[i] < INFINITY)
            continue;
        misses++;
        if (errors[i] >= largest / 2 && fabsf(tier->angles[i]) < smallest) {
            smallest = fabsf(tier->angles[i]);
            *example = i;
        }
    }
    return misses;
}

void advise_on_values(const Exercise *exercise, const Tier *tier, const float *results, Check check,
                      const char *lead, Verdict *verdict) {
    size_t i = 0;
    const size_t misses = find_example(exercise, tier, results, &i);
    if (!misses)
        return;
    const Text allowed = isfinite(tier->atol) ? text_printf(" within %g", tier->atol) : (Text){""};
    verdict_fail(verdict, check, (Evidence){true, true, tier->angles[i], results[i]},
                 "%s the angle %s the result is %.6g, and %.6g is expected%s (%zu of %zu results "
                 "miss). %s",
                 lead, advice_angle(exercise, tier->angles[i]).text,
                 isnan(results[i]) ? NAN : results[i], tier->sines[i], allowed.text, misses,
                 tier->count, likely_mistake(exercise, tier, results));
}
