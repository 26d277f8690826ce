/* The CUDA runtime's functions. Each passes its arguments to sinescope, which judges them. All work
 * is done at once and in order, so streams make no difference. */
#include "standin.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static cudaError_t last_error;
static Reply reply;

static cudaError_t send_request(Request *request, const char *call) {
    strncpy(request->call, call, sizeof request->call - 1);
    reply = sinescope_ask(request);
    if (reply.code)
        last_error = reply.code;
    return reply.code;
}

#define ASK(ask, ...) send_request(&(Request){ask, .arguments = {__VA_ARGS__}}, __func__)

/* Most calls fail once a kernel has; else this fails unless the condition holds. */
#define CHECK(condition, misuse) ASK(ASK_CHECK, (condition) ? MISUSE_NONE : (misuse))

#define DOES_NOTHING(name, ...)                                                                    \
    cudaError_t name(__VA_ARGS__) {                                                                \
        return ASK(ASK_CHECK, MISUSE_NONE);                                                        \
    }

/* Stores a value through a pointer, if all that came before went well. */
#define GIVE(pointer, value)                                                                       \
    (CHECK(pointer, MISUSE_NULL) ? last_error : (*(pointer) = (value), cudaSuccess))

/* A stream, or an event. Neither is ever freed, so that a later use can be told. */
typedef struct {
    int destroyed;
    unsigned flags;
    double time; /* at which the event was recorded, in milliseconds */
} Handle;

/* The default streams have small numbers for handles. */
#define USE(stream)                                                                                \
    (WORD(stream) > WORD(cudaStreamPerThread) && ((Handle *)(stream))->destroyed                   \
         ? (void)ASK(ASK_DESTROYED)                                                                \
         : (void)0)

/* Errors. */

cudaError_t cudaPeekAtLastError(void) {
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
#define NAME(name, number, text) error == number ? "cudaError" #name:
    return CUDA_ERRORS(NAME) error ? "unrecognized error code" : "cudaSuccess";
}

const char *cudaGetErrorString(cudaError_t error) {
#define TEXT(name, number, text) error == number ? text:
    return CUDA_ERRORS(TEXT) error ? "unrecognized error code" : "no error";
}

/* What nvcc's own code calls. */

static void *register_symbol(const void *address, const char *symbol) {
    Request request = {ASK_REGISTER, .arguments = {WORD(address)}};
    strncpy(request.data, symbol, DATA_BYTES - 1);
    return (void *)sinescope_ask(&request).values[0];
}

void **__cudaRegisterFatBinary(void *code) {
    static void *handle;
    return &handle;
}

void __cudaRegisterFatBinaryEnd(void **handle) {
}

void __cudaUnregisterFatBinary(void **handle) {
}

char __cudaInitModule(void **handle) {
    return 1;
}

/* These three are given further arguments, which tell nothing that the PTX does not. */
void __cudaRegisterFunction(void **handle, const void *stub, char *unused, const char *symbol) {
    register_symbol(stub, symbol);
}

void __cudaRegisterVar(void **handle, const void *shadow, char *unused, const char *symbol) {
    register_symbol(shadow, symbol);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, char *unused, const char *symbol) {
    *pointer = register_symbol(NULL, symbol);
    register_symbol(*pointer, symbol);
}

/* Launches. A kernel's arguments may launch kernels themselves, so configurations nest. */

static struct Configuration {
    dim3 grid, block;
    size_t shared;
    void *stream;
} configurations[16];
static unsigned depth;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream) {
    configurations[depth++ % 16] = (struct Configuration){grid, block, shared, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void **stream) {
    const struct Configuration *top = &configurations[--depth % 16];
    *grid = top->grid;
    *block = top->block;
    *shared = top->shared;
    *stream = top->stream;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
    USE(stream);
    if (send_request(&(Request){ASK_PARAMETERS, .arguments = {WORD(kernel)}}, "a launch"))
        return last_error;
    Request request = {ASK_LAUNCH, .arguments = {WORD(kernel), shared, grid.x, grid.y, grid.z,
                                                 block.x, block.y, block.z}};
    for (size_t i = 0, at = 0; reply.values[i]; at += reply.values[i++])
        memcpy(request.data + at, arguments[i], reply.values[i]);
    return send_request(&request, "a launch");
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
    *kernel = stub;
    return cudaSuccess;
}

extern __typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));

