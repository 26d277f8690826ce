#include "harness/dumps/assess.h"

#include "harness/sweep/limits.h"
#include "reference/exact.h"

enum { SAMPLE_ROWS = 4096 };

/* What one thread has gathered. */
typedef struct {
    Tally *tally;
    GArray *limits, *as_read; /* the same bounds: broken for certain, and by the values as read */
    const Printed *printed;
    ErrorMargin margin;
    double *own_errors;
    bool mpfr;
} Share;

/* Signed steps from zero, with -0 before +0. */
static int64_t place(Format format, uint64_t bits) {
    return bits_ordinal(format, bits) - bits_negative(format, bits);
}

/* The sample has one row from each of its equal strata, drawn at random so that no period of the
 * inputs can line up with it. */
static void sample_block(const Dump *dump, const Block *block, uint64_t *stratum, GArray *sample) {
    const uint64_t width = (dump->rows + SAMPLE_ROWS - 1) / SAMPLE_ROWS;
    for (;; ++*stratum) {
        const uint64_t row = *stratum * width + random_bits(0, *stratum) % width;
        if (row >= block->first + block->count)
            return;
        const Row drawn = {block->xs[row - block->first], block->ys[row - block->first]};
        if (bits_finite(dump->type->format, drawn.x))
            g_array_append_val(sample, drawn);
    }
}

/* By IEEE 754, a sine that is exactly zero has the sign of x, and such a cosine is +0. A zero that
 * stands for a small number cut short tells nothing. */
static void check_zero(const Dump *dump, Target target, Row row, Assessment *assessment) {
    const Format format = target.type->format;
    const uint64_t right = row.x & target_mirror(target);
    if (row.y == right ||
        (bits_magnitude(format, row.x) && margin_at(dump->printed, target, row, 0) > 0) ||
        reference_score_fast(reference_for(target), row.x, row.y).error != 0)
        return;
    assessment->wrong_zeros++;
    witness_merge(format, &assessment->wrong_zero[right != 0], &(Witness){true, row.x, row.y, 0});
}

/* A tally must know its range before its first point, so the rows are read once for that. */
static bool survey(const Dump *dump, Target target, Assessment *assessment, Range *range,
                   GError **error) {
    const Format format = dump->type->format;
    g_autofree Block *block = g_new(Block, 1);
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    uint64_t stratum = 0;
    memcpy(assessment->rounded, dump->rounded, sizeof dump->rounded);
    for (uint64_t index = 0; index < dump_blocks(dump); index++) {
        if (!dump_read(dump, index, block, error))
            return false;
        for (size_t i = 0; i < block->count; i++) {
            const uint64_t x = block->xs[i];
            if (!bits_finite(format, x)) {
                assessment->nonfinite_inputs++;
                assessment->nonfinite_inputs_not_nan += !bits_nan(format, block->ys[i]);
                continue;
            }
            if (!bits_magnitude(format, block->ys[i]))
                check_zero(dump, target, (Row){x, block->ys[i]}, assessment);
            const int64_t at = place(format, x);
            range->lo = at < least ? x : range->lo;
            range->hi = at > greatest ? x : range->hi;
            least = MIN(least, at);
            greatest = MAX(greatest, at);
        }
        for (int side = 0; side < COLUMN_COUNT; side++)
            assessment->rounded[side] += block->rounded[side];
        sample_block(dump, block, &stratum, assessment->sample);
    }
    return least <= greatest ||
           fail(error, ERROR_INPUT, "%s has no row with a finite input, so nothing can be scored",
                dump->name);
}

/* `own` is the part of the score that printing cannot explain. */
static void add_to_limits(Share *share, const Reference *reference, Row row, Score score,
                          Score own) {
    limits_add_point(share->as_read, reference, row.x, row.y, score);
    for (guint i = 0; i < share->limits->len; i++) {
        Limit *limit = &g_array_index(share->limits, Limit, i);
        if (limit_measure(limit->kind, own) > limit->value)
            witness_merge(reference->target.type->format, &limit->failure,
                          &(Witness){true, row.x, row.y, 0});
    }
}

static void score_block(const Block *block, Share *share) {
    const Target target = share->tally->target;
    const Format format = target.type->format;
    const Reference *reference = reference_for(target);
    for (size_t i = 0; i < block->count; i++) {
        const Row row = {block->xs[i], block->ys[i]};
        if (!bits_finite(format, row.x))
            continue;
        Score score = share->mpfr ? exact_score(target, row.x, row.y)
                                  : reference_score(reference, row.x, row.y);
        score.open = false;
        tally_add_point(share->tally, row.x, row.y, score, 1);
        Score own = score;
        const bool blurred = margin_add(&share->margin, share->printed, target, row, &own);
        double *largest = &share->own_errors[binade_of(format, row.x)];
        if (bits_finite(format, row.y))
            *largest = MAX(*largest, fabs(own.error));
        if (blurred)
            add_to_limits(share, reference, row, score, own);
        else
            limits_add_point(share->limits, reference, row.x, row.y, score);
    }
}

static GArray *copy_limits(const GArray *limits) {
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Limit)), limits->data, limits->len);
}

