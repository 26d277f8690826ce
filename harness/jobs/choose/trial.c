/* Whether a candidate keeps the budget: on samples, after tuning, and at every input. */
#include "harness/jobs/choose/choice.h"

#include "harness/device/expression.h"
#include "harness/sweep/doubt.h"
#include "harness/sweep/plan.h"
#include "reference/exact.h"

enum {
    FIRST_SAMPLES = 1 << 17,
    CLOSER_SAMPLES = 1 << 21,
    CPU_PROOF_SAMPLES = 1 << 26,
    CHEAP_POINTS = 1 << 26
};

/* Whether the proof will be of every input, and if not, of how many. */
static uint64_t proof_samples(const Device *device, const Question *question) {
    const uint64_t count =
        range_count(question->meant->target.input->format, question->sweep.range);
    if (question->sweep.samples)
        return count > question->sweep.samples ? question->sweep.samples : 0;
    return count <= PLAN_WHOLE_LIMIT ? 0 : device->can_score ? PLAN_WHOLE_LIMIT : CPU_PROOF_SAMPLES;
}

/* The sweep that would prove a candidate, with its own copy of the limits. */
typedef struct {
    SweepRequest request;
    GArray *limits;
} Trial;

static Trial trial_new(const Candidate *candidate, const Device *device, const Question *question) {
    Trial trial = {question->sweep, g_array_copy((GArray *)question->sweep.limits)};
    trial.request.limits = trial.limits;
    trial.request.samples = proof_samples(device, question);
    FOR_EACH_VALUE(Limit, limit, trial.limits) {
        if (!candidate->recipe || !trial.request.samples)
            break;
        if (limit->kind == LIMIT_ULP_DISTANCE)
            *limit = (Limit){LIMIT_ULP, limit->value + 0.5, .role = LIMIT_CHECK};
        limit->value *= SAMPLED_SHARE;
        limit->rtol *= SAMPLED_SHARE;
    }
    return trial;
}

