// Right, with its own name for the table, its own block size, a reset, and no return statement.
#include <math.h>

__constant__ float waves[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    extern __shared__ float staged[];
    if (threadIdx.x < 360)
        staged[threadIdx.x] = waves[threadIdx.x];
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = staged[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}

int main() {
    float entries[360], *angles, *results;
    for (int k = 0; k < 360; k++)
        entries[k] = (float)sin(k * M_PI / 180);
    cudaMemcpyToSymbol(waves, entries, sizeof entries);
    cudaMalloc(&angles, sizeof entries);
    cudaMalloc(&results, sizeof entries);
    cudaMemset(angles, 0, sizeof entries);
    lookupSine<<<1, 360, sizeof entries>>>(angles, results, 360);
    cudaMemcpy(entries, results, sizeof entries, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
}
