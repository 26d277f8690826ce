// Its grid does not grow with n.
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
void initTable() {
  float t[360]; for (int k = 0; k < 360; k++) t[k] = sin(k * M_PI / 180);
  cudaMemcpyToSymbol(sinTable, t, sizeof t);
}
void launch(const float* angles, float* results, int n) {
  lookupSine<<<16,256>>>(angles, results, n); cudaDeviceSynchronize();
}
