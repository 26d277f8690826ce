/* A tile's score says how bad its worst point is, but not which one that is: keeping track would
 * slow every point down. The few tiles that matter are evaluated again here, one sign at a time,
 * and searched. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/sweep_record.h"

/* The first point of the tile whose error has the given key. Fails if there is
 * none, which means that the method does not always give the same result. */
bool revisit_worst(Program *program, const Tile *tile, bool mpfr, Measure measure, double key,
                   Witness *witness, GError **error);

/* Looks for an earlier failure of the limit in the tile. */
bool revisit_limit(Program *program, const Tile *tile, Limit *limit, GError **error);

/* Looks in the tile for a greater excess over `rtol`: see limits.h. */
bool revisit_excess(Program *program, const Tile *tile, double rtol, Witness *witness,
                    GError **error);
