// Kernels as people write them, with host code that is never run.
#include <cstdio>

template <class T> __global__ void strided(const T *__restrict__ in, T *out, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = sin(in[i]);
}

extern "C" __global__ void vectors(const float *in, float *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        const float4 v = ((const float4 *)in)[i];
        ((float4 *)out)[i] = {__sinf(v.x), __sinf(v.y), __sinf(v.z), __sinf(v.w)};
    }
}

static __device__ float table[64];

__global__ void fill() {
    table[threadIdx.x] = threadIdx.x / 64.f;
}

__global__ void lookup(float *in, float *out, unsigned n) {
    out[blockIdx.x * blockDim.x + threadIdx.x] =
        table[(int)in[blockIdx.x * blockDim.x + threadIdx.x]];
}

__global__ void one_block(const float *in, float *out, int n) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void __launch_bounds__(96) bounded(const float *in, float *out, int n) {
    out[blockIdx.x * 96 + threadIdx.x] =
        sinf(in[blockIdx.x * 96 + threadIdx.x]) * (blockDim.x / 96);
}

__global__ void swapped(float *out, const float *in, int n) {
}

int main() {
    puts("not run");
}
