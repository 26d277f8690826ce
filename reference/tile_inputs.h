/* Makes a tile's inputs on the host, many at a time. */
#pragma once

#include "reference/tile.h"
#include "reference/vectors.h"

/* Sets xs[i] to tile_input(tile, start + i). */
void tile_inputs(VectorLevel level, const Tile *tile, uint32_t start, size_t count, uint64_t *xs);
