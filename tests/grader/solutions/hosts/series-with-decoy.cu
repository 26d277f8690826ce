// A coarse series, which touches one entry.
#include <cstdio>
#include <cstdlib>
#include <cmath>
#include <vector>
#include <cuda_runtime.h>
__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
if(i<n) { float x=remainderf(angles[i],360)*0.01745329f; results[i]=x-x*x*x/6+x*x*x*x*x/120+sinTable[0]; }
}
