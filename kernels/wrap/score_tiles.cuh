// Scores tiles on the card, as reference/tile_score.c does on the host. The results come from an
// object with set_up(), which every thread calls first, and (x, tile, negated, point).
#pragma once

#include "kernels/wrap/format.cuh"
#include "reference/tile.h"

// What one thread has seen.
struct Sums {
    Figures figures;
    double squares;
    uint64_t mirror_digest;
    uint32_t asymmetric;

    __device__ void merge(const Sums &other) {
        figures_merge(&figures, &other.figures);
        squares += other.squares;
        mirror_digest += other.mirror_digest;
        asymmetric += other.asymmetric;
    }
};

// Leaves the whole block's sums in thread 0.
static __device__ void merge_block(Sums &sums) {
    for (int offset = 16; offset > 0; offset /= 2) {
        uint32_t words[sizeof(Sums) / 4];
        memcpy(words, &sums, sizeof sums);
        for (uint32_t &word : words)
            word = __shfl_down_sync(~0u, word, offset);
        Sums other;
        memcpy(&other, words, sizeof other);
        sums.merge(other);
    }
    __shared__ Sums warps[BLOCK / 32];
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = sums;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < BLOCK / 32; warp++)
            sums.merge(warps[warp]);
}

// Where open points are listed.
struct OpenList {
    OpenPoint *points;
    unsigned long long *count;
    unsigned capacity;
};

// Scores this thread's share of a tile.
template <class Results>
static __device__ __forceinline__ Sums score_share(const Tile tile, uint32_t number,
                                                   const Nodes *nodes, const Reduction reduction,
                                                   uint64_t mirror, uint32_t *histogram,
                                                   OpenList open, Results results) {
    const uint64_t flip = tile.sign ? mirror : 0;
    Sums sums = {figures_empty(), 0, 0, 0};
    uint32_t points = (tile.count + BLOCK - 1 - threadIdx.x) / BLOCK;
    uint32_t narrow_distance = 0;
    double worst_ulps = 0, worst_size = 1; // the greatest relative error, as a fraction

    for (uint32_t i = threadIdx.x; i < tile.count; i += BLOCK) {
        const uint64_t x = tile_input(&tile, i) & format_ones(INPUT);
        const uint64_t mirror_x = x | format_sign(INPUT);
        const uint64_t y = results(x, number, false, i);
        const uint64_t mirror_y = tile.mirrored ? results(mirror_x, number, true, i) : 0;
        const uint64_t image = (mirror_y ^ mirror) & format_ones(FORMAT);
        if (tile.mirrored && __builtin_expect(image != y, 0))
            sums.asymmetric += !bits_same_value(FORMAT, image, y);

        const Score score =
            score_magnitude(scheme_of(INPUT, FORMAT, GUARDED), nodes, &reduction, x, y ^ flip);
        if (__builtin_expect(score.open, 0)) {
            const unsigned long long slot = atomicAdd(open.count, 1ull);
            if (slot < open.capacity)
                open.points[slot] = OpenPoint{number, i};
            points--;
            continue;
        }
        figures_add(&sums.figures, FORMAT, x, y, score);
        narrow_distance = max(narrow_distance, (uint32_t)score.distance);
        if (score.ulps * worst_size > worst_ulps * score.size) {
            worst_ulps = score.ulps;
            worst_size = score.size;
        }
        sums.squares = fma(score.error, score.error, sums.squares);
        if (tile.mirrored)
            sums.mirror_digest += digest_term(FORMAT, mirror_x, mirror_y);
        atomicAdd(&histogram[histogram_bin(score.ulps)], 1u);
    }

    sums.figures.max_rel = relative_error(worst_ulps, worst_size); // one division, not one a point

    // These change no figure. They let the compiler drop the upper halves of the loop's counters.
    Figures &figures = sums.figures;
    figures.points = points;
    figures.misrounded = (uint32_t)figures.misrounded;
    figures.nonfinite = (uint32_t)figures.nonfinite;
    figures.outside = (uint32_t)figures.outside;
    if (!format_is_wide(FORMAT))
        figures.max_distance = figures.nonfinite ? INT64_MAX : narrow_distance;
    return sums;
}

// Fewer registers a thread let more blocks hide the slow paths' latency.
constexpr int RESIDENT_BLOCKS = 4;

// As harness/device/scoring.c passes them.
#define SCORING_PARAMETERS                                                                         \
    const Tile *tiles, const Nodes *all_nodes, const Reduction *reductions, uint64_t mirror,       \
        TileScore *scores, OpenPoint *open, unsigned long long *open_count, unsigned open_capacity
#define SCORING_ARGUMENTS                                                                          \
    tiles, all_nodes, reductions, mirror, scores, open, open_count, open_capacity

// One block scores one tile. The last tiles go first: large inputs take the slow paths, and a
// launch that ends on quick blocks leaves the card idle for less time.
template <class Results>
static __device__ __forceinline__ void score_tile(SCORING_PARAMETERS, Results results) {
    __shared__ Nodes nodes;
    __shared__ uint32_t histogram[HISTOGRAM_BINS];
    const int columns =
        scheme_of(INPUT, FORMAT, GUARDED).wide ? 4 : 2; // narrow types read no low parts
    for (int i = threadIdx.x; i < columns * NODE_COUNT; i += BLOCK)
        ((double *)&nodes)[i] = ((const double *)all_nodes)[i];
    if (threadIdx.x < HISTOGRAM_BINS)
        histogram[threadIdx.x] = 0;
    results.set_up();
    __syncthreads();

    const uint32_t number = gridDim.x - 1 - blockIdx.x;
    const Tile tile = tiles[number];
    const Reduction reduction = reductions[bits_field(INPUT, tile.first)];
    const OpenList list = {open, open_count, open_capacity};
    // Most tiles of an exhaustive sweep are of one shape, which gets a loop without its branches.
    const Tile paired = {tile.first, 1, 0, 0, 0, tile.count, true};
    Sums sums =
        !format_is_wide(FORMAT) && tile.mirrored && tile_is_dense(&tile)
            ? score_share(paired, number, &nodes, reduction, mirror, histogram, list, results)
            : score_share(tile, number, &nodes, reduction, mirror, histogram, list, results);

    merge_block(sums);
    TileScore *result = &scores[number];
    if (threadIdx.x < HISTOGRAM_BINS)
        result->histogram[threadIdx.x] = histogram[threadIdx.x];
    if (threadIdx.x == 0) {
        result->figures = sums.figures;
        result->squares = sums.squares;
        result->mirror_digest = sums.mirror_digest;
        result->asymmetric = sums.asymmetric;
    }
}
