/* Compiling a method takes a second, so the recorded run first rules out what it can. The rest are
 * tried on the sample, and those that agree there on every row. */
#include "harness/dumps/match.h"

#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/results/recorded.h"
#include "harness/support/order.h"

enum { FEWEST_ORDINARY = 32, COARSER_FACTOR = 100, DRIFT_FACTOR = 25 };

typedef enum { UNKNOWN, DIFFERS, AGREES, CANNOT_RUN } Verdict;

typedef struct Candidate {
    const Method *entry;
    Method *method;               /* the entry, for the dump's target */
    const SweepRecord *whole;     /* its recorded sweep; may be NULL */
    const struct Candidate *twin; /* an earlier one with the same recorded digest, or NULL */
    Verdict verdict;
} Candidate;

static const SweepRecord *recorded_sweep(const Results *recorded, const Method *entry,
                                         Scope scope) {
    for (guint i = 0; i < recorded->sweeps->len; i++) {
        const SweepRecord *record = recorded->sweeps->pdata[i];
        if (g_str_equal(record->method->name, entry->name) && record->scope == scope)
            return record;
    }
    return NULL;
}

/* Whether the dump errs, in some binade, by more than the method does at any input there. */
static bool errs_more(const Tally *dump, const SweepRecord *whole) {
    if (!whole || !whole->exhaustive || !target_equal(whole->tally->target, dump->target))
        return false;
    const Format format = dump->target.type->format;
    for (int first = 0, end; first < binade_count(format); first = end) {
        const Figures *known = &whole->tally->binades[first];
        end = tally_fold_end(format, whole->detail, first);
        for (int binade = first; binade < end && known->points; binade++)
            if (dump->binades[binade].max_ulps > known->max_ulps * (1 + 0x1p-16) + 0x1p-16)
                return true;
    }
    return false;
}

/* Ordinary rows are those where a coarse method cannot hide: the angle uses its low bits and lies
 * between the nodes of a table, and f is neither flat nor straight. */
typedef struct {
    double error;    /* the largest; infinite if too few different angles are ordinary */
    uint64_t middle; /* the median magnitude, of one row for each degree */
} Ordinary;

static Ordinary ordinary_rows(const Assessment *assessment) {
    const Target target = assessment->record->tally->target;
    const Format format = target.type->format;
    const Reference *reference = reference_for(target);
    uint64_t magnitudes[360] = {0};
    double largest = 0;
    int seen = 0;
    for (guint i = 0; i < assessment->sample->len; i++) {
        const Row row = g_array_index(assessment->sample, Row, i);
        const double degrees = fabs(bits_value(format, row.x)) * (360 / unit_turn(target.unit));
        const double size = fabs(bits_value(format, row.y));
        if (degrees > 0x1p30 || fabs(degrees - round(degrees)) < 0.1 || (row.x & 0xff) == 0 ||
            !(size > 0.2 && size < 0.98))
            continue;
        largest = fmax(largest, fabs(reference_score_fast(reference, row.x, row.y).error));
        seen += magnitudes[(int)degrees % 360] == 0;
        magnitudes[(int)degrees % 360] = bits_magnitude(format, row.x);
    }
    qsort(magnitudes, 360, sizeof *magnitudes, order_bits);
    return (Ordinary){seen >= FEWEST_ORDINARY ? largest : INFINITY, magnitudes[359 - seen / 2]};
}

/* About how far the method errs at the magnitude of x: as recorded, or by rounding its conversion
 * of the unit, which is exact only between turns and half turns. */
static double drift(const Candidate *candidate, uint64_t x) {
    const Target target = candidate->method->target;
    const Format format = target.type->format;
    const Unit *native = candidate->entry->target.unit;
    if (native == target.unit)
        return candidate->whole
                   ? figures_max_abs(&candidate->whole->tally->binades[binade_of(format, x)])
                   : 0;
    if (native->period * target.unit->period == 2)
        return 0;
    return ldexp(bits_value(format, x) * 2 * G_PI / unit_turn(target.unit), -format.precision);
}

static void candidate_free(void *candidate) {
    method_free(((Candidate *)candidate)->method);
    g_free(candidate);
}

static const Candidate *find_twin(const GPtrArray *earlier, const SweepRecord *whole) {
    for (guint i = 0; whole && i < earlier->len; i++) {
        const Candidate *other = earlier->pdata[i];
        if (other->whole && target_equal(other->whole->tally->target, whole->tally->target) &&
            other->whole->tally->total.digest == whole->tally->total.digest)
            return other;
    }
    return NULL;
}

