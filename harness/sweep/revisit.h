/* A tile's score says how bad its worst point is, but not which one that is: keeping track would
 * slow every point down. The few tiles that matter are evaluated again here and searched. */
#pragma once

#include "harness/device/device.h"
#include "harness/results/sweep_record.h"

/* The first point of the tile whose ULP or absolute error has the given key. Fails if there is
 * none, which means that the method does not always give the same result. */
bool revisit_worst(Program *program, const Tile *tile, bool mpfr, bool in_ulps, double key,
                   Witness *witness, GError **error);

/* Looks for an earlier failure of the limit in the tile. */
bool revisit_limit(Program *program, const Tile *tile, Limit *limit, GError **error);

/* Does what Program.score does, with MPFR scoring every point on all cores. */
bool revisit_with_mpfr(Program *program, Batch *batch, GError **error);
