#include "harness/jobs/prove/prove.h"

#include "harness/jobs/prove/evaluate.h"
#include "harness/jobs/prove/explain.h"
#include "harness/jobs/prove/lemma.h"
#include "harness/sweep/limits.h"

#include <omp.h>

/* Bounds are rounded up to so many digits. */
enum { BOUND_DIGITS = 7, BINADE_DIGITS = 4 };

const char *why_unprovable(const Method *method) {
    const Format input = method->target.input->format;
    if (method->kind != KIND_EXPRESSION)
        return "the prover reads only a CUDA expression in x: call the code from --expr";
    if (format_is_integer(input) || input.width < 32 || method->target.type->format.width < 32)
        return "the prover takes only float32 and float64, and a sweep tries every input of up to "
               "32 bits";
    return NULL;
}

/* Why the code is not analysed at all; or NULL. */
static char *why_refused(const Program *program, const Program *cpu) {
    if (why_unprovable(program->method))
        return g_strdup(why_unprovable(program->method));
    if (!cpu)
        return g_strdup(program->why_unchecked);
    if (cpu->caveat)
        return g_strconcat("the code's bits on a GPU are in doubt. ", cpu->caveat, NULL);
    return NULL;
}

/* The double nearest a decimal that is not under the figure is not under it either. A subnormal is
 * too coarse to print as that decimal again, and so goes one step further. */
static double round_up(double figure, int digits) {
    if (fpclassify(figure) == FP_SUBNORMAL)
        figure = nextafter(figure, INFINITY);
    return isinf(figure) ? figure : number_round(figure, digits, MPFR_RNDU);
}

/* The part of the range under the reach. False if there is none. */
static bool range_reached(Format format, uint64_t reach, Range *range) {
    uint64_t *ends[] = {&range->lo, &range->hi};
    const bool has_zero = bits_negative(format, range->lo) != bits_negative(format, range->hi);
    const uint64_t least =
        has_zero ? 0 : MIN(bits_magnitude(format, range->lo), bits_magnitude(format, range->hi));
    for (int i = 0; i < 2; i++)
        if (bits_magnitude(format, *ends[i]) >= reach)
            *ends[i] = (*ends[i] & format_sign(format)) | (reach - 1);
    return least < reach;
}

static void add_leaf(Bound *bound, Format format, const Leaf *leaf) {
    const Run x = leaf->box.sides[AXIS_X];
    for (Measure measure = 0; measure < MEASURE_REL; measure++) {
        double *binades = bound->binades[measure];
        for (int binade = binade_of(format, x.lo), last = binade_of(format, x.hi); binade <= last;
             binade++)
            binades[binade] = MAX(binades[binade], leaf->found.errors[measure]);
    }
}

static double greatest(const Proof *proof, int kind) {
    const Leaf *peak = proof_peak(proof, kind);
    return peak ? peak->found.errors[kind] : 0;
}

static Bound *bound_of(const Proof *proof, const Device *device, Range whole, Range range) {
    const Format format = proof->domain.target.input->format;
    Bound *bound = bound_new(format, range);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        bound->maxima[measure] = round_up(greatest(proof, measure), BOUND_DIGITS);
    bound->max_distance = greatest(proof, ERROR_DISTANCE);
    bound->stopped_early = proof->cut_short;
    bool used_lemma = false;
    for (GSequenceIter *at = g_sequence_get_begin_iter(proof->leaves); !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        const Leaf *leaf = g_sequence_get(at);
        if ((uint64_t)leaf->box.sides[AXIS_X].lo >= proof->reach)
            continue;
        add_leaf(bound, format, leaf);
        used_lemma |= leaf->found.used_lemma;
    }
    for (int binade = 0; binade < binade_count(format); binade++) {
        const bool open =
            !range_equal(range, whole) && binade_start(format, binade + 1) > proof->reach;
        for (Measure measure = 0; measure < MEASURE_REL; measure++) {
            double *figure = &bound->binades[measure][binade];
            *figure =
                open ? INFINITY : fmin(round_up(*figure, BINADE_DIGITS), bound->maxima[measure]);
        }
    }
    bound->assumes = g_new0(char *, 3);
    bound->assumes[0] = g_strdup_printf("A GPU runs the PTX of nvcc %s for sm_%d as the CPU "
                                        "backend does, with the products fused that ptxas fuses.",
                                        device->nvcc->version, device->arch);
    bound->assumes[1] = used_lemma ? g_strdup(LEMMA_SENTENCE) : NULL;
    return bound;
}

