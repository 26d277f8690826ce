// Kernels for tests of the CPU backend, and the real PTX that the fuzzer mutates.
#include <cassert>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__constant__ float table[8];
namespace spare {
static __constant__ float table[4];
}
__device__ int counter = 5;
__device__ int primes[4] = {2, 3, 5, 7};
__device__ int *second_prime = &primes[1];

static __device__ int position() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void lookup(const int *in, float *out, int n) {
    if (position() < n)
        out[position()] = table[in[position()]];
}

static __device__ __noinline__ void wait() {
    __syncthreads();
}

// A sum over the block, with a barrier in a loop and in a call, and a local array that outlives it.
extern "C" __global__ void total(const int *in, float *out, int n) {
    extern __shared__ int partial[];
    int kept[4];
    for (int i = 0; i < 4; i++)
        kept[(i + n) & 3] = in[position()] + i;
    partial[threadIdx.x] = in[position()];
    for (unsigned half = blockDim.x / 2; half; half /= 2) {
        wait();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    wait();
    out[position()] = 100 * partial[0] + kept[in[position()] & 3];
}

// It lacks its barrier.
__global__ void neighbour(const int *in, float *out, int) {
    __shared__ float row[4];
    row[threadIdx.x] = in[position()];
    out[position()] = row[in[position()]];
}

__global__ void count(const int *in, float *out, int) {
    out[position()] = atomicAdd(&counter, 1) + second_prime[in[position()]];
}

// Each n does one wrong thing, in thread 1 of block 1, where the input is 0.
__global__ void misbehave(const int *in, float *out, int n) {
    printf("thread %d\n", position());
    if (position() != 5)
        return;
    const int zero = in[5];
    assert(n != 0);
    if (n == 1)
        __trap();
    while (n == 2 && ((volatile const int *)in)[5] == 0)
        ;
    if (n == 3)
        out[zero - 1] = 1;
    if (n == 4)
        out[0] = *(const float *)((const char *)in + zero + 2);
    if (n == 5)
        ((int *)in)[2] = 1;
    if (n == 6)
        out[0] = n / zero;
    if (n == 7)
        *(float *)(0x7ffc00001000 + zero) = 1;
    if (n == 8) // as far as the next object, were they laid out by their addresses alone
        out[0] = in[(1ull << 39) + zero];
    if (n == 9)
        out[0] = (-2147483647 - 1 + zero) / (zero - 1 + in[5] * in[4]);
}

__global__ void wait_forever(const int *in, float *, int) {
    while (threadIdx.x == 0 && ((volatile const int *)in)[0] == 0)
        __syncthreads();
}

__global__ void match(const int *in, float *out, int) {
    out[0] = __match_any_sync(~0u, in[threadIdx.x]) + spare::table[in[0]];
}

// Each n is one thing that threads do together. tests/cpu/test_warp.c has the answers.
__global__ void together(const int *in, int *out, int n) {
    const int i = threadIdx.x, lane = i % 32, v = in[i];
    int r = 0;
    if (n == 0)
        r = __shfl_sync(~0u, v, lane * 5 + 1, 16);
    if (n == 1)
        r = __shfl_up_sync(~0u, v, 3, 8);
    if (n == 2)
        r = __shfl_down_sync(~0u, v, 3);
    if (n == 3)
        r = __shfl_xor_sync(~0u, v, 6);
    if (n == 4) // the halves of the warp meet at different instructions
        r = lane & 1 ? __shfl_xor_sync(~0u, v, 1) : 2 * __shfl_up_sync(~0u, v + 1, 2);
    if (n == 5 && lane % 3)
        r = __ballot_sync(0xb6db6db6, v & 1);
    if (n == 6)
        r = __any_sync(~0u, v == 100) + 2 * __all_sync(~0u, v != 100) + 4 * __uni_sync(~0u, i > 40);
    if (n == 7 && lane > 27)
        r = __activemask();
    if (n == 8)
        r = __syncthreads_count(v & 1) + 100 * __syncthreads_or(i == 50) +
            1000 * __syncthreads_and(i != 50);
    if (n == 9 && lane >= 16)
        return;
    if (n == 9)
        r = __ballot_sync(~0u, 1);
    if (n == 10)
        r = __shfl_sync(0xffff, v, 0);
    if (n == 11 && lane < 16)
        __syncwarp();
    if (n == 11)
        __syncthreads();
    out[i] = r;
}

__global__ void atomics(const int *in, int *out, int) {
    const int v = in[threadIdx.x];
    atomicAdd(&out[0], v);
    atomicMin(&out[1], -v);
    atomicMax((unsigned *)&out[2], (unsigned)(60 - v));
    atomicOr(&out[3], 1 << (threadIdx.x / 4));
    atomicXor(&out[4], 1 << (threadIdx.x / 3));
    atomicInc((unsigned *)&out[5], 9);
    atomicDec((unsigned *)&out[6], 9);
    atomicCAS(&out[7], 0, 7);
    atomicAdd((float *)&out[8], 0.25f);
    atomicAdd((float *)&out[9], 0x1p-140f);
    atomicAdd((double *)&out[10], 0.5);
    atomicAdd((unsigned long long *)&out[12], 1ull << 31);
    atomicAdd((__half2 *)&out[14], __floats2half2_rn(1, 2));
    atomicAdd(&out[15], atomicExch(&out[16], 1));
    atomicAdd((float *)&out[17], v & 1 ? INFINITY : -INFINITY);
}

// Each n shares memory in one way, rightly or not.
__global__ void sharing(const int *in, int *out, int n) {
    __shared__ volatile int words[64];
    __shared__ volatile char bytes[64];
    const int i = threadIdx.x;
    words[i] = bytes[i] = i;
    if (n == 1 || n == 2 || n == 5)
        __syncwarp();
    if (n == 3 || n == 4)
        __syncwarp(i & 16 ? 0xffff0000 : 0xffff);
    if (n >= 6)
        __syncthreads();
    out[i] = n < 6 ? words[i ^ in[0]] : bytes[i ^ in[0]];
    if (n == 5 || n == 7)
        bytes[i] = words[i] = 0;
    if (n == 8 || n == 9)
        atomicAdd((int *)&words[5], 1);
    if (n == 9 && i == 40)
        out[i] = words[5];
    if (n == 10)
        words[7] = 7;
    if (n == 11) {
        out[i] = words[0];
        __syncwarp(i & 16 ? 0xffff0000 : 0xffff);
        if (i == 16)
            words[0] += 1;
    }
}

__global__ void sines(const int *in, float *out, int n) {
    const float x = __int_as_float(in[position()]);
    const __half h = x;
    out[position()] = sinf(x) * __cosf(x) + sin(x * 3.0) + fmodf(x, n) + __fdividef(x, n) +
                      float(hsin(h * h + h) / h) + float(__nv_bfloat16(x) * __nv_bfloat16(n));
}
