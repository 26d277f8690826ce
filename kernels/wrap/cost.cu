// Times a method: `sinescope cost METHOD`. The host lays out `inputs` in the pattern to be timed;
// `input_count` is a power of two.

#include "kernels/wrap/joined.cuh"

// Holds an input, which is never a negative integer. Only `register_loop` is launched for a method
// whose results are of another type.
#if INPUT_WIDTH == 64
using Word = uint64_t;
#elif INPUT_WIDTH >= 32
using Word = uint32_t;
#else
using Word = uint16_t;
#endif

// harness/jobs/cost/timing.c counts with the same number.
constexpr int CHAINS = 4;

// Bound by arithmetic. Each result feeds the next input through `zero`, which the compiler cannot
// know to be 0, so no call is removed or hoisted, the pattern stays as it is, and the loop's own
// cost is one logical instruction. Independent chains hide the latency.
extern "C" __global__ void __launch_bounds__(BLOCK)
    register_loop(const uint64_t *inputs, unsigned input_count, unsigned rounds, uint64_t zero,
                  Word *sink) {
    sinescope_setup();
    uint64_t start[CHAINS], x[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        x[chain] = start[chain] =
            (Word)inputs[((blockIdx.x * CHAINS + chain) * BLOCK + threadIdx.x) & (input_count - 1)];
#pragma unroll 2
    for (unsigned round = 0; round < rounds; round++)
#pragma unroll
        for (int chain = 0; chain < CHAINS; chain++)
            x[chain] = (method(x[chain]) & zero) ^ start[chain];
    for (int chain = 0; chain < CHAINS; chain++)
        if (x[chain] != start[chain])
            *sink = (Word)x[chain];
}

// Repeats the inputs over the array that `one_per_thread` reads.
extern "C" __global__ void __launch_bounds__(BLOCK)
    spread(const uint64_t *inputs, unsigned input_count, Word *xs) {
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    xs[i] = (Word)inputs[i & (input_count - 1)];
}

// Bound by memory, as the simplest kernel is.
extern "C" __global__ void __launch_bounds__(BLOCK) one_per_thread(const Word *xs, Word *ys) {
    sinescope_setup();
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    ys[i] = (Word)method(xs[i]);
}