static void trial_clear(Trial *trial) {
    g_array_unref(trial->limits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static double usage_of(const SweepRecord *record) {
    double usage = 0;
    FOR_EACH_VALUE(const Limit, limit, record->limits) {
        const double share =
            limit->kind == LIMIT_ULP            ? record->max_ulp / limit->value
            : limit->kind == LIMIT_ULP_DISTANCE ? record->max_ulp / (limit->value + 0.5)
            : limit->kind == LIMIT_REL          ? record->max_rel / limit->value
                                                : record->max_abs / (limit->value + limit->rtol);
        usage = fmax(usage, share);
    }
    return usage;
}

/* Runs one sweep, and gives the candidate its verdict unless that is a pass. Gives the record then.
 */
static bool try_sweep(Candidate *candidate, Program *program, const SweepRequest *request,
                      SweepRecord **passed, GError **error) {
    g_autoptr(SweepRecord) record = sweep_run(program, request, error);
    if (!record)
        return false;
    const Limit *failed = sweep_record_first_failure(record);
    candidate->usage = fmax(candidate->usage, usage_of(record));
    candidate->memory = record->memory;
    if (failed) {
        candidate->verdict = CANDIDATE_FAILS;
        candidate->broken = *failed;
        candidate->very_first = false;
    } else if (sweep_record_undecided(record)) {
        g_autofree char *why = doubt_describe(record, sweep_record_undecided(record));
        candidate->verdict = CANDIDATE_UNDECIDED;
        candidate->why_undecided = g_intern_string(why);
    } else if (passed) {
        *passed = g_steal_pointer(&record);
    }
    return true;
}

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

/* Of code that the user knows, the very first failure is worth having, where that is cheap. */
static bool find_first_failure(Candidate *candidate, Program *program, SweepRequest request,
                               GError **error) {
    const Format format = candidate->method->target.input->format;
    request.range = range_up_to(format, request.range, candidate->broken.failure.x);
    request.samples = 0;
    request.stop_at_failure = true;
    if (range_count(format, request.range) > (program->score ? PLAN_WHOLE_LIMIT : CHEAP_POINTS))
        return true;
    if (!try_sweep(candidate, program, &request, NULL, error))
        return false;
    /* Where its bits are in doubt, it may fail for certain only further out. */
    candidate->very_first = candidate->verdict == CANDIDATE_FAILS;
    candidate->verdict = CANDIDATE_FAILS;
    return true;
}

static bool screen(Candidate *candidate, Program *program, const Device *device,
                   const Question *question, GError **error) {
    g_auto(Trial) trial = trial_new(candidate, device, question);
    candidate->verdict = CANDIDATE_PROMISING;
    trial.request.progress = NULL;
    for (int closer = 0; closer < 2 && candidate->verdict == CANDIDATE_PROMISING; closer++) {
        trial.request.samples = closer ? CLOSER_SAMPLES : FIRST_SAMPLES;
        if (!try_sweep(candidate, program, &trial.request, NULL, error))
            return false;
    }
    return candidate->verdict != CANDIDATE_FAILS || candidate->recipe ||
           find_first_failure(candidate, program, trial.request, error);
}

/* One method that is any of the composed candidates, by its parameter, so that they are compiled
 * together. NULL if there are none. */
static Method *switching_method(const GPtrArray *candidates, const Question *question) {
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GString) expression = g_string_new(NULL);
    FOR_EACH(const Candidate, candidate, candidates) {
        if (!candidate->recipe)
            continue;
        g_autofree char *own =
            recipe_code(candidate->recipe, text_printf("f%u", candidate_index).text);
        g_string_append(code, own);
        g_string_append_printf(expression, "which == %u ? f%u(x) : ", candidate_index,
                               candidate_index);
    }
    if (!code->len)
        return NULL;
    Method *method = composed_method(question, code->str,
                                     g_string_append(expression, "SINESCOPE_REAL(0.0f)")->str);
    method->parameter.name = g_strdup("which");
    return method;
}

bool candidates_screen(GPtrArray *candidates, const Device *device, const Question *question,
                       GError **error) {
    g_autoptr(Method) switching = switching_method(candidates, question);
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    if (switching)
        g_ptr_array_add(methods, switching);
    FOR_EACH(const Candidate, candidate, candidates)
        if (!candidate->recipe)
            g_ptr_array_add(methods, candidate->method);
    expression_build_all(device, methods, NULL, question->sweep.progress);
    g_autoptr(Program) shared = switching ? expression_program(device, switching, error) : NULL;
    if (switching && !shared)
        return false;
    FOR_EACH(Candidate, candidate, candidates) {
        g_autoptr(Program) own =
            candidate->recipe ? NULL : program_open(device, candidate->method, error);
        if (switching)
            switching->parameter.value = (int)candidate_index;
        Program *program = candidate->recipe ? shared : own;
        if (!program || !program_select(program, switching, error) ||
            !screen(candidate, program, device, question, error))
            return fail_within(error, "%s: ", candidate->method->name);
    }
    return true;
}

/* The side of the range that reaches furthest, from where a sine stops being its angle. Failures
 * that samples miss lie there, and an ascending sweep would come to them last. */
static Range far_part(Target target, Range range) {
    const Format format = target.input->format;
    const bool negative = bits_magnitude(format, range.lo) > bits_magnitude(format, range.hi);
    const double far = fabs(bits_value(format, negative ? range.lo : range.hi));
    const double near = fmin(far / 16, unit_turn(target.unit) / 64);
    const uint64_t end = exact_round_double(format, negative ? -near : near, MPFR_RNDZ);
    if (range_contains(format, range, end))
        *(negative ? &range.hi : &range.lo) = end;
    return range;
}

bool candidate_prove(Candidate *candidate, const Device *device, const Question *question,
                     SweepRecord **proof, GError **error) {
    const Target target = question->meant->target;
    g_auto(Trial) trial = trial_new(candidate, device, question);
    g_autoptr(Program) program = program_open(device, candidate->method, error);
    trial.request.stop_at_failure = true;
    SweepRequest first = trial.request;
    first.range = far_part(target, first.range);
    const bool worthwhile =
        !first.samples && range_count(target.input->format, first.range) <
                              range_count(target.input->format, trial.request.range) / 4;
    if (!program || (worthwhile && !try_sweep(candidate, program, &first, NULL, error)))
        return false;
    if (candidate->verdict != CANDIDATE_PROMISING)
        return true;
    if (!try_sweep(candidate, program, &trial.request, proof, error))
        return false;
    candidate->very_first = !trial.request.samples;
    if (*proof)
        candidate->verdict = CANDIDATE_CHOSEN;
    return true;
}

typedef struct {
    Method *method;
    Program *program;
    SweepRequest request;
    GArray *hard; /* the worst inputs of all tries so far, which every later one meets too */
} Tuner;

static bool usage_at(Tuner *tuner, int nudges, double *usage, GError **error) {
    tuner->method->parameter.value = nudges;
    g_autoptr(SweepRecord) record = program_select(tuner->program, tuner->method, error)
                                        ? sweep_run(tuner->program, &tuner->request, error)
                                        : NULL;
    if (!record)
        return false;
    g_array_append_vals(tuner->hard,
                        (uint64_t[]){record->tally->max_ulp.x, record->tally->max_abs.x}, 2);
    *usage = usage_of(record);
    return true;
}

/* Moves one coefficient at a time, and each neighbouring pair against each other, while that helps.
 * A card scores each try on every input, and the CPU on samples of the far part. */
static bool descend(Tuner *tuner, int count, int *best, double *least, GError **error) {
    enum { ROUNDS = 3 };
    if (!usage_at(tuner, *best, least, error))
        return false;
    for (int round = 0, before = 0; round < ROUNDS && before != *best; round++) {
        before = *best;
        for (int place = 0; place < count; place++) {
            const int alone = 1 << 4 * place;
            const int against_next = place + 1 < count ? alone - 16 * alone : 2 * alone;
            const int moves[] = {-alone, alone, -against_next, against_next};
            for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
                const int tried = *best + moves[i];
                double usage;
                if (!usage_at(tuner, tried, &usage, error))
                    return false;
                *best = usage < *least ? tried : *best;
                *least = fmin(*least, usage);
            }
        }
    }
    return true;
}