/* Memory. */

static cudaError_t allocate(void **pointer, size_t size, MemoryKind kind, const char *call) {
    Request request = {ASK_ALLOCATE, .arguments = {size, kind}};
    if (!pointer)
        request = (Request){ASK_CHECK, .arguments = {MISUSE_NULL}};
    if (send_request(&request, call))
        return last_error;
    *pointer = (void *)reply.values[0];
    return cudaSuccess;
}

#define ALLOCATES(name, kind, ...)                                                                 \
    cudaError_t name(void **pointer, size_t size, ##__VA_ARGS__) {                                 \
        return allocate(pointer, size, kind, __func__);                                            \
    }
ALLOCATES(cudaMalloc, MEMORY_DEVICE)
ALLOCATES(cudaMallocAsync, MEMORY_DEVICE, cudaStream_t stream)
ALLOCATES(cudaMallocManaged, MEMORY_MANAGED, unsigned flags)
ALLOCATES(cudaMallocHost, MEMORY_PINNED)
ALLOCATES(cudaHostAlloc, MEMORY_PINNED, unsigned flags)

#define FREES(name, pinned, ...)                                                                   \
    cudaError_t name(void *pointer, ##__VA_ARGS__) {                                               \
        return ASK(ASK_FREE, WORD(pointer), pinned);                                               \
    }
FREES(cudaFree, 0)
FREES(cudaFreeAsync, 0, cudaStream_t stream)
FREES(cudaFreeHost, 1)

#define SETS(name, ...)                                                                            \
    cudaError_t name(void *to, int byte, size_t size, ##__VA_ARGS__) {                             \
        return ASK(ASK_SET, WORD(to), byte, size);                                                 \
    }
SETS(cudaMemset)
SETS(cudaMemsetAsync, cudaStream_t stream)

static cudaError_t copy(cudaError_t error, size_t size) {
    if (!error && size)
        memmove((void *)reply.values[0], (void *)reply.values[1], size);
    return error;
}

#define COPIES(name, ask, To, at, ...)                                                             \
    cudaError_t name(To *to, const void *from, size_t size, __VA_ARGS__) {                         \
        return copy(ASK(ask, WORD(to), WORD(from), size, kind, at), size);                         \
    }
#define KIND enum cudaMemcpyKind kind
COPIES(cudaMemcpy, ASK_COPY, void, 0, KIND)
COPIES(cudaMemcpyAsync, ASK_COPY, void, 0, KIND, cudaStream_t stream)
COPIES(cudaMemcpyToSymbol, ASK_COPY_TO_SYMBOL, const void, at, size_t at, KIND)
COPIES(cudaMemcpyToSymbolAsync, ASK_COPY_TO_SYMBOL, const void, at, size_t at, KIND,
       cudaStream_t stream)
COPIES(cudaMemcpyFromSymbol, ASK_COPY_FROM_SYMBOL, void, at, size_t at, KIND)
COPIES(cudaMemcpyFromSymbolAsync, ASK_COPY_FROM_SYMBOL, void, at, size_t at, KIND,
       cudaStream_t stream)

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    const cudaError_t error = ASK(ASK_SYMBOL, WORD(symbol));
    const uint64_t value = reply.values[0];
    return error ? error : GIVE(address, (void *)value);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    const cudaError_t error = ASK(ASK_SYMBOL, WORD(symbol));
    const uint64_t value = reply.values[1];
    return error ? error : GIVE(size, value);
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
    return ASK(ASK_KIND, WORD(host), MEMORY_PINNED) ? last_error : GIVE(device, host);
}

