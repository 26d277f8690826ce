// Right: a kernel computes the table, which is then copied from device memory to the symbol.
#include <cstdio>

__constant__ float sinTable[360];

__global__ void buildTable(float *t) { t[threadIdx.x] = sinpif(threadIdx.x / 180.0f); }

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float a = fmodf(angles[i], 360.0f);
    if (a < 0.0f) a += 360.0f;
    results[i] = sinTable[(int)(a + 0.5f) % 360];
}

void solve(const float *angles, float *results, int n) {
    float *scratch;
    cudaMalloc(&scratch, 360 * sizeof(float));
    buildTable<<<1, 360>>>(scratch);
    cudaMemcpyToSymbol(sinTable, scratch, 360 * sizeof(float), 0, cudaMemcpyDeviceToDevice);
    int minGrid, block;
    cudaOccupancyMaxPotentialBlockSize(&minGrid, &block, lookupSine);
    lookupSine<<<(n + block - 1) / block, block>>>(angles, results, n);
    cudaDeviceSynchronize();
    cudaFree(scratch);
}
