// Wrong: the host wrapper takes ceil of an integer division, so the last partial block is never launched
#include <cuda_runtime.h>
#include <math.h>
#define BLOCK 256

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[((int)floorf(angles[i]) % 360 + 360) % 360];
}

void computeSines(const float* h_angles, float* h_results, int n)
{
    float table[360], *d_angles, *d_results;
    size_t size = n * sizeof(float);
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180.0);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc((void**)&d_angles, size);
    cudaMalloc((void**)&d_results, size);
    cudaMemcpy(d_angles, h_angles, size, cudaMemcpyHostToDevice);

    int blocks = (int)ceil(n / BLOCK);
    lookupSine<<<blocks, BLOCK>>>(d_angles, d_results, n);

    cudaMemcpy(h_results, d_results, size, cudaMemcpyDeviceToHost);
    cudaFree(d_angles);
    cudaFree(d_results);
}