static GPtrArray *list_candidates(const Assessment *assessment, const Results *recorded) {
    const Tally *tally = assessment->record->tally;
    const Ordinary ordinary = ordinary_rows(assessment);
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    for (guint i = 0; i < catalogue()->len; i++) {
        const Method *entry = catalogue()->pdata[i];
        if (entry->target.type != tally->target.type ||
            (entry->target.fn != tally->target.fn && !entry->table))
            continue;
        Candidate *candidate = g_new0(Candidate, 1);
        candidate->entry = entry;
        candidate->method = method_copy(entry);
        candidate->method->target = tally->target;
        candidate->whole = recorded_sweep(recorded, entry, SCOPE_WHOLE);
        candidate->twin = find_twin(candidates, candidate->whole);
        const SweepRecord *period = recorded_sweep(recorded, entry, SCOPE_PERIOD);
        if (errs_more(tally, candidate->whole) ||
            (period && period->max_abs > COARSER_FACTOR * ordinary.error) ||
            fmin(drift(candidate, ordinary.middle), 1) > DRIFT_FACTOR * ordinary.error)
            candidate->verdict = DIFFERS;
        g_ptr_array_add(candidates, candidate);
    }
    return candidates;
}

/* Sets *same to whether the program gives the block's outputs. */
static bool compare(Program *program, const Block *block, bool *same, GError **error) {
    const Format format = program->method->target.type->format;
    g_autofree uint64_t *ys = g_new(uint64_t, block->count);
    if (!program->evaluate(program, block->xs, ys, block->count, error))
        return false;
    for (size_t i = 0; i < block->count && *same; i++)
        *same =
            ys[i] == block->ys[i] || (bits_nan(format, ys[i]) && bits_nan(format, block->ys[i]));
    return true;
}

static bool try_candidate(const Dump *dump, const Assessment *assessment, const Device *device,
                          Candidate *candidate, GError **error) {
    g_autoptr(Program) program = expression_program(device, candidate->method, NULL);
    candidate->verdict = CANNOT_RUN;
    if (!program)
        return true;
    g_autofree Block *block = g_new(Block, 1);
    const Witness *worst = &assessment->record->tally->max_ulp;
    block->xs[0] = worst->x;
    block->ys[0] = worst->y;
    block->count = 1;
    for (guint i = 0; i < assessment->sample->len; i++, block->count++) {
        block->xs[block->count] = g_array_index(assessment->sample, Row, i).x;
        block->ys[block->count] = g_array_index(assessment->sample, Row, i).y;
    }
    bool same = true;
    if (!compare(program, block, &same, error))
        return false;
    for (uint64_t index = 0; same && index < dump_blocks(dump); index++)
        if (!dump_read(dump, index, block, error) || !compare(program, block, &same, error))
            return false;
    candidate->verdict = same ? AGREES : DIFFERS;
    return true;
}

/* Equal digests prove two methods equal only if they are of every finite input. A conversion of
 * the unit is not in them, and flags may change it. */
static Verdict inherited(const Candidate *candidate, const Assessment *assessment) {
    const Candidate *twin = candidate->twin;
    if (twin->verdict != AGREES)
        return twin->verdict == DIFFERS ? DIFFERS : UNKNOWN;
    const bool alike = target_equal(candidate->entry->target, candidate->method->target) ||
                       g_str_equal(candidate->entry->flags, twin->entry->flags);
    return alike && candidate->whole->exhaustive && !assessment->nonfinite_inputs ? AGREES
                                                                                  : UNKNOWN;
}

Matches *matches_find(const Dump *dump, const Assessment *assessment, const Device *device,
                      Progress progress, GError **error) {
    g_autoptr(Results) recorded = recorded_results(error);
    if (!recorded)
        return NULL;
    g_autoptr(GPtrArray) candidates = list_candidates(assessment, recorded);
    g_autoptr(Matches) matches = g_new(Matches, 1);
    *matches = (Matches){g_ptr_array_new(), g_ptr_array_new(), candidates->len, 0};

    for (int twins = 0; twins <= 1; twins++) {
        g_autoptr(GPtrArray) round = g_ptr_array_new();
        g_autoptr(GPtrArray) methods = g_ptr_array_new();
        for (guint i = 0; i < candidates->len; i++) {
            Candidate *candidate = candidates->pdata[i];
            if (twins && candidate->twin && candidate->verdict == UNKNOWN)
                candidate->verdict = inherited(candidate, assessment);
            if (candidate->verdict != UNKNOWN || (candidate->twin && !twins))
                continue;
            g_ptr_array_add(round, candidate);
            g_ptr_array_add(methods, candidate->method);
        }
        expression_build_all(device, methods, NULL, progress);
        for (guint i = 0; i < round->len; i++)
            if (!try_candidate(dump, assessment, device, round->pdata[i], error))
                return NULL;
        matches->compiled += round->len;
    }
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        if (candidate->verdict != DIFFERS)
            g_ptr_array_add(candidate->verdict == AGREES ? matches->methods : matches->untried,
                            (void *)candidate->entry);
    }
    return g_steal_pointer(&matches);
}

void matches_free(Matches *matches) {
    if (!matches)
        return;
    g_ptr_array_unref(matches->methods);
    g_ptr_array_unref(matches->untried);
    g_free(matches);
}
