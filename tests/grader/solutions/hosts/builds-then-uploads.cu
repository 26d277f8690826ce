// Right: one helper computes the table, and another copies it.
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
float h_table[360];
void buildTable() { for (int k=0;k<360;k++) h_table[k]=sin(k*M_PI/180); }
void uploadTable() { cudaMemcpyToSymbol(sinTable, h_table, sizeof h_table); }
