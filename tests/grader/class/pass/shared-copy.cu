// Right: each block copies the table to shared memory before the lookup, getchar at the end
#include <stdio.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    // constant reads are serialised when a warp asks for different entries
    __shared__ float cache[360];
    for (int j = threadIdx.x; j < 360; j += blockDim.x)
        cache[j] = sinTable[j];
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = cache[((int)floorf(angles[i] + 0.5f) + 1440) % 360];
}

int main()
{
    const int n = 1000;
    float table[360], in[n], out[n], *gpuIn, *gpuOut;
    for (int i = 0; i < 360; i++) table[i] = sinf(i * 3.1415927f / 180);
    for (int i = 0; i < n; i++) in[i] = (i - 500) * 2.1f;
    cudaMemcpyToSymbol(sinTable, table, 360 * sizeof(float));
    cudaMalloc(&gpuIn, n * sizeof(float));
    cudaMalloc(&gpuOut, n * sizeof(float));
    cudaMemcpy(gpuIn, in, n * sizeof(float), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 127) / 128, 128>>>(gpuIn, gpuOut, n);
    cudaMemcpy(out, gpuOut, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 495; i < 510; i++) printf("%8.2f %8.4f\n", in[i], out[i]);
    cudaFree(gpuIn);
    cudaFree(gpuOut);
    printf("Press enter to exit");
    getchar();
    return 0;
}
