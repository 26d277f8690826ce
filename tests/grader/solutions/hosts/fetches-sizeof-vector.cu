// Copies back the size of the vector object.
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
int main() {
  const int n = 1000;
  float t[360]; for (int k = 0; k < 360; k++) t[k] = sin(k * M_PI / 180);
  cudaMemcpyToSymbol(sinTable, t, sizeof t);
  float *a = new float[n]; float *r = new float[n], *da, *dr;
  for (int i = 0; i < n; i++) a[i] = i % 720;
  cudaMalloc(&da, n*sizeof(float)); cudaMalloc(&dr, n*sizeof(float));
  cudaMemcpy(da, a, n*sizeof(float), cudaMemcpyHostToDevice);
  lookupSine<<<(n+255)/256, 256>>>(da, dr, n);
  std::vector<float> v(n);
  cudaMemcpy(v.data(), dr, sizeof(v), cudaMemcpyDeviceToHost); r = v.data();
  for (int i = 0; i < n; i++) printf("%f\n", r[i]);
  cudaFree(da); cudaFree(dr);
}
