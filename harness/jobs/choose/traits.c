#include "harness/jobs/choose/traits.h"

enum { TRAIT_SAMPLES = 1 << 22 };

Outputs outputs_under_fast_math(const Outputs *outputs) {
    if (text_matches(outputs->methods[0]->flags, "use_fast_math"))
        return (Outputs){0};
    Outputs fast = outputs_copy(outputs);
    for (int i = 0; i < fast.count; i++)
        method_add_flags(fast.methods[i], FAST_MATH_FLAG);
    return fast;
}

SweepRecord *compare_bits(Program *program, const SweepRecord *record, Program *other, bool whole,
                          const Question *question, bool *same, GError **error) {
    SweepRequest request = question->sweep;
    request.samples = whole ? 0 : TRAIT_SAMPLES;
    request.progress = NULL;
    g_autoptr(SweepRecord) theirs = sweep_run(other, &request, error);
    if (!theirs)
        return NULL;
    const bool known = theirs->exhaustive && record->exhaustive;
    request.limits = NULL;
    g_autoptr(SweepRecord) again = known ? NULL : sweep_run(program, &request, error);
    if (!known && !again)
        return NULL;
    *same = theirs->tally->total.digest == (known ? record : again)->tally->total.digest;
    return g_steal_pointer(&theirs);
}

/* Only a card has the time for a second sweep of every input. */
bool measure_fast_math(Evidence *evidence, const Outputs *outputs, Outputs *fast,
                       const Question *question, GError **error) {
    const Device *device = outputs->programs[0]->device;
    FastMath *found = &evidence->fast_math;
    if (!outputs_open(fast, device, error))
        return false;
    for (int i = 0; i < fast->count && found->effect != FAST_MATH_BREAKS; i++) {
        const SweepRecord *record = evidence->records[i];
        bool same;
        g_autoptr(SweepRecord) changed =
            compare_bits(outputs->programs[i], record, fast->programs[i],
                         record->exhaustive && device->can_score, question, &same, error);
        if (!changed)
            return false;
        const Limit *broken = sweep_record_first_failure(changed);
        const FastMath seen = {broken ? FAST_MATH_BREAKS
                               : same ? FAST_MATH_SAME
                                      : FAST_MATH_CHANGES,
                               changed->tally->total.points, changed->exhaustive,
                               broken ? broken->failure.x : 0};
        *found = seen.effect > found->effect ? seen : *found;
    }
    /* Bits that the CPU backend is unsure of show nothing. */
    for (int i = 0; i < fast->count; i++)
        if (fast->programs[i]->caveat)
            *found = (FastMath){.effect = FAST_MATH_UNTRIED};
    return true;
}

/* The sum nearly cancels, so what each square loses to its rounding is added back. */
static double off_circle(double s, double c) {
    const double more = fmax(fabs(s), fabs(c)), less = fmin(fabs(s), fabs(c));
    const double big = more * more, small = less * less;
    return fabs((big - 1) + small + (fma(more, more, -big) + fma(less, less, -small)));
}

bool measure_circle(Evidence *evidence, const Outputs *outputs, const Question *question,
                    GError **error) {
    if (!question->pair)
        return true;
    const Tally *tally = evidence->records[0]->tally;
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(Plan) plan = plan_new(tally, TRAIT_SAMPLES, question->sweep.seed);
    plan_append_inputs(plan, tally->target.input->format, inputs);
    for (int i = 0; i < outputs->count && !plan->exhaustive; i++)
        witness_append(inputs, &evidence->records[i]->tally->max_abs);
    g_autofree uint64_t *ys = g_new0(uint64_t, 2 * (size_t)inputs->len);
    for (int i = 0; i < outputs->count; i++)
        if (!outputs->programs[i]->evaluate(outputs->programs[i], (const uint64_t *)inputs->data,
                                            ys + (size_t)i * inputs->len, inputs->len, error))
            return false;
    const Format format = tally->target.type->format;
    for (guint i = 0; i < inputs->len; i++)
        evidence->circle =
            fmax(evidence->circle,
                 off_circle(bits_value(format, ys[i]), bits_value(format, ys[inputs->len + i])));
    evidence->circle_all = plan->exhaustive;
    evidence->circle_points = inputs->len;
    return true;
}
