// Uses the runtime as course programs do, in a way that n picks. EXPECT states what the manuals
// say, so this file also runs against the real runtime: nvcc calls.cu && ./a.out N
#include <cassert>
#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d\n", __LINE__), exit(1)))
#define OK(call) EXPECT((call) == cudaSuccess)
#define FAILS(call, code)                                                                          \
    (EXPECT((call) == (code)), EXPECT(cudaGetLastError() == (code)), OK(cudaGetLastError()))

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int total = 100;
__device__ int *kept;
__managed__ int shared_count = 5;

struct Span {
    int *data;
    int size;
};

__global__ void add(const int *in, int *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + table[i % 4];
}

__global__ void count(int *through) {
    atomicAdd(&total, 1);
    atomicAdd(through, 10);
    atomicAdd(&shared_count, 1);
}

__global__ void places(int *out) {
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out[block * blockDim.x * blockDim.y * blockDim.z + thread] =
        threadIdx.x | threadIdx.y << 4 | threadIdx.z << 8 | blockIdx.x << 12 | blockIdx.y << 16 |
        blockIdx.z << 20 | gridDim.z << 24;
}

__global__ void __launch_bounds__(64) staged(int *out) {
    __shared__ int stage[8192];
    stage[threadIdx.x] = out[0];
    __syncthreads();
    out[1] = stage[out[2]];
}

__global__ void indirect(Span span, int *direct, int step) {
    if (step == 0)
        span.data[0] = span.size;
    else if (step == 1)
        kept = direct;
    else
        *kept = 1;
}

static void memory() {
    int *d, *m, *p, h[8] = {0, 10, 20, 30, 40, 50, 60, 70}, two[2] = {7, 8};
    OK(cudaMalloc(&d, sizeof h));
    OK(cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice));
    OK(cudaMemcpyToSymbol(table, two, sizeof two, sizeof(int)));
    add<<<1, 32>>>(d + 1, d + 5, 3);
    OK(cudaMemset(d, 1, sizeof(int)));
    OK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDefault));
    EXPECT(h[0] == 0x01010101 && h[4] == 40 && h[5] == 11 && h[6] == 27 && h[7] == 38);

    cudaStream_t stream;
    cudaEvent_t start, stop;
    float time = 0;
    int n = 4;
    void *arguments[] = {&p, &m, &n};
    OK(cudaMallocManaged(&m, sizeof h));
    OK(cudaMallocHost(&p, sizeof h));
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    OK(cudaMemcpyAsync(p, d, sizeof h, cudaMemcpyDeviceToHost, stream));
    OK(cudaEventRecord(start, stream));
    OK(cudaLaunchKernel((void *)add, 2, 2, arguments, 0, stream));
    OK(cudaEventRecord(stop, stream));
    OK(cudaEventSynchronize(stop));
    OK(cudaEventElapsedTime(&time, start, stop));
    EXPECT(time > 0 && m[3] == 34);

    int *address;
    size_t size;
    OK(cudaGetSymbolAddress((void **)&address, total));
    OK(cudaGetSymbolSize(&size, table));
    count<<<1, 3>>>(address);
    count<<<2, 1>>>(m + 3);
    OK(cudaMemcpyFromSymbol(h, total, sizeof(int)));
    EXPECT(size == 16 && h[0] == 135 && m[3] == 54 && shared_count == 10);
    OK(cudaFree(m));
    OK(cudaFreeHost(p));

    static int all[2 * 3 * 4 * 5 * 3 * 7];
    OK(cudaMalloc(&d, sizeof all));
    places<<<dim3(2, 3, 4), dim3(5, 3, 7)>>>(d);
    OK(cudaMemcpy(all, d, sizeof all, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 2520; i++)
        EXPECT(all[i] == (i % 5 | i / 5 % 3 << 4 | i / 15 % 7 << 8 | i / 105 % 2 << 12 |
                          i / 210 % 3 << 16 | i / 630 << 20 | 4 << 24));

    cudaDeviceProp card;
    int blocks, threads;
    OK(cudaGetDeviceProperties(&card, 0));
    OK(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 0));
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add));
    EXPECT(card.maxThreadsPerBlock == 1024 && n == 32 && blocks > 0 && threads % 32 == 0 &&
           threads);
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(h, total, sizeof(int)));
    EXPECT(h[0] == 100);
}

static void errors() {
    int *d, *huge, h[8] = {0};
    OK(cudaMalloc(&d, 16));
    FAILS(cudaMemcpy(table, h, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(table, h, 20), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol("table", h, 16), cudaErrorInvalidSymbol);
    FAILS(cudaMemcpyToSymbol(table, h, 16, 0, cudaMemcpyDeviceToHost),
          cudaErrorInvalidMemcpyDirection);
    FAILS(cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMalloc(&huge, (size_t)1 << 45), cudaErrorMemoryAllocation);
    FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
    FAILS(cudaFree(h), cudaErrorInvalidValue);
    FAILS((add<<<1, 2048>>>(d, d, 4), cudaPeekAtLastError()), cudaErrorInvalidConfiguration);
    FAILS((add<<<0, 32>>>(d, d, 4), cudaPeekAtLastError()), cudaErrorInvalidConfiguration);
    FAILS((staged<<<1, 65>>>(d), cudaPeekAtLastError()), cudaErrorInvalidValue);
    FAILS((staged<<<1, 64, 20000>>>(d), cudaPeekAtLastError()), cudaErrorInvalidValue);
    add<<<1, 4>>>(h, d, 4);
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    EXPECT(cudaGetLastError() == cudaErrorIllegalAddress);
    EXPECT(cudaMalloc(&d, 16) == cudaErrorIllegalAddress);
}

static void texts() {
    const int codes[] = {0, 1, 2, 9, 13, 21, 98, 101, 400, 600, 700, 702, 710, 716, 719, 12345};
    for (int code : codes)
        printf("%s: %s\n", cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}

extern "C" int sinescope_entry(void **buffers, long long n) {
    int *d = nullptr;
    switch (n) {
    case 0:
        memory();
        break;
    case 1:
        errors();
        break;
    case 2:
        texts();
        break;
    case 3:
        cudaMalloc(&d, 4);
        return *(volatile int *)d;
    case 4:
        cudaMalloc(&d, 4);
        indirect<<<1, 1>>>(Span{d, 1}, nullptr, 0);
        break;
    case 5:
        cudaMalloc(&d, 4);
        indirect<<<1, 1>>>(Span{}, d, 1);
        indirect<<<1, 1>>>(Span{}, nullptr, 2);
        break;
    case 6:
        cudaMalloc(&d, 4 << 24);
        for (int i = 0; i < 1000; i++)
            add<<<1 << 16, 256>>>(d, d, 1 << 24);
        break;
    case 7:
        assert(n == 0);
        break;
    default:
        add<<<(n + 255) / 256, 256>>>((int *)buffers[0], (int *)buffers[1], n);
    }
    return 0;
}

int main(int, char **argv) {
    return sinescope_entry(nullptr, atoi(argv[1]));
}
