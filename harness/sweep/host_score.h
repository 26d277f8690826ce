/* What Program.score does, for programs without it and for MPFR. */
#pragma once

#include "harness/device/program.h"

typedef struct {
    bool mpfr;         /* score every point by MPFR */
    double negligible; /* as in TileScorer */
    /* Room for a score for each tile. One with asymmetric pairs gets that of its points -x there,
     * so that they need not be evaluated again. Their digest is the tile's mirror_digest. */
    TileScore *negatives;
} HostScoring;

/* Scores the batch on all cores. Of several failures it reports that of the first tile, which is
 * also the last that the program meets. */
bool host_score(Program *program, HostScoring how, Batch *batch, GError **error);
