#include "harness/jobs/check/assess.h"

#include "harness/sweep/sweep.h"

#include <omp.h>

enum { SAMPLE_ROWS = 4096 };

typedef struct {
    Program program;
    const Dump *dump;
    const Printed *printed;
    ErrorMargin *margins; /* for each thread */
    Program *angles;
} DumpProgram;

/* The sample has one row from each of its equal strata, drawn at random so that no period of the
 * inputs can line up with it. */
static void sample_block(const Dump *dump, uint64_t first, const Rows *block, uint64_t *stratum,
                         GArray *sample) {
    const uint64_t width = (dump->rows + SAMPLE_ROWS - 1) / SAMPLE_ROWS;
    for (;; ++*stratum) {
        const uint64_t row = *stratum * width + random_bits(0, *stratum) % width;
        if (row >= first + block->count)
            return;
        const Row drawn = {block->xs[row - first], block->ys[row - first]};
        if (bits_finite(dump->input->format, drawn.x))
            g_array_append_val(sample, drawn);
    }
}

/* By IEEE 754, a sine that is exactly zero has the sign of x, and such a cosine is +0. A zero that
 * stands for a small number cut short tells nothing. */
static void check_zero(const Dump *dump, Target target, Row row, Assessment *assessment) {
    const Format format = target.input->format;
    const uint64_t right = target_flip(target, row.x);
    if (row.y == right ||
        (bits_magnitude(format, row.x) && margin_at(dump->printed, target, row, 0) > 0) ||
        reference_score_fast(reference_for(target), row.x, row.y).error != 0)
        return;
    assessment->wrong_zeros++;
    witness_merge(format, &assessment->wrong_zero[right != 0], &(Witness){true, row.x, row.y, 0});
}

/* The slack lets a tie go either way. */
static void check_step(const Dump *dump, const Reference *reference, Row row,
                       Assessment *assessment) {
    const double steps = fabs(reference_score(reference, row.x, row.y).error) * dump->scale;
    if (steps <= 0.5 + 0x1p-50 * dump->scale)
        return;
    assessment->wrong_steps++;
    witness_merge(dump->input->format, &assessment->wrong_step,
                  &(Witness){true, row.x, row.y, score_key(steps)});
}

/* A tally must know its range before its first point, so the rows are read once for that. */
static bool scan(const Dump *dump, Target target, Assessment *assessment, Range *range,
                 GError **error) {
    const Format format = dump->input->format;
    const Reference *reference = reference_for(target);
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    uint64_t stratum = 0;
    memcpy(assessment->rounded, dump->rounded, sizeof dump->rounded);
    for (uint64_t index = 0; index < dump_parts(dump); index++) {
        g_autofree Rows *block = dump_read(dump, index, assessment->rounded, error);
        if (!block)
            return false;
        for (size_t i = 0; i < block->count; i++) {
            const uint64_t x = block->xs[i];
            if (!bits_finite(format, x)) {
                assessment->nonfinite_inputs++;
                assessment->nonfinite_inputs_not_nan += !bits_nan(dump->type->format, block->ys[i]);
                continue;
            }
            if (dump->scale)
                check_step(dump, reference, (Row){x, block->ys[i]}, assessment);
            else if (!bits_magnitude(dump->type->format, block->ys[i]))
                check_zero(dump, target, (Row){x, block->ys[i]}, assessment);
            const int64_t at = range_place(format, x);
            range->lo = at < least ? x : range->lo;
            range->hi = at > greatest ? x : range->hi;
            least = MIN(least, at);
            greatest = MAX(greatest, at);
        }
        sample_block(dump, index * PART_ROWS, block, &stratum, assessment->sample);
    }
    return least <= greatest ||
           fail(error, ERROR_INPUT, "%s has no row with a finite input, so nothing can be scored",
                dump->name);
}

static Rows *finite_rows(Program *program, uint64_t part, GError **error) {
    const Dump *dump = ((DumpProgram *)program)->dump;
    Rows *rows = dump_read(dump, part, NULL, error);
    size_t kept = 0;
    for (size_t i = 0; rows && i < rows->count; i++) {
        rows->xs[kept] = rows->xs[i];
        rows->ys[kept] = rows->ys[i];
        kept += bits_finite(dump->input->format, rows->xs[i]);
    }
    if (rows)
        rows->count = kept;
    return rows;
}

static bool excuse_printing(Program *program, uint64_t x, uint64_t y, Score *score) {
    const DumpProgram *self = (DumpProgram *)program;
    return margin_add(&self->margins[omp_get_thread_num()], self->printed, program->method->target,
                      (Row){x, y}, score);
}

static bool borrowed_angles(Program *program, const uint64_t *xs, uint64_t *angles, size_t count,
                            GError **error) {
    Program *lender = ((DumpProgram *)program)->angles;
    return lender->angles(lender, xs, angles, count, error);
}

