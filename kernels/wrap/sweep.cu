// Evaluates a method and scores it on the card: `sinescope sweep METHOD --backend gpu`.

#include "kernels/wrap/joined.cuh"
#include "kernels/wrap/score_tiles.cuh"

extern "C" __global__ void __launch_bounds__(BLOCK)
    evaluate(const uint64_t *xs, uint64_t *ys, unsigned count) {
    sinescope_setup();
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < count)
        ys[i] = method(xs[i]);
}

struct Joined {
    __device__ void set_up() const {
        sinescope_setup();
    }

    __device__ __forceinline__ uint64_t operator()(uint64_t x, uint32_t, bool, uint32_t) const {
        return method(x);
    }
};

extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    score_tiles(SCORING_PARAMETERS) {
    score_tile(SCORING_ARGUMENTS, Joined{});
}
