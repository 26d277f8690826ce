// Copies its angles to the device, and gives the kernel the original.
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
void launch(const float* h_angles, float* h_results, int n) {
  float *d_a, *d_r; cudaMalloc(&d_a,n*4); cudaMalloc(&d_r,n*4);
  cudaMemcpy(d_a,h_angles,n*4,cudaMemcpyHostToDevice);
  lookupSine<<<(n+255)/256,256>>>(h_angles, d_r, n);
  cudaMemcpy(h_results,d_r,n*4,cudaMemcpyDeviceToHost);
}
