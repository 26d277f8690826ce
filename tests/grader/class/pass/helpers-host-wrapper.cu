// Right: no main, one wrapper that takes host arrays and returns a CUDA status
#include <cuda_runtime.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int d = (int)fmodf(angles[i], 360.0f);
    results[i] = sinTable[d < 0 ? d + 360 : d];
}

cudaError_t sineWithCuda(const float* angles, float* results, int n)
{
    float table[360];
    float *da = NULL, *dr = NULL;
    size_t bytes = (size_t)n * sizeof(float);
    cudaError_t st;

    for (int i = 0; i < 360; i++) table[i] = sinf(i * 0.017453293f);
    if ((st = cudaMemcpyToSymbol(sinTable, table, sizeof table)) != cudaSuccess) goto done;
    if ((st = cudaMalloc((void**)&da, bytes)) != cudaSuccess) goto done;
    if ((st = cudaMalloc((void**)&dr, bytes)) != cudaSuccess) goto done;
    if ((st = cudaMemcpy(da, angles, bytes, cudaMemcpyHostToDevice)) != cudaSuccess) goto done;
    lookupSine<<<(n - 1) / 512 + 1, 512>>>(da, dr, n);
    if ((st = cudaGetLastError()) != cudaSuccess) goto done;
    st = cudaMemcpy(results, dr, bytes, cudaMemcpyDeviceToHost);
done:
    cudaFree(da);
    cudaFree(dr);
    return st;
}
