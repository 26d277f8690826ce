#include "harness/jobs/choose/choice.h"

#include "harness/device/expression.h"
#include "harness/sweep/plan.h"

enum { SCREEN_SAMPLES = 1 << 18 };

/* The part of the range that is no further from zero than x. */
static Range range_up_to(Format format, Range range, uint64_t x) {
    const uint64_t magnitude = bits_magnitude(format, x);
    const uint64_t sign = format_sign(format);
    if (bits_negative(format, range.lo) && bits_magnitude(format, range.lo) > magnitude)
        range.lo = sign | magnitude;
    if (!bits_negative(format, range.hi) && range.hi > magnitude)
        range.hi = magnitude;
    return range;
}

static void reject(Candidate *candidate, const SweepRecord *record) {
    candidate->verdict = CANDIDATE_FAILS;
    candidate->broken = *sweep_record_first_failure(record);
    candidate->very_first = record->exhaustive;
}

/* Samples rule most methods out at once, and bound the search for their first failure. Only one
 * that passes them is swept over the whole range. */
static bool try_candidate(Choice *choice, Candidate *candidate, const Device *device,
                          const Question *question, GError **error) {
    g_autoptr(Program) program = expression_program(device, candidate->method, error);
    SweepRequest request = question->sweep;
    request.samples = SCREEN_SAMPLES;
    g_autoptr(SweepRecord) screen = program ? sweep_run(program, &request, error) : NULL;
    if (!screen)
        return false;

    request = question->sweep;
    request.stop_at_failure = true;
    if (sweep_record_first_failure(screen)) {
        reject(candidate, screen);
        const Format format = question->target.input->format;
        request.range = range_up_to(format, request.range, candidate->broken.failure.x);
        if (range_count(format, request.range) >
            (request.samples ? request.samples : PLAN_WHOLE_LIMIT))
            return true;
    }
    g_autoptr(SweepRecord) record = sweep_run(program, &request, error);
    if (!record)
        return false;
    if (sweep_record_first_failure(record)) {
        reject(candidate, record);
    } else {
        candidate->verdict = CANDIDATE_CHOSEN;
        choice->proof = g_steal_pointer(&record);
    }
    return true;
}

static void candidate_clear(void *candidate) {
    method_free(((Candidate *)candidate)->method);
}

Choice *choice_make(const Device *device, const Question *question, GError **error) {
    g_autoptr(Choice) choice = g_new0(Choice, 1);
    choice->candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(choice->candidates, candidate_clear);
    if (!candidates_rank(choice, device, question, error))
        return NULL;
    FOR_EACH_VALUE(Candidate, candidate, choice->candidates)
        if (!choice->proof && !try_candidate(choice, candidate, device, question, error))
            return NULL;
    return g_steal_pointer(&choice);
}

void choice_free(Choice *choice) {
    g_array_unref(choice->candidates);
    g_free(choice->card);
    sweep_record_free(choice->proof);
    g_free(choice);
}
