#include "harness/sweep/split.h"

#include "reference/stretch.h"
#include "reference/tile_inputs.h"
#include "reference/tile_values.h"

enum { LEAST_PART = 4096 };

typedef struct {
    const uint64_t *xs, *angles, *ys;
    size_t count; /* up to STRETCH_POINTS */
} Run;

static void fast_errors(const Reference *exact, const Reference *native, Run run,
                        double errors[CAUSE_COUNT][STRETCH_POINTS]) {
    const Format format = native->scheme.result;
    const VectorLevel level = vector_level();
    Pair at_x[STRETCH_POINTS];
    Pair at_angle[STRETCH_POINTS];
    tile_values(level, exact, run.xs, run.count, at_x);
    tile_values(level, native, run.angles, run.count, at_angle);
    for (size_t i = 0; i < run.count; i++) {
        const Pair f = at_angle[i];
        const double y =
            bits_finite(format, run.ys[i]) ? bits_finite_value(format, run.ys[i]) : INFINITY;
        const bool finite = bits_finite(format, run.angles[i]);
        errors[CAUSE_ANGLE][i] =
            finite ? fabs((f.hi - at_x[i].hi) + (f.lo - at_x[i].lo)) : INFINITY;
        errors[CAUSE_FUNCTION][i] = finite ? fabs((y - f.hi) - f.lo) : 0;
    }
}

static void add_errors(Format format, Share *share, Run run, const double *errors) {
    for (size_t i = 0; i < run.count; i++) {
        double *greatest = &share->binades[binade_of(format, run.xs[i])];
        *greatest = MAX(*greatest, errors[i]);
        const Witness point = {true, run.xs[i], run.ys[i], score_key(errors[i])};
        if (point.key >= share->point.key)
            share_merge(format, share, &(Share){point, .angle = run.angles[i]});
    }
}

bool split_add_points(Program *program, SweepRecord *record, const uint64_t *xs, const uint64_t *ys,
                      size_t count, GError **error) {
    if (!program->angles || count == 0)
        return true;
    g_autofree uint64_t *angles = g_new(uint64_t, count);
    if (!program->angles(program, xs, angles, count, error))
        return false;

    const Method *method = program->method;
    const Format format = method->target.input->format;
    const Reference *native = reference_for(method_native_target(method));
    const int binades = binade_count(format);
    g_autofree double *greatest = g_new0(double, (size_t)CAUSE_COUNT *binades);
    Share own[CAUSE_COUNT] = {{.binades = greatest}, {.binades = greatest + binades}};
    for (size_t start = 0; start < count; start += STRETCH_POINTS) {
        const Run run = {xs + start, angles + start, ys + start,
                         MIN(count - start, STRETCH_POINTS)};
        double errors[CAUSE_COUNT][STRETCH_POINTS];
        fast_errors(program->reference, native, run, errors);
        for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
            for (size_t i = 0; record->mpfr && i < run.count; i++)
                errors[cause][i] = cause_error(method, cause, run.xs[i], run.angles[i], run.ys[i]);
            add_errors(format, &own[cause], run, errors[cause]);
        }
    }
#pragma omp critical(split)
    shares_merge(format, record->shares, own);
    return true;
}

bool split_add_inputs(Program *program, SweepRecord *record, const uint64_t *xs, size_t count,
                      GError **error) {
    if (!program->angles || count == 0)
        return true;
    g_autofree uint64_t *ys = g_new(uint64_t, count);
    return program->evaluate(program, xs, ys, count, error) &&
           split_add_points(program, record, xs, ys, count, error);
}

typedef struct {
    Program *program;
    SweepRecord *record;
    const Tile *tiles;
    uint32_t part_size; /* a tile is cut into parts, so that a few keep all cores busy */
} Parts;

static bool add_part(size_t number, void *data, GError **error) {
    const Parts *parts = data;
    const size_t per_tile = TILE_POINTS / parts->part_size;
    Tile tile = parts->tiles[number / per_tile];
    const uint32_t start = (uint32_t)(number % per_tile) * parts->part_size;
    if (start >= tile.count)
        return true;
    const size_t count = MIN(tile.count - start, parts->part_size);
    g_autofree uint64_t *xs = g_new(uint64_t, 2 * count);
    tile_inputs(vector_level(), &tile, start, count, xs);
    tile.sign = format_sign(parts->program->method->target.input->format);
    if (tile.mirrored)
        tile_inputs(vector_level(), &tile, start, count, xs + count);
    return split_add_inputs(parts->program, parts->record, xs, tile.mirrored ? 2 * count : count,
                            error);
}

bool split_add_tiles(Program *program, SweepRecord *record, const Tile *tiles, size_t count,
                     GError **error) {
    Parts parts = {program, record, tiles, (uint32_t)MAX(program->stride, LEAST_PART)};
    return !program->angles || parallel_for(count * (TILE_POINTS / parts.part_size),
                                            (Loop){add_part, .data = &parts}, error);
}
