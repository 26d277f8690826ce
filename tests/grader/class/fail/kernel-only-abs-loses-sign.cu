// Wrong: wraps with abs, so negative angles get the opposite sign
#include <cuda_runtime.h>
#include <stdlib.h>

__constant__ float sinTable[360];

// Turns an angle into a position in the table
__device__ int toIndex(float angle)
{
    int whole = (int)roundf(angle);
    return abs(whole) % 360;
}

__global__ void lookupSine(const float* angles, float* results, int n)
{
    // global thread number
    int tid = blockIdx.x * blockDim.x + threadIdx.x;

    // skip the spare threads
    if (tid < n)
    {
        int index = toIndex(angles[tid]);
        results[tid] = sinTable[index];
    }
}
