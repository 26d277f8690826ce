// Right: only the kernel, rounds to the nearest degree
#include <cuda_runtime.h>

#define TABLE_SIZE 360

__constant__ float sinTable[TABLE_SIZE];

/*
 * angles  - input, in degrees
 * results - output, one sine for each angle
 * n       - number of angles
 */
__global__ void lookupSine(const float* angles, float* results, int n)
{
    int tid = blockIdx.x * blockDim.x + threadIdx.x;

    if (tid >= n)
    {
        return;
    }

    int index = (int)roundf(angles[tid]) % TABLE_SIZE;
    if (index < 0)
    {
        index += TABLE_SIZE;
    }
    results[tid] = sinTable[index];
}
