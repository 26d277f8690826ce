// Wrong: cudaMemcpyToSymbol is given the name as a string, which the runtime rejects.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

void solve(const float *angles, float *results, int n) {
    float t[360];
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180.0);
    cudaMemcpyToSymbol("sinTable", t, sizeof(t));
    lookupSine<<<(n + 255) / 256, 256>>>(angles, results, n);
}