bool candidate_tune(Candidate *candidate, const Device *device, const Question *question,
                    GError **error) {
    g_auto(Trial) trial = trial_new(candidate, device, question);
    g_autofree char *code = recipe_tunable_code(candidate->recipe, "tuned");
    g_autoptr(Method) method = composed_method(question, code, "tuned(x, nudges)");
    method->parameter.name = g_strdup("nudges");
    g_autoptr(Program) program = expression_program(device, method, error);
    g_autoptr(GArray) hard = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_val(hard, candidate->broken.failure.x);
    Tuner tuner = {method, program, trial.request, hard};
    tuner.request.inputs = hard;
    tuner.request.progress = NULL;
    if (!device->can_score || tuner.request.samples) {
        tuner.request.range = far_part(method->target, tuner.request.range);
        tuner.request.samples = CLOSER_SAMPLES;
    }
    int best = NO_NUDGES;
    double usage;
    candidate->tuned = true;
    if (!program || !descend(&tuner, recipe_nudge_count(candidate->recipe), &best, &usage, error))
        return false;
    if (usage > 1 || best == NO_NUDGES)
        return true;
    recipe_nudge(candidate->recipe, best);
    candidate_compose(candidate, question);
    candidate->verdict = CANDIDATE_PROMISING;
    candidate->usage = usage;
    return true;
}
