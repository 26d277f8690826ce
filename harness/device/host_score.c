#include "harness/device/host_score.h"

#include "reference/tile_score.h"

#include <stdatomic.h>

static bool score_tile(Program *program, Batch *batch, uint32_t number, GError **error) {
    const Tile *tile = &batch->tiles[number];
    const uint64_t sign = format_sign(program->method->target.input->format);
    uint64_t xs[STRETCH_POINTS], ys[STRETCH_POINTS];
    uint64_t mirror_xs[STRETCH_POINTS], mirror_ys[STRETCH_POINTS];
    uint32_t open[STRETCH_POINTS];
    TileScore score;
    tile_score_init(&score);
    for (uint32_t start = 0; start < tile->count; start += STRETCH_POINTS) {
        const Stretch stretch = {xs, ys, tile->mirrored ? mirror_ys : NULL,
                                 MIN(tile->count - start, STRETCH_POINTS)};
        tile_inputs(tile, start, stretch.count, xs);
        for (size_t i = 0; tile->mirrored && i < stretch.count; i++)
            mirror_xs[i] = xs[i] | sign;
        if (!program->evaluate(program, xs, ys, stretch.count, error) ||
            (tile->mirrored &&
             !program->evaluate(program, mirror_xs, mirror_ys, stretch.count, error)))
            return false;

        const size_t count = tile_score_add(&score, program->reference, &stretch, open);
        for (size_t i = 0; i < count; i++) {
            const size_t slot = __atomic_fetch_add(&batch->open_count, 1, __ATOMIC_RELAXED);
            if (slot < OPEN_CAPACITY)
                batch->open[slot] = (OpenPoint){number, start + open[i]};
        }
    }
    batch->scores[number] = score;
    return true;
}

bool host_score(Program *program, Batch *batch, GError **error) {
    atomic_size_t first_failed = batch->count;
    GError *failure = NULL;
    batch->open_count = 0;
    batch->device_seconds = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t number = 0; number < batch->count; number++) {
        g_autoptr(GError) own = NULL;
        if (number > first_failed || score_tile(program, batch, (uint32_t)number, &own))
            continue;
#pragma omp critical(host_score)
        if (number < first_failed) {
            first_failed = number;
            g_clear_error(&failure);
            failure = g_steal_pointer(&own);
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return first_failed == batch->count;
}
