// Wrong: sizeof a std::vector is 24 bytes, so only 6 entries are copied.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <vector>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

void solve(const float *angles, float *results, int n) {
    std::vector<float> t;
    for (int deg = 0; deg < 360; deg++) t.push_back(sin(deg * M_PI / 180));
    cudaMemcpyToSymbol(sinTable, t.data(), sizeof(t));
    lookupSine<<<(n + 255) / 256, 256>>>(angles, results, n);
    cudaDeviceSynchronize();
}
