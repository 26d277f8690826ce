// Right: solve() gives the kernel dynamic shared memory for a copy of the table.
#include <cuda_runtime.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    extern __shared__ float cache[];
    for (int k = threadIdx.x; k < 360; k += blockDim.x) cache[k] = sinTable[k];
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = cache[(__float2int_rd(angles[i]) % 360 + 360) % 360];
}

extern "C" void solve(const float *angles, float *results, int n) {
    float h[360];
    for (int k = 0; k < 360; k++) h[k] = sinf(k * (float)M_PI / 180.f);
    cudaMemcpyToSymbol(sinTable, h, sizeof(h));
    lookupSine<<<(n + 63) / 64, 64, 360 * sizeof(float)>>>(angles, results, n);
    cudaDeviceSynchronize();
}