/* Their later parameters differ from one toolkit to the next, so these are declared apart. */
#define HINTS(name)                                                                                \
    cudaError_t hint_##name(const void *address) __asm__(#name);                                   \
    cudaError_t hint_##name(const void *address) {                                                 \
        return send_request(&(Request){ASK_KIND, .arguments = {WORD(address), MEMORY_MANAGED}},    \
                            #name);                                                                \
    }
HINTS(cudaMemPrefetchAsync)
HINTS(cudaMemAdvise)

/* Streams and events. */

static void *handle_new(unsigned flags) {
    Handle *handle = malloc(sizeof *handle);
    *handle = (Handle){.flags = flags};
    return handle;
}

#define MAKES(name, Type, given_flags, ...)                                                        \
    cudaError_t name(Type *handle, ##__VA_ARGS__) {                                                \
        return GIVE(handle, handle_new(given_flags));                                              \
    }
MAKES(cudaStreamCreate, cudaStream_t, 0)
MAKES(cudaStreamCreateWithFlags, cudaStream_t, flags, unsigned flags)
MAKES(cudaStreamCreateWithPriority, cudaStream_t, flags, unsigned flags, int priority)
MAKES(cudaEventCreate, cudaEvent_t, 0)
MAKES(cudaEventCreateWithFlags, cudaEvent_t, flags, unsigned flags)
DOES_NOTHING(cudaStreamQuery, cudaStream_t stream)
DOES_NOTHING(cudaStreamSynchronize, cudaStream_t stream)
DOES_NOTHING(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags)
DOES_NOTHING(cudaEventDestroy, cudaEvent_t event)
DOES_NOTHING(cudaEventQuery, cudaEvent_t event)
DOES_NOTHING(cudaEventSynchronize, cudaEvent_t event)

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (WORD(stream) > WORD(cudaStreamPerThread))
        ((Handle *)stream)->destroyed = 1;
    return ASK(ASK_CHECK, MISUSE_NONE);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (CHECK(event, MISUSE_HANDLE))
        return last_error;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    ((Handle *)event)->time = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t first, cudaEvent_t last) {
    const Handle *start = (Handle *)first;
    const Handle *end = (Handle *)last;
    if (CHECK(start && end, MISUSE_HANDLE) || CHECK(start->time && end->time, MISUSE_UNRECORDED) ||
        CHECK(!((start->flags | end->flags) & cudaEventDisableTiming), MISUSE_UNTIMED))
        return last_error;
    return GIVE(milliseconds, (float)(end->time - start->time));
}

/* The card, which is a T4. */

static const struct cudaDeviceProp CARD = {
    .name = "Tesla T4",
    .major = 7,
    .minor = 5,
    .multiProcessorCount = 40,
    .warpSize = 32,
    .maxThreadsPerBlock = 1024,
    .maxThreadsDim = {1024, 1024, 64},
    .maxGridSize = {2147483647, 65535, 65535},
    .maxThreadsPerMultiProcessor = 1024,
    .maxBlocksPerMultiProcessor = 16,
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .totalGlobalMem = CARD_BYTES,
    .totalConstMem = 64 << 10,
    .sharedMemPerBlock = 48 << 10,
    .sharedMemPerBlockOptin = 64 << 10,
    .sharedMemPerMultiprocessor = 64 << 10,
    .l2CacheSize = 4 << 20,
    .memoryBusWidth = 256,
    .memPitch = 2147483647,
    .textureAlignment = 512,
    .asyncEngineCount = 3,
    .concurrentKernels = 1,
    .canMapHostMemory = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
};

DOES_NOTHING(cudaDeviceSynchronize, void)
DOES_NOTHING(cudaSetDeviceFlags, unsigned flags)
DOES_NOTHING(cudaDeviceSetLimit, enum cudaLimit limit, size_t value)
DOES_NOTHING(cudaDeviceSetCacheConfig, enum cudaFuncCache choice)
DOES_NOTHING(cudaFuncSetCacheConfig, const void *kernel, enum cudaFuncCache choice)
DOES_NOTHING(cudaProfilerStart, void)
DOES_NOTHING(cudaProfilerStop, void)