static void add_findings(SweepRecord *record, const Proof *proof, const Program *program,
                         const MethodSteps *steps) {
    g_auto(Wording) wording;
    wording_start(&wording, program, steps);
    const Range whole = record->tally->range;
    Range range = whole;
    if (range_reached(program->method->target.input->format, proof->reach, &range)) {
        record->bound = bound_of(proof, program->device, whole, range);
        explain_peak(proof, &wording, record->bound);
    }
    if (!record->bound || !range_equal(range, whole))
        record->unproved = explain_reach(proof, &wording);
}

/* The sweep is an independent check, and on a card it checks the model too. A binade's figure is
 * from the fast reference, which is good to 2^-25 ULP. */
bool prove_check(const SweepRecord *record, GError **error) {
    if (!record->bound)
        return true;
    const Tally *tally = record->tally;
    const Bound *bound = record->bound;
    const Format format = tally->target.input->format;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const Witness *worst = &tally->worst[measure];
        if (worst->found && range_contains(format, bound->range, worst->x) &&
            record->maxima[measure] * (1 - 0x1p-50) > bound->maxima[measure])
            return fail(error, ERROR_INPUT, CONTRADICTION,
                        text_printf("at x = %s", number_hex(format, worst->x).text).text);
    }
    for (int binade = 0; binade < binade_count(format); binade++)
        if (tally->binades[binade].max_ulps * (1 - 0x1p-40) - 0x1p-24 >
            bound->binades[MEASURE_ULP][binade])
            return fail(error, ERROR_INPUT, CONTRADICTION,
                        text_printf("in the binade of 2^%d", format_etiny(format) + binade).text);
    return (double)tally->total.max_distance <= bound_distance_over(bound, tally) ||
           fail(error, ERROR_INPUT, CONTRADICTION, "with the greatest ULP distance");
}

static void settle_limits(SweepRecord *record) {
    FOR_EACH_VALUE(Limit, limit, record->limits)
        if (limit->role == LIMIT_CHECK && !limit->failure.found && !limit_proved(limit, record))
            limit->dissent = DISSENT_UNTESTED;
}

/* On a card, the catalogue's code has no checker. */
static Program *cpu_program(Program *program, Program **opened, GError **error) {
    if (program->steps || program->method->kind != KIND_EXPRESSION)
        return program;
    if (program->checker || program->why_unchecked)
        return program->checker;
    return *opened = program_open(program->device->checker, program->method, error);
}

SweepRecord *prove_run(Program *program, const SweepRequest *request, double seconds,
                       GError **error) {
    g_autoptr(Program) opened = NULL;
    Program *cpu = cpu_program(program, &opened, error);
    if (!cpu && !program->why_unchecked)
        return NULL;
    const double start = omp_get_wtime();
    g_autofree char *refusal = why_refused(program, cpu);
    g_autoptr(Proof) proof = refusal ? NULL : proof_search(cpu, request, seconds, error);
    if (!refusal && !proof)
        return NULL;
    const double spent = omp_get_wtime() - start;

    g_autoptr(GArray) inputs = request->inputs ? g_array_copy((GArray *)request->inputs)
                                               : g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (int kind = 0; proof && kind < ERROR_KINDS; kind++)
        witness_append(inputs, &proof->worst[kind]);
    SweepRequest sweep = *request;
    sweep.inputs = inputs;
    g_autoptr(SweepRecord) record = sweep_run(program, &sweep, error);
    if (!record)
        return NULL;
    record->seconds += spent;
    record->unproved = g_steal_pointer(&refusal);
    if (proof)
        add_findings(record, proof, program, cpu->steps);
    settle_limits(record);
    return prove_check(record, error) ? g_steal_pointer(&record) : NULL;
}
