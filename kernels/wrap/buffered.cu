// Sweeps a kernel that cannot be joined to the scoring. `spread_tiles` lays out its inputs, the
// kernel runs on them, and `score_tiles` reads its results. A tile has TILE_POINTS places for x,
// and then as many for -x.

#include "kernels/wrap/score_tiles.cuh"

// A thread for each place. Those that a tile does not need repeat one of its points.
extern "C" __global__ void __launch_bounds__(BLOCK)
    spread_tiles(const Tile *tiles, uint32_t *angles, uint32_t *results) {
    const uint32_t place = blockIdx.x * BLOCK + threadIdx.x;
    const Tile tile = tiles[place / (2 * TILE_POINTS)];
    const bool negated = tile.mirrored && place / TILE_POINTS % 2;
    angles[place] = (uint32_t)(tile_input(&tile, min(place % TILE_POINTS, tile.count - 1)) |
                               (negated ? format_sign(FORMAT) : 0));
    results[place] = UNWRITTEN;
}

struct Buffered {
    const uint32_t *results;

    __device__ void set_up() const {
    }

    __device__ uint64_t operator()(uint64_t, uint32_t tile, bool negated, uint32_t point) const {
        return results[(2 * tile + negated) * TILE_POINTS + point];
    }
};

extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    score_tiles(SCORING_PARAMETERS, const uint32_t *results) {
    score_tile(SCORING_ARGUMENTS, Buffered{results});
}