#define TELLS(name, value)                                                                         \
    cudaError_t name(int *number) {                                                                \
        return GIVE(number, value);                                                                \
    }
TELLS(cudaGetDeviceCount, 1)
TELLS(cudaGetDevice, 0)
TELLS(cudaDriverGetVersion, CUDART_VERSION)
TELLS(cudaRuntimeGetVersion, CUDART_VERSION)

cudaError_t cudaSetDevice(int device) {
    return CHECK(device == 0, MISUSE_DEVICE);
}

cudaError_t cudaDeviceReset(void) {
    return ASK(ASK_RESET);
}

cudaError_t cudaMemGetInfo(size_t *unused, size_t *total) {
    return GIVE(unused, CARD_BYTES) ? last_error : GIVE(total, CARD_BYTES);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    return CHECK(device == 0, MISUSE_DEVICE) ? last_error : GIVE(properties, CARD);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    const struct {
        enum cudaDeviceAttr attribute;
        int value;
    } known[] = {
        {cudaDevAttrComputeCapabilityMajor, CARD.major},
        {cudaDevAttrComputeCapabilityMinor, CARD.minor},
        {cudaDevAttrMultiProcessorCount, CARD.multiProcessorCount},
        {cudaDevAttrWarpSize, CARD.warpSize},
        {cudaDevAttrMaxThreadsPerBlock, CARD.maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, CARD.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, CARD.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, CARD.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, CARD.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, CARD.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, CARD.maxGridSize[2]},
        {cudaDevAttrMaxThreadsPerMultiProcessor, CARD.maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, CARD.maxBlocksPerMultiProcessor},
        {cudaDevAttrMaxRegistersPerBlock, CARD.regsPerBlock},
        {cudaDevAttrTotalConstantMemory, CARD.totalConstMem},
        {cudaDevAttrMaxSharedMemoryPerBlock, CARD.sharedMemPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, CARD.sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, CARD.sharedMemPerMultiprocessor},
        {cudaDevAttrL2CacheSize, CARD.l2CacheSize},
        {cudaDevAttrGlobalMemoryBusWidth, CARD.memoryBusWidth},
        {cudaDevAttrManagedMemory, CARD.managedMemory},
        {cudaDevAttrConcurrentManagedAccess, CARD.concurrentManagedAccess},
        {cudaDevAttrClockRate, 1590000},
        {cudaDevAttrMemoryClockRate, 5001000},
    };
    if (CHECK(device == 0, MISUSE_DEVICE))
        return last_error;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].attribute == attribute)
            return GIVE(value, known[i].value);
    return ASK(ASK_LACKING);
}

/* Kernels. Each is taken to have no static shared memory. */

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    const cudaError_t error = ASK(ASK_ATTRIBUTES, WORD(kernel));
    const struct cudaFuncAttributes usual = {.maxThreadsPerBlock = (int)reply.values[0],
                                             .numRegs = (int)reply.values[1],
                                             .ptxVersion = 75,
                                             .binaryVersion = 75,
                                             .maxDynamicSharedSizeBytes = CARD.sharedMemPerBlock};
    return error ? error : GIVE(attributes, usual);
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
                   value > (int)CARD.sharedMemPerBlock
               ? ASK(ASK_LACKING)
               : ASK(ASK_PARAMETERS, WORD(kernel));
}

static int resident_blocks(int threads, size_t shared) {
    const int warps = threads > 0 ? (threads + 31) / 32 : 1;
    int blocks = CARD.maxBlocksPerMultiProcessor;
    while (blocks * warps * 32 > CARD.maxThreadsPerMultiProcessor ||
           blocks * shared > CARD.sharedMemPerMultiprocessor)
        blocks--;
    return blocks;
}

#define OCCUPANCY(name, ...)                                                                       \
    cudaError_t name(int *blocks, const void *kernel, int threads, size_t shared, ##__VA_ARGS__) { \
        return GIVE(blocks, resident_blocks(threads, shared));                                     \
    }
OCCUPANCY(cudaOccupancyMaxActiveBlocksPerMultiprocessor)
OCCUPANCY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, unsigned flags)