static void merge_share(Assessment *assessment, const Share *share) {
    const Format format = share->tally->target.type->format;
    tally_merge(assessment->record->tally, share->tally);
    limits_merge(format, assessment->record->limits, share->limits);
    limits_merge(format, assessment->undecided, share->as_read);
    margin_merge(&assessment->margin, &share->margin);
    for (int binade = 0; binade < binade_count(format); binade++)
        assessment->own_errors[binade] =
            fmax(assessment->own_errors[binade], share->own_errors[binade]);
}

static bool score_rows(const Dump *dump, const GArray *limits, Progress progress,
                       Assessment *assessment, GError **error) {
    const Tally *whole = assessment->record->tally;
    const uint64_t blocks = dump_blocks(dump);
    uint64_t done = 0;
    GError *failure = NULL;
#pragma omp parallel if (blocks > 1)
    {
        g_autofree Block *block = g_new(Block, 1);
        g_autoptr(Tally) tally = tally_new(whole->target, whole->range);
        g_autoptr(GArray) certain = copy_limits(limits);
        g_autoptr(GArray) as_read = copy_limits(limits);
        g_autofree double *own_errors = g_new0(double, binade_count(dump->type->format));
        Share share = {tally,
                       certain,
                       as_read,
                       assessment->printed,
                       {0},
                       own_errors,
                       assessment->record->mpfr};
        GError *own_failure = NULL;
#pragma omp for schedule(dynamic)
        for (uint64_t index = 0; index < blocks; index++) {
            if (!own_failure && dump_read(dump, index, block, &own_failure))
                score_block(block, &share);
#pragma omp critical(assess)
            if (progress)
                progress("scoring", (double)++done / (double)blocks);
        }
#pragma omp critical(assess)
        {
            merge_share(assessment, &share);
            if (own_failure)
                g_propagate_error(failure ? NULL : &failure, own_failure);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

/* Why a limit that no row breaks cannot pass, or NULL. Rounding an output moves it by up to half an
 * ULP, which below 2 is at most 2^-precision. */
static const char *why_no_pass(const Dump *dump, const Assessment *assessment, const Limit *limit) {
    const SweepRecord *record = assessment->record;
    const double most = limit->kind == LIMIT_ULP
                            ? record->max_ulp + 0.5
                            : record->max_abs + ldexp(1, -dump->type->format.precision);
    if (dump->elided)
        return "'...' stands for values that were not printed; print them all, as .tolist() does, "
               "or use numpy.save";
    if (assessment->rounded[COLUMN_X] && !g_str_equal(dump->type_source, "given"))
        return "some inputs have more digits than binary64 holds; give --type f64 if the program "
               "rounds them";
    if (assessment->rounded[COLUMN_Y] && limit->kind != LIMIT_ULP_DISTANCE && most > limit->value)
        return "it is so only after rounding the outputs to the type, which may hide half an ULP";
    return NULL;
}

/* Leaves each limit in just one of the two arrays. */
static void part_limits(const Dump *dump, Assessment *assessment) {
    GArray *decided = assessment->record->limits;
    for (guint i = decided->len; i-- > 0;) {
        const Limit *limit = &g_array_index(decided, Limit, i);
        const bool broken_as_read = g_array_index(assessment->undecided, Limit, i).failure.found;
        const char *why = broken_as_read ? NULL : why_no_pass(dump, assessment, limit);
        const bool undecided = !limit->failure.found && (broken_as_read || why);
        assessment->why_undecided = undecided ? why : assessment->why_undecided;
        g_array_remove_index(undecided ? decided : assessment->undecided, i);
    }
}

static SweepRecord *dump_record(const Dump *dump, Target target, Range range) {
    g_autoptr(Method) method = g_new0(Method, 1);
    method->name = g_filename_display_name(dump->name);
    method->family = g_strdup("dump");
    method->summary = g_strdup("The outputs of another program.");
    method->flags = g_strdup("");
    method->target = target;
    method->native_unit = target.unit;
    SweepRecord *record = sweep_record_new(method, range, "dump");
    g_free(record->scope);
    record->scope = g_strdup("dump");
    return record;
}

Assessment *assess(const Dump *dump, Target target, const GArray *limits, bool mpfr,
                   Progress progress, GError **error) {
    const gint64 start = g_get_monotonic_time();
    g_autoptr(Assessment) assessment = g_new0(Assessment, 1);
    assessment->undecided = copy_limits(limits);
    assessment->own_errors = g_new0(double, binade_count(target.type->format));
    assessment->sample = g_array_new(FALSE, FALSE, sizeof(Row));
    Range range = {0};
    if (!survey(dump, target, assessment, &range, error))
        return NULL;
    memcpy(assessment->printed, dump->printed, sizeof dump->printed);
    margin_settle_inputs(assessment->printed, target, assessment->sample);
    SweepRecord *record = assessment->record = dump_record(dump, target, range);
    record->mpfr = mpfr;
    g_array_append_vals(record->limits, limits->data, limits->len);
    if (!score_rows(dump, limits, progress, assessment, error))
        return NULL;
    sweep_record_certify(record);
    part_limits(dump, assessment);
    record->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return g_steal_pointer(&assessment);
}

void assessment_free(Assessment *assessment) {
    if (!assessment)
        return;
    sweep_record_free(assessment->record);
    g_array_unref(assessment->undecided);
    g_array_unref(assessment->sample);
    g_free(assessment->own_errors);
    g_free(assessment);
}
