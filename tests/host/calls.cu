// Uses the runtime as course programs do, in a way that n picks. The expected codes are those that
// a card gave, so this file also runs against the real runtime: nvcc calls.cu && ./a.out N
#include <cassert>
#include <cstdio>
#include <cstdlib>

static int failures;

static void expect(int got, int wanted, int line) {
    if (got != wanted)
        printf("line %d: %d, not %d\n", line, got, wanted), failures++;
}

#define GIVES(call, code) expect(call, code, __LINE__)
#define EXPECT(condition) GIVES((bool)(condition), true)
#define OK(call) GIVES(call, cudaSuccess)
#define FAILS(call, code)                                                                          \
    (GIVES(call, code), GIVES(cudaGetLastError(), code), OK(cudaGetLastError()))
#define LAUNCH_FAILS(code, ...) FAILS((__VA_ARGS__, cudaPeekAtLastError()), code)
#define BAD_SHAPE (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int total = 100;
__device__ int *kept;
__managed__ int shared_count = 5;

struct Span {
    int *data, **table;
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
        span.data[0] = span.size + !*span.table;
    else if (step == 3)
        **span.table = 1;
    else if (step == 1)
        kept = direct;
    else
        *kept = 1;
}

// It holds 96 values at once, and so needs about 100 registers.
__global__ void hungry(float *p) {
    float kept[96], sum = 0;
#pragma unroll
    for (int j = 0; j < 96; j++)
        kept[j] = ((volatile float *)p)[j];
#pragma unroll
    for (int j = 95; j >= 0; j--)
        sum = sum * 0.5f + kept[j];
    p[96 + threadIdx.x] = sum;
}

__global__ void traps() {
    __trap();
}

static cudaError_t prefetch(const void *address) {
#if CUDART_VERSION >= 13000
    return cudaMemPrefetchAsync(address, 16, {cudaMemLocationTypeDevice, 0}, 0);
#else
    return cudaMemPrefetchAsync(address, 16, 0);
#endif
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
    LAUNCH_FAILS(BAD_SHAPE, add<<<1, 2048>>>(d, d, 4));
    LAUNCH_FAILS(BAD_SHAPE, add<<<0, 32>>>(d, d, 4));
    LAUNCH_FAILS(cudaErrorInvalidValue, staged<<<1, 65>>>(d));
    LAUNCH_FAILS(cudaErrorInvalidValue, staged<<<1, 64, 20000>>>(d));
    add<<<1, 4>>>(h, d, 4);
    FAILS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    GIVES(cudaMalloc(&d, 16), cudaErrorIllegalAddress);
    cudaDeviceProp card;
    OK(cudaGetDeviceCount(h));
    OK(cudaGetDevice(h));
    OK(cudaGetDeviceProperties(&card, 0));
    OK(cudaDeviceGetAttribute(h, cudaDevAttrWarpSize, 0));
    OK(cudaRuntimeGetVersion(h));
    OK(cudaDriverGetVersion(h));
    OK(cudaSetDevice(0));
    OK(cudaDeviceReset());
    GIVES(cudaMalloc(&d, 16), cudaErrorDevicesUnavailable);
}

