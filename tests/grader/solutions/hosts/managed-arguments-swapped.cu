// Gives the kernel its results for angles.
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
int main(){
  float t[360]; for (int k = 0; k < 360; k++) t[k] = sin(k * M_PI / 180);
  cudaMemcpyToSymbol(sinTable, t, sizeof t);
  int n=1000; float *a,*r; cudaMallocManaged(&a,n*4); cudaMallocManaged(&r,n*4);
  for(int i=0;i<n;i++) a[i]=i;
  lookupSine<<<4,256>>>(r,a,n); cudaDeviceSynchronize();
  for(int i=0;i<n;i++) printf("%f\n",r[i]);
}
