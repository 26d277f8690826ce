#include "harness/sweep/revisit.h"

#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"
#include "reference/tile_score.h"

/* A tile's inputs and results; for a mirrored tile, those of -x follow. */
typedef struct {
    uint64_t xs[2 * TILE_POINTS], ys[2 * TILE_POINTS];
} Points;

static Points *evaluate_tile(Program *program, const Tile *tile, GError **error) {
    g_autofree Points *points = g_new(Points, 1);
    tile_inputs(tile, 0, tile->count, points->xs);
    for (uint32_t i = 0; tile->mirrored && i < tile->count; i++)
        points->xs[tile->count + i] =
            points->xs[i] | format_sign(program->method->target.input->format);
    if (!program->evaluate(program, points->xs, points->ys, (size_t)tile->count << tile->mirrored,
                           error))
        return NULL;
    return g_steal_pointer(&points);
}

static Stretch stretch_at(const Points *points, const Tile *tile, uint32_t start) {
    return (Stretch){points->xs + start, points->ys + start,
                     tile->mirrored ? points->ys + tile->count + start : NULL,
                     MIN(tile->count - start, STRETCH_POINTS)};
}

/* The figures of a stretch by the fast reference, which rule most of a tile out cheaply. */
static Figures stretch_figures(const Reference *reference, const Stretch *stretch) {
    TileScore score;
    uint32_t open[STRETCH_POINTS];
    tile_score_init(&score);
    tile_score_add(&score, reference, stretch, open);
    return score.figures;
}

bool revisit_worst(Program *program, const Tile *tile, bool mpfr, bool in_ulps, double key,
                   Witness *witness, GError **error) {
    g_autofree Points *points = evaluate_tile(program, tile, error);
    if (!points)
        return false;
    const Target target = program->method->target;
    for (uint32_t start = 0; start < tile->count; start += STRETCH_POINTS) {
        const Stretch stretch = stretch_at(points, tile, start);
        const Figures figures = stretch_figures(program->reference, &stretch);
        if (!mpfr && score_key(in_ulps ? figures.max_ulps : figures_max_abs(&figures)) != key)
            continue;
        for (size_t i = 0; i < stretch.count; i++) {
            const uint64_t x = stretch.xs[i];
            const uint64_t y = stretch.ys[i];
            const Score score =
                mpfr ? exact_score(target, x, y) : reference_score_fast(program->reference, x, y);
            if (!score.open && score_key(in_ulps ? score.ulps : score.error) == key) {
                *witness = (Witness){true, x, y, key};
                return true;
            }
        }
    }
    return fail(error, ERROR_FAULT,
                "the code gave other results when it was run again near x = %s; its result must "
                "depend on x alone",
                number_hex(target.input->format, points->xs[0]).text);
}

bool revisit_limit(Program *program, const Tile *tile, Limit *limit, GError **error) {
    g_autofree Points *points = evaluate_tile(program, tile, error);
    if (!points)
        return false;
    const Reference *reference = program->reference;
    for (uint32_t start = 0; start < tile->count; start += STRETCH_POINTS) {
        const Stretch stretch = stretch_at(points, tile, start);
        const Figures figures = stretch_figures(reference, &stretch);
        const size_t count =
            limit_at_risk(limit, reference, tile->first, &figures) ? stretch.count : 0;
        for (size_t i = 0; i < count; i++) {
            const Witness point = {true, stretch.xs[i], stretch.ys[i], 0};
            if (limit_broken(limit, reference, point.x, point.y,
                             reference_score(reference, point.x, point.y))) {
                witness_merge(reference->target.input->format, &limit->failure, &point);
                return true;
            }
        }
    }
    return true;
}

bool revisit_with_mpfr(Program *program, Batch *batch, GError **error) {
    g_autoptr(GPtrArray) evaluated = g_ptr_array_new_with_free_func(g_free);
    for (size_t t = 0; t < batch->count; t++) {
        Points *points = evaluate_tile(program, &batch->tiles[t], error);
        if (!points)
            return false;
        g_ptr_array_add(evaluated, points);
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t t = 0; t < batch->count; t++) {
        tile_score_init(&batch->scores[t]);
        for (uint32_t start = 0; start < batch->tiles[t].count; start += STRETCH_POINTS) {
            const Stretch stretch = stretch_at(evaluated->pdata[t], &batch->tiles[t], start);
            tile_score_add_exact(&batch->scores[t], program->method->target, &stretch);
        }
    }
    batch->open_count = 0;
    batch->device_seconds = 0;
    return true;
}
