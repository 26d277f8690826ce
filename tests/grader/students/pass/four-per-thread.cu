// Right: each thread takes four angles, so the grid is a quarter of the usual one.
#include <math.h>
#define PER_THREAD 4
#define BLOCK 128

__constant__ float sinTable[360];

__global__ void __launch_bounds__(BLOCK) lookupSine(const float *angles, float *results, int n) {
    int base = blockIdx.x * BLOCK * PER_THREAD + threadIdx.x;
#pragma unroll
    for (int j = 0; j < PER_THREAD; j++) {
        int i = base + j * BLOCK;
        if (i < n) results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
    }
}

void solve(const float *angles, float *results, int n) {
    float t[360];
    for (int i = 0; i < 180; i++) { t[i] = sin(i * M_PI / 180); t[i + 180] = -t[i]; }
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    lookupSine<<<(n + BLOCK * PER_THREAD - 1) / (BLOCK * PER_THREAD), BLOCK>>>(angles, results, n);
}