static bool sweep_dump(const Dump *dump, const Method *meant, Program *angles,
                       const SweepRequest *request, Assessment *assessment, GError **error) {
    g_autofree char *name = g_filename_display_name(dump->name);
    const Method method = {name,
                           "dump",
                           "The outputs of another program.",
                           .target = meant->target,
                           .period = meant->period,
                           .frequency = meant->frequency,
                           .parameter = meant->parameter,
                           .angle = meant->angle,
                           .includes = meant->includes,
                           .native_unit = angles ? meant->native_unit : meant->target.unit,
                           .flags = ""};
    const int threads = omp_get_max_threads();
    g_autofree ErrorMargin *margins = g_new0(ErrorMargin, threads);
    DumpProgram self = {program_base(&method, NULL), dump, assessment->printed, margins, angles};
    self.program.backend = "dump";
    self.program.rows = finite_rows;
    self.program.parts = dump_parts(dump);
    self.program.excuse = excuse_printing;
    if (angles) {
        self.program.angles = borrowed_angles;
        self.program.caveat = angles->caveat;
    }
    assessment->record = sweep_run(&self.program, request, error);
    for (int thread = 0; thread < threads; thread++)
        margin_merge(&assessment->margin, &margins[thread]);
    return assessment->record != NULL;
}

static bool rounded_unasked(const Dump *dump) {
    return dump->rounded[COLUMN_X] && !dump->input_given &&
           !g_str_equal(dump->type_source, "given");
}

/* Why a limit that no row breaks cannot pass, or NULL. Rounding an output moves it by up to half an
 * ULP, which below 2 is at most 2^-precision. */
static const char *why_no_pass(const Dump *dump, const Assessment *assessment, const Limit *limit) {
    const SweepRecord *record = assessment->record;
    const Format format = dump->type->format;
    const double most = limit->kind == LIMIT_ULP ? record->max_ulp + 0.5
                                                 : record->max_abs + ldexp(1, -format.precision);
    if (dump->elided)
        return "'...' stands for values that were not printed; print them all, as .tolist() does, "
               "or use numpy.save";
    if (dump->doubtful)
        return "a line that was skipped may hold an input and its output; write it as the rows "
               "are, or put # before it";
    /* Up to nine digits only name a float32. Rounding a longer input moves f by no more than x. */
    const Range range = record->tally->range;
    const double moved = fmax(bits_spacing(dump->input->format, range.lo),
                              bits_spacing(dump->input->format, range.hi)) /
                         2;
    if (rounded_unasked(dump) &&
        (format_is_wide(format) || dump->printed[COLUMN_X].digits > printed_full_digits(format)) &&
        (limit->kind != LIMIT_ABS ||
         record->max_abs + moved * 2 * G_PI / unit_turn(record->tally->target.unit) > limit->value))
        return "some inputs have more digits than the type holds; give --type to say which type "
               "the program rounds them to";
    if (assessment->rounded[COLUMN_Y] && limit->kind != LIMIT_ULP_DISTANCE &&
        (limit->kind == LIMIT_REL || most > limit->value))
        return "it is so only after rounding the outputs to the type, which may hide half an ULP";
    return NULL;
}

/* Takes from the record each limit that is neither broken for certain nor sure to hold. */
static void part_limits(const Dump *dump, Assessment *assessment) {
    GArray *limits = assessment->record->limits;
    for (guint i = limits->len; i-- > 0;) {
        const Limit *limit = &g_array_index(limits, Limit, i);
        const char *why = limit->excused ? NULL : why_no_pass(dump, assessment, limit);
        if (limit->failure.found || (!limit->excused && !why))
            continue;
        assessment->why_undecided = why;
        g_array_prepend_vals(assessment->undecided, limit, 1);
        g_array_remove_index(limits, i);
    }
}

Assessment *assess(const Dump *dump, const Method *meant, Program *angles, const GArray *limits,
                   bool mpfr, Progress progress, GError **error) {
    const Target target = meant->target;
    g_autoptr(Assessment) assessment = g_new0(Assessment, 1);
    assessment->undecided = g_array_new(FALSE, FALSE, sizeof(Limit));
    assessment->sample = g_array_new(FALSE, FALSE, sizeof(Row));
    SweepRequest request = {.mpfr = mpfr, .limits = limits, .progress = progress};
    if (!scan(dump, target, assessment, &request.range, error))
        return NULL;
    memcpy(assessment->printed, dump->printed, sizeof dump->printed);
    margin_settle_inputs(assessment->printed, rounded_unasked(dump), target, assessment->sample);
    if (!sweep_dump(dump, meant, angles, &request, assessment, error))
        return NULL;
    part_limits(dump, assessment);
    return g_steal_pointer(&assessment);
}

void assessment_free(Assessment *assessment) {
    if (!assessment)
        return;
    sweep_record_free(assessment->record);
    g_array_unref(assessment->undecided);
    g_array_unref(assessment->sample);
    g_free(assessment);
}
