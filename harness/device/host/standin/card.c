/* The runtime's functions for the card, which is a T4. */
#include "calls.h"

#include <stddef.h>
#include <string.h>

/* An attribute, the member of cudaDeviceProp that says the same, and its values: an array has those
 * of the attributes that follow. Any other is 0. */
#define FACT(attribute, member, ...)                                                               \
    {                                                                                              \
        cudaDevAttr##attribute, offsetof(struct cudaDeviceProp, member), {                         \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#if CUDART_VERSION < 13000
#define OLD_FACT FACT
#else
#define OLD_FACT(attribute, member, value)                                                         \
    {                                                                                              \
        cudaDevAttr##attribute, 0, {                                                               \
            value                                                                                  \
        }                                                                                          \
    }
#endif
static const struct Fact {
    unsigned attribute, offset;
    int values[3];
} FACTS[] = {
    FACT(MaxThreadsPerBlock, maxThreadsPerBlock, 1024),
    FACT(MaxBlockDimX, maxThreadsDim, 1024, 1024, 64),
    FACT(MaxGridDimX, maxGridSize, 2147483647, 65535, 65535),
    FACT(MaxSharedMemoryPerBlock, sharedMemPerBlock, 48 << 10),
    FACT(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, 64 << 10),
    FACT(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, 64 << 10),
    FACT(TotalConstantMemory, totalConstMem, 64 << 10),
    FACT(WarpSize, warpSize, 32),
    FACT(MaxPitch, memPitch, 2147483647),
    FACT(MaxRegistersPerBlock, regsPerBlock, 65536),
    FACT(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 65536),
    FACT(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, 1024),
    FACT(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, 16),
    FACT(MultiProcessorCount, multiProcessorCount, 40),
    FACT(ComputeCapabilityMajor, major, 7),
    FACT(ComputeCapabilityMinor, minor, 5),
    FACT(GlobalMemoryBusWidth, memoryBusWidth, 256),
    FACT(L2CacheSize, l2CacheSize, 4 << 20),
    FACT(AsyncEngineCount, asyncEngineCount, 3),
    FACT(PciDeviceId, pciDeviceID, 4),
    FACT(EccEnabled, ECCEnabled, 1),
    FACT(CanMapHostMemory, canMapHostMemory, 1),
    FACT(ConcurrentKernels, concurrentKernels, 1),
    FACT(UnifiedAddressing, unifiedAddressing, 1),
    FACT(ManagedMemory, managedMemory, 1),
    FACT(ConcurrentManagedAccess, concurrentManagedAccess, 1),
    FACT(StreamPrioritiesSupported, streamPrioritiesSupported, 1),
    FACT(GlobalL1CacheSupported, globalL1CacheSupported, 1),
    FACT(LocalL1CacheSupported, localL1CacheSupported, 1),
    FACT(ComputePreemptionSupported, computePreemptionSupported, 1),
    FACT(CooperativeLaunch, cooperativeLaunch, 1),
    FACT(HostRegisterSupported, hostRegisterSupported, 1),
    FACT(MemoryPoolsSupported, memoryPoolsSupported, 1),
    FACT(TextureAlignment, textureAlignment, 512),
    FACT(TexturePitchAlignment, texturePitchAlignment, 32),
    FACT(SurfaceAlignment, surfaceAlignment, 512),
    FACT(MaxTexture1DWidth, maxTexture1D, 131072),
    FACT(MaxTexture2DWidth, maxTexture2D, 131072, 65536),
    FACT(MaxTexture3DWidth, maxTexture3D, 16384, 16384, 16384),
    FACT(MaxTexture1DLayeredWidth, maxTexture1DLayered, 32768, 2048),
    FACT(MaxTexture2DLayeredWidth, maxTexture2DLayered, 32768, 32768, 2048),
    OLD_FACT(ClockRate, clockRate, 1590000),
    OLD_FACT(MemoryClockRate, memoryClockRate, 5001000),
    OLD_FACT(GpuOverlap, deviceOverlap, 1),
    OLD_FACT(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 32),
};

/* Gives an attribute, and fills in all properties. An int is the low half of a size_t. */
static int describe_card(unsigned attribute, struct cudaDeviceProp *card) {
    int value = 0;
    *card = (struct cudaDeviceProp){"Tesla T4", .totalGlobalMem = CARD_BYTES};
    for (const struct Fact *fact = FACTS; fact < FACTS + sizeof FACTS / sizeof *FACTS; fact++)
        for (unsigned i = 0; i < 3 && fact->values[i]; i++) {
            if (fact->offset)
                memcpy((char *)card + fact->offset + i * sizeof value, &fact->values[i],
                       sizeof value);
            value = fact->attribute + i == attribute ? fact->values[i] : value;
        }
    return value;
}

#define SELECT CHECK(device == 0, MISUSE_DEVICE)
TWINS(cudaGetDeviceProperties, _v2, (struct cudaDeviceProp *to, int device), SELECT ?: CHECK(to, MISUSE_NULL) ?: describe_card(0, to))
CALL(cudaDeviceGetAttribute, (int *to, unsigned attribute, int device),
     GIVE_AFTER(SELECT, to, describe_card(attribute, &(struct cudaDeviceProp){0})))
CALL(cudaSetDevice, (int device), SELECT)
CALL(cudaGetDevice, (int *to), GIVE(to, 0))
CALL(cudaGetDeviceCount, (int *to), GIVE(to, 1))
CALL(cudaDriverGetVersion, (int *to), GIVE(to, CUDART_VERSION))
CALL(cudaRuntimeGetVersion, (int *to), GIVE(to, CUDART_VERSION))
CALL(cudaMemGetInfo, (size_t * unused, size_t *all),
     GIVE(unused, CARD_BYTES) ?: GIVE(all, CARD_BYTES))
CALL(cudaDeviceReset, (void), ASK(ASK_RESET))
CALL(cudaProfilerStart, (void), SUCCEED)
CALL(cudaProfilerStop, (void), SUCCEED)

/* Settings are kept, and change nothing. The limits are by cudaLimit. */
static size_t limits[8] = {1024, 1 << 20, 8 << 20, 2, 2048, 64};
static unsigned device_flags, cache_choice;
CALL(cudaDeviceSetLimit, (unsigned limit, size_t value), (limits[limit % 8] = value, SUCCEED))
CALL(cudaDeviceGetLimit, (size_t * to, unsigned limit), GIVE(to, limits[limit % 8]))
CALL(cudaSetDeviceFlags, (unsigned flags), (device_flags = flags, SUCCEED))
CALL(cudaGetDeviceFlags, (unsigned *to), GIVE(to, device_flags | cudaDeviceMapHost))
CALL(cudaDeviceSetCacheConfig, (unsigned choice), (cache_choice = choice, SUCCEED))
CALL(cudaDeviceGetCacheConfig, (unsigned *to), GIVE(to, cache_choice))