static void limits() {
    float *d;
    OK(cudaMalloc(&d, 8192));
    OK(cudaMemset(d, 0, 8192));
    LAUNCH_FAILS(BAD_SHAPE, hungry<<<1, 0>>>(d));
    LAUNCH_FAILS(BAD_SHAPE, hungry<<<dim3(1, 65536), 32>>>(d));
    LAUNCH_FAILS(cudaErrorInvalidValue, hungry<<<1, 32, 49 << 10>>>(d));
    LAUNCH_FAILS(cudaErrorLaunchOutOfResources, hungry<<<1, 1024>>>(d));
    cudaFuncAttributes needs;
    OK(cudaFuncGetAttributes(&needs, hungry));
    EXPECT(needs.numRegs > 96 && needs.numRegs <= 128 && needs.maxThreadsPerBlock == 512);
    LAUNCH_FAILS(cudaErrorLaunchOutOfResources, hungry<<<1, 513>>>(d));
    int blocks, threads;
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, hungry));
    hungry<<<1, threads>>>(d);
    hungry<<<1, 512>>>(d);
    OK(cudaGetLastError());
    OK(cudaDeviceSynchronize());
    traps<<<1, 1>>>();
    GIVES(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

static void kinds() {
    int *d, *d2, *managed, *pinned, *mapped, h[8] = {0}, h2[8];
    OK(cudaMalloc(&d, 32));
    OK(cudaMalloc(&d2, 32));
    OK(cudaMallocManaged(&managed, 0));
    OK(cudaMallocManaged(&managed, 32));
    OK(cudaMallocHost(&pinned, 32));
    FAILS(cudaMemcpy(d, h, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(d, h, 16, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(h, d, 16, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(h, h2, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    OK(cudaMemcpy(d, h, 16, cudaMemcpyHostToHost));
    OK(cudaMemcpy(d, d2, 16, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    OK(cudaMemcpyToSymbol(table, d, 16));
    FAILS(cudaMemcpyToSymbol(table, h, 16, 0, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(table, h, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(&table, h, 16), cudaErrorInvalidSymbol);
    FAILS(cudaFree(pinned), cudaErrorInvalidValue);
    FAILS(cudaFreeHost(d), cudaErrorInvalidValue);
    FAILS(cudaHostGetDevicePointer(&mapped, h, 0), cudaErrorInvalidValue);
    FAILS(cudaHostGetDevicePointer(&mapped, d, 0), cudaErrorInvalidValue);
    FAILS(cudaHostGetDevicePointer(&mapped, managed, 0), cudaErrorInvalidValue);
    OK(cudaHostGetDevicePointer(&mapped, pinned + 1, 0));
    EXPECT(mapped == pinned + 1);
    FAILS(prefetch(d), cudaErrorInvalidValue);
    FAILS(prefetch(pinned), cudaErrorInvalidValue);
    OK(prefetch(managed));

    cudaEvent_t event;
    float time;
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    OK(cudaEventRecord(event));
    OK(cudaEventSynchronize(event));
    FAILS(cudaEventElapsedTime(&time, event, event), cudaErrorInvalidResourceHandle);
}

// The names that --default-stream per-thread gives two calls.
extern "C" cudaError_t cudaMemsetAsync_ptsz(void *, int, size_t, cudaStream_t);
extern "C" cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t);

// Right ways to order work.
static void streams() {
    enum { CHUNK = 1000, CHUNKS = 4, BYTES = CHUNK * sizeof(int) };
    int *d, *p, *m, h[CHUNK];
    cudaStream_t lanes[2], blocking;
    cudaEvent_t event;
    OK(cudaMalloc(&d, CHUNKS * BYTES));
    OK(cudaMallocHost(&p, CHUNKS * BYTES));
    OK(cudaMallocManaged(&m, BYTES));
    OK(cudaStreamCreate(&blocking));
    OK(cudaEventCreate(&event));
    for (cudaStream_t &lane : lanes)
        OK(cudaStreamCreateWithPriority(&lane, cudaStreamNonBlocking, -1));
    for (int at = 0; at < CHUNKS * CHUNK; at += CHUNK) {
        const cudaStream_t lane = lanes[at / CHUNK % 2];
        for (int i = 0; i < CHUNK; i++)
            p[at + i] = at;
        OK(cudaMemcpyAsync(d + at, p + at, BYTES, cudaMemcpyHostToDevice, lane));
        add<<<4, 256, 0, lane>>>(d + at, d + at, CHUNK);
        OK(cudaMemcpyAsync(p + at, d + at, BYTES, cudaMemcpyDeviceToHost, lane));
    }
    while (cudaStreamQuery(lanes[0]) == cudaErrorNotReady) {
    }
    EXPECT(p[2 * CHUNK + 1] == 2 * CHUNK + 2);
    OK(cudaEventRecord(event, lanes[1]));
    OK(cudaStreamWaitEvent(blocking, event));
    add<<<4, 256, 0, blocking>>>(d + CHUNK, m, CHUNK);
    OK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost)); // The legacy stream waits for that one.
    EXPECT(m[0] == CHUNK + 2 && p[CHUNK] == CHUNK + 1 && h[3] == 4);

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    OK(cudaStreamBeginCapture(lanes[0], cudaStreamCaptureModeGlobal));
    add<<<4, 256, 0, lanes[0]>>>(d, d, CHUNK);
    for (int i = 0; i < 2; i++) {
        OK(cudaEventRecord(event, lanes[i]));
        OK(cudaStreamWaitEvent(lanes[!i], event));
        OK(cudaMemcpyAsync(i ? m : p, d, BYTES, cudaMemcpyDefault, lanes[!i]));
    }
    OK(cudaStreamEndCapture(lanes[0], &graph));
    OK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 3; i++)
        OK(cudaGraphLaunch(ready, blocking));
    OK(cudaStreamSynchronize(blocking));
    OK(cudaGraphExecDestroy(ready));
    EXPECT(p[0] == 4 && m[1] == 8);

    OK(cudaMemsetAsync_ptsz(m, 0, BYTES, 0));
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    EXPECT(m[1] == 0);
    indirect<<<1, 1, 0, cudaStreamPerThread>>>(Span{m + 2, (int **)m, 6}, nullptr, 0);
    OK(cudaStreamSynchronize_ptsz(0));
    EXPECT(m[2] == 7);

    cudaPointerAttributes where;
    cudaDeviceProp card;
    size_t limit;
    OK(cudaPointerGetAttributes(&where, h));
    EXPECT(where.type == cudaMemoryTypeUnregistered);
    OK(cudaPointerGetAttributes(&where, m + 1));
    EXPECT(where.type == cudaMemoryTypeManaged && where.hostPointer == m + 1);
    OK(cudaHostRegister(h, sizeof h, 0));
    OK(cudaHostUnregister(h));
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    OK(cudaGetDeviceProperties(&card, 0));
    OK(cudaDeviceGetAttribute(h, cudaDevAttrMaxBlockDimZ, 0));
    EXPECT(limit == 2048 && card.memoryPoolsSupported && card.totalConstMem == 65536 && h[0] == 64);
}

static void texts() {
    const int codes[] = {0,   1,   2,   9,   13,  21,  46,  98,  101,
                         400, 600, 700, 701, 702, 710, 716, 719, 12345};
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
        limits();
        break;
    case 3:
        kinds();
        break;
    case 4:
        texts();
        break;
    case 5:
        cudaMalloc(&d, 4);
        return *(volatile int *)d;
    case 6:
        cudaMalloc(&d, 8);
        cudaMemcpy(d, &d, 8, cudaMemcpyHostToDevice);
        indirect<<<1, 1>>>(Span{nullptr, (int **)d}, nullptr, 3);
        break;
    case 7:
        cudaMalloc(&d, 4);
        indirect<<<1, 1>>>(Span{}, d, 1);
        indirect<<<1, 1>>>(Span{}, nullptr, 2);
        break;
    case 8:
        cudaMalloc(&d, 4 << 24);
        for (int i = 0; i < 1000; i++)
            add<<<1 << 16, 256>>>(d, d, 1 << 24);
        break;
    case 9:
        assert(n == 0);
        break;
    case 10: {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaStreamDestroy(stream);
        add<<<1, 1, 0, stream>>>(d, d, 0);
        break;
    }
    case 11: { // Only the stand-in promises this.
        float fresh, *managed;
        cudaMalloc(&d, 4);
        cudaMallocManaged(&managed, 4);
        cudaMemcpy(&fresh, d, 4, cudaMemcpyDeviceToHost);
        EXPECT(fresh != fresh && *managed != *managed);
        break;
    }
    case 12:
        streams();
        break;
    default:
        add<<<(n + 255) / 256, 256>>>((int *)buffers[0], (int *)buffers[1], n);
    }
    return failures;
}

int main(int, char **argv) {
    return sinescope_entry(nullptr, atoi(argv[1]));
}
