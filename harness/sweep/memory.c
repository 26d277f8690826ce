#include "harness/sweep/memory.h"

#include "harness/sweep/plan.h"

enum { LEAST_PART = 4096 };

typedef struct {
    Program *checker;
    const uint64_t *xs;
    size_t count, part_size;
} Parts;

static bool try_part(size_t part, void *data, GError **error) {
    const Parts *parts = data;
    const size_t first = part * parts->part_size;
    const size_t count = MIN(parts->count - first, parts->part_size);
    g_autofree uint64_t *ys = g_new(uint64_t, count);
    return parts->checker->evaluate(parts->checker, parts->xs + first, ys, count, error);
}

bool memory_try_inputs(Program *checker, const uint64_t *xs, size_t count, MemoryCheck *check,
                       GError **error) {
    if (!checker)
        return true;
    if (check)
        __atomic_fetch_add(&check->inputs, count, __ATOMIC_RELAXED);
    Parts parts = {checker, xs, count, MAX(checker->stride, LEAST_PART)};
    return parallel_for((count + parts.part_size - 1) / parts.part_size,
                        (Loop){try_part, .data = &parts}, error);
}

/* If any of the inputs has a fault, that replaces *latest. */
static bool has_fault(Program *checker, const uint64_t *xs, size_t count, GError **latest) {
    GError *fault = NULL;
    if (memory_try_inputs(checker, xs, count, NULL, &fault))
        return false;
    g_clear_error(latest);
    *latest = fault;
    return true;
}

/* Halves the list down to its first faulty input, and then the magnitudes under that. What is left
 * is an input where the trouble begins, such as 359.5, in place of some sample past it. */
static void find_edge(Program *checker, Range range, const GArray *inputs, GError **fault) {
    const uint64_t *xs = (const void *)inputs->data;
    for (size_t count = inputs->len; count > 1;) {
        const size_t half = count / 2;
        const bool there = has_fault(checker, xs, half, fault);
        xs += there ? 0 : half;
        count = there ? half : count - half;
    }
    const Format format = checker->method->target.input->format;
    const uint64_t sign = *xs - bits_magnitude(format, *xs);
    uint64_t low = range_side(format, range, sign != 0).first;
    for (uint64_t high = *xs - sign; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (has_fault(checker, &(uint64_t){middle | sign}, 1, fault))
            high = middle;
        else
            low = middle + 1;
    }
    has_fault(checker, &(uint64_t){low | sign}, 1, fault);
}

/* Each input once, and the hard ones first. */
static GArray *list_inputs(Target target, const SweepRequest *request, uint64_t samples) {
    g_autoptr(Tally) tally = tally_new(target, request->range);
    g_autoptr(Plan) plan = plan_new(tally, samples, request->seed);
    GArray *inputs = plan->exhaustive ? g_array_new(FALSE, FALSE, sizeof(uint64_t))
                                      : plan_hard_inputs(target, request->range, request->inputs);
    plan_drop_drawn(plan, inputs);
    plan_append_inputs(plan, target.input->format, inputs);
    return inputs;
}

bool memory_try_range(Program *checker, const SweepRequest *request, uint64_t most,
                      MemoryCheck *check, GError **error) {
    if (!checker)
        return true;
    g_autoptr(GArray) inputs = list_inputs(checker->method->target, request,
                                           request->samples ? MIN(request->samples, most) : most);
    GError *fault = NULL;
    if (memory_try_inputs(checker, (const void *)inputs->data, inputs->len, check, &fault))
        return true;
    /* Each input in an infinite loop takes all its fuel, which is too long for a search. */
    g_autofree char *endless = fault_describe(&(Fault){.kind = FAULT_ENDLESS});
    if (fault->code == ERROR_FAULT && !strstr(fault->message, endless))
        find_edge(checker, request->range, inputs, &fault);
    g_propagate_error(error, fault);
    return false;
}

bool memory_try_worst(Program *checker, const SweepRecord *record, GError **error) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        witness_append(inputs, &record->tally->worst[measure]);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        witness_append(inputs, &record->shares[cause].point);
    witness_append(inputs, &record->max_excess);
    FOR_EACH_VALUE(const Limit, limit, record->limits)
        witness_append(inputs, &limit->failure);
    return memory_try_inputs(checker, (const void *)inputs->data, inputs->len, NULL, error);
}
