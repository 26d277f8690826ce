/* Scores a tile on the host, as kernels/wrap/score_tiles.cuh does on the card. */
#pragma once

#include "reference/reference.h"
#include "reference/stretch.h"
#include "reference/tile.h"
#include "reference/vectors.h"

/* Adds up the stretches of one tile. Its sums are the same bits at every level. */
typedef struct {
    const Reference *reference;
    VectorLevel level;
    /* For those who want only the greatest absolute error: a stretch whose errors are all under
     * this may count in `points` alone, and no digest is kept. 0 keeps every figure whole. */
    double negligible;
    TileScore score;
    TileScore negative; /* once score.asymmetric is not 0: that of the points -x, but the digest */
} TileScorer;

/* One with no points yet, to which no error is negligible. */
void tile_scorer_init(TileScorer *scorer, const Reference *reference, VectorLevel level);

/* Adds a stretch, each point with the very score that reference_score_fast gives it. Returns how
 * many of its points are open, and puts their positions within the stretch in `open`. */
size_t tile_score_add(TileScorer *scorer, const Stretch *stretch, uint32_t open[STRETCH_POINTS]);

/* The same with MPFR scoring every point, so none is open. */
void tile_score_add_exact(TileScorer *scorer, const Stretch *stretch);
