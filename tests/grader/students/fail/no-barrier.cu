// Wrong: no __syncthreads between filling shared memory and reading it.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    __shared__ float s[360];
    if (threadIdx.x < 360) s[threadIdx.x] = sinTable[threadIdx.x];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = s[((int)angles[i] % 360 + 360) % 360];
}

void solve(const float *angles, float *results, int n) {
    float t[360];
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    lookupSine<<<(n + 383) / 384, 384>>>(angles, results, n);
}
