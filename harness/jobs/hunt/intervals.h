/* The intervals that a hunt samples: fresh ones, and the offspring of those that did well. */
#pragma once

#include "harness/results/range.h"
#include "reference/tile.h"

typedef struct {
    Target target;
    Range range;
    uint64_t seed, draws; /* the random stream, and how much of it is used */
} SearchSpace;

/* A number below `limit`. */
uint64_t space_draw(SearchSpace *space, uint64_t limit);

/* A tile of at most `count` samples from a short interval anywhere in the range. */
Tile interval_fresh(SearchSpace *space, uint32_t count);

/* A tile of at most `count` samples from a whole binade, chosen as a sampled sweep would. */
Tile interval_binade(SearchSpace *space, uint32_t count);

/* A tile that is like `parent`: near it or at the same phase of another period, and narrower or
 * wider. */
Tile interval_child(SearchSpace *space, const Tile *parent, uint32_t count);
