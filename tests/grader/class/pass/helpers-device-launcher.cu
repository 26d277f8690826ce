// Right: no main, a table initialiser and a launcher that takes device arrays
#include <cuda_runtime.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int d = (int)floorf(angles[i]);
        results[i] = sinTable[((d % 360) + 360) % 360];
    }
}

// Call once before the first launch.
void initSinTable() {
    float h[360];
    for (int d = 0; d < 360; d++) h[d] = (float)sin(d * M_PI / 180.0);
    cudaMemcpyToSymbol(sinTable, h, sizeof(h));
}

void launchLookup(const float* d_angles, float* d_results, int n) {
    const int threads = 256;
    lookupSine<<<(n + threads - 1) / threads, threads>>>(d_angles, d_results, n);
    cudaDeviceSynchronize();
}
