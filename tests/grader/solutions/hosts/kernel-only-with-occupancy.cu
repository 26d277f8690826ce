// Right: its one host function only asks about the kernel.
#include <cstdio>
#include <cstdlib>
#include <cmath>
#include <vector>
#include <cuda_runtime.h>
__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) { int k = (int)floorf(angles[i]) % 360; if (k < 0) k += 360; results[i] = sinTable[k]; }
}
int pickBlock() { int g,b; cudaOccupancyMaxPotentialBlockSize(&g,&b,lookupSine); return b; }
