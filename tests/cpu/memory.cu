// Kernels that share global memory, rightly or not, and that read what nothing has written.
// tests/cpu/test_memory.c has the answers.

__device__ volatile int words[256];
__device__ volatile char bytes[256];
__device__ int total, unset;
__device__ int *volatile pointer = (int *)words;

extern "C" __global__ void sharing(const int *in, int *out, int n) {
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    const int partner = i ^ in[0];
    if (n <= 3) {
        words[i] = bytes[i] = i;
        if (n == 1)
            __syncwarp();
        if (n == 2)
            __syncthreads();
        out[i] = n == 3 ? bytes[partner] : words[partner];
    }
    if (n == 4)
        out[i % in[0]] = i;
    if (n == 5 || n == 6)
        atomicAdd(&total, words[7]);
    if (n == 6 && i == 100)
        out[i] = total;
    if (n == 7 && i < 32)
        for (int k = i; k < 128; k += 32)
            out[k] += k;
    if (n == 8)
        out[i] = in[i + in[0]];
    if (n == 9)
        pointer[i % in[0]] = i;
    if (n == 10 && t < 16)
        ((int4 *)out)[t + blockIdx.x * in[0]] = make_int4(i, i, i, i);
    if (n == 12)
        words[0] = 1;
    if (n == 12 && i == in[0])
        words[0] = 2;
    if (n == 11)
        asm volatile("st.relaxed.gpu.s32 [%0], %1;" ::"l"(out), "r"(i));
}

// The last block to finish adds up what all have written. With n = 1, they write it too late.
extern "C" __global__ void last_block(const int *, int *out, int n) {
    if (threadIdx.x)
        return;
    if (n == 0)
        words[blockIdx.x] = 5;
    __threadfence();
    const bool last = atomicAdd(&total, 1) == gridDim.x - 1;
    if (n == 1)
        words[blockIdx.x] = 5;
    if (last) {
        out[0] = words[0] + words[1];
        total = 0;
    }
}

// The first warp fills its arrays, and no other does.
extern "C" __global__ void unwritten(const int *in, int *out, int n) {
    __shared__ volatile int common[4];
    volatile int own[4];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int held;
    asm volatile("{ .reg .b32 never; mov.b32 %0, never; }" : "=r"(held));
    if (i < 32)
        own[in[0]] = 1;
    if (i == 0)
        common[in[0]] = 1;
    __syncthreads();
    out[i] = n == 0 ? own[in[0]] : n == 1 ? common[in[0]] : n == 2 ? held : unset;
}
