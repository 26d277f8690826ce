// A sine whose angle passes through global memory.
__device__ volatile float scratch[4096];

__device__ float through(float x, int place) {
    scratch[place] = x;
    return __sinf(scratch[place]);
}
