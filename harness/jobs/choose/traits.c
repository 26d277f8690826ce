#include "harness/jobs/choose/traits.h"

#include "harness/compile/native.h"
#include "harness/support/numbers.h"

enum { TRAIT_SAMPLES = 1 << 22, DIGEST_PART = 1 << 14 };

/* One build fuses all that it can, and the other nothing. */
static const char *const HOST_BUILDS[] = {
    "-std=c99 -O3 -march=native -ffp-contract=fast " UNCHECKED_FLAG,
    HOST_FLAGS " -ffp-contract=off " UNCHECKED_FLAG,
};

Outputs outputs_under_fast_math(const Outputs *outputs) {
    if (text_matches(outputs->methods[0]->flags, "use_fast_math"))
        return (Outputs){0};
    Outputs fast = outputs_copy(outputs);
    for (int i = 0; i < fast.count; i++)
        method_add_flags(fast.methods[i], FAST_MATH_FLAG);
    return fast;
}

/* Sweeps `other` on samples, or if `whole` on every input as the record did. *same is whether it
 * gives the bits of `program`, whose record that is. */
static SweepRecord *compare(Program *program, const SweepRecord *record, Program *other, bool whole,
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
            compare(outputs->programs[i], record, fast->programs[i],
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
            *found = (FastMath){FAST_MATH_UNTRIED};
    return true;
}

typedef struct {
    Program *program;
    Span side;
    uint64_t sign, digest;
} Digesting;

static bool digest_part(size_t part, void *data, GError **error) {
    Digesting *all = data;
    const uint64_t start = part * DIGEST_PART;
    const size_t count = MIN(all->side.count - start, DIGEST_PART);
    uint64_t xs[DIGEST_PART], ys[DIGEST_PART];
    for (size_t i = 0; i < DIGEST_PART; i++)
        xs[i] = all->sign | (all->side.first + start + i);
    if (!all->program->evaluate(all->program, xs, ys, count, error))
        return false;
    const Format format = all->program->method->target.type->format;
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest += digest_term(format, xs[i], ys[i]);
#pragma omp atomic
    all->digest += digest;
    return true;
}

/* A sweep would take as long again, to score results that are scored already. */
static bool same_at_every_input(Program *host, const SweepRecord *record, Progress progress,
                                bool *same, GError **error) {
    const Format format = host->method->target.input->format;
    Digesting all = {.program = host};
    for (int negative = 0; negative < 2; negative++) {
        all.side = range_side(format, record->tally->range, negative);
        all.sign = negative ? format_sign(format) : 0;
        if (!parallel_for((all.side.count + DIGEST_PART - 1) / DIGEST_PART,
                          (Loop){digest_part, &all, progress, "on the host"}, error))
            return false;
    }
    *same = all.digest == record->tally->total.digest;
    return true;
}

/* Each output, by each of HOST_BUILDS. */
typedef struct {
    int count;
    Method *methods[2 * MOST_OUTPUTS];
    Program *programs[2 * MOST_OUTPUTS];
} Hosts;

static void hosts_clear(Hosts *hosts) {
    for (int i = 0; i < hosts->count; i++) {
        program_free(hosts->programs[i]);
        method_free(hosts->methods[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hosts, hosts_clear)

static bool open_host(size_t index, void *data, GError **error) {
    Hosts *hosts = data;
    return (hosts->programs[index] = program_open(NULL, hosts->methods[index], error)) != NULL;
}

bool measure_host(Evidence *evidence, const Outputs *outputs, const Question *question,
                  const char **differs, GError **error) {
    g_auto(Hosts) hosts = {.count = 2 * outputs->count};
    for (int i = 0; i < hosts.count; i++) {
        Method *method = hosts.methods[i] = method_copy(outputs->methods[i / 2]);
        method->kind = KIND_HOST;
        method->timeout = DEFAULT_TIMEOUT;
        *method->flags = '\0';
        method_add_flags(method, HOST_BUILDS[i % 2]);
    }
    g_autoptr(GError) cause = NULL;
    if (!parallel_for((size_t)hosts.count, (Loop){open_host, .data = &hosts}, &cause)) {
        *differs = g_intern_static_string("it does not compile as both C99 and C++");
        return (!hosts.methods[0]->source && cause->code == ERROR_INPUT) ||
               fail(error, cause->code, "%s", cause->message);
    }
    for (int i = hosts.count - 1; i >= 0 && !*differs; i--) {
        const SweepRecord *record = evidence->records[i / 2];
        const bool whole = i % 2 == 0 && record->exhaustive;
        bool same;
        g_autoptr(SweepRecord) sampled =
            whole ? NULL
                  : compare(outputs->programs[i / 2], record, hosts.programs[i], false, question,
                            &same, error);
        if (whole ? !same_at_every_input(hosts.programs[i], record, question->sweep.progress, &same,
                                         error)
                  : !sampled)
            return false;
        evidence->host.compilers[i % 2] = g_intern_string(hosts.programs[i]->compiler);
        evidence->host.points[i % 2] = (whole ? record : sampled)->tally->total.points;
        evidence->host.all[i % 2] = whole || sampled->exhaustive;
        *differs = same ? NULL : g_intern_static_string("the host's compiler gives other bits");
    }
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
    g_autofree uint64_t *ys = g_new(uint64_t, 2 * (size_t)inputs->len);
    for (int i = 0; i < outputs->count; i++)
        if (!outputs->programs[i]->evaluate(outputs->programs[i], (const uint64_t *)inputs->data,
                                            ys + (size_t)i * inputs->len, inputs->len, error))
            return false;
    const Format format = tally->target.type->format;
    for (guint i = 0; i < inputs->len; i++)
        evidence->circle =
            fmax(evidence->circle,
                 off_circle(bits_value(format, ys[i]), bits_value(format, ys[inputs->len + i])));
    evidence->circle_points = inputs->len;
    return true;
}
