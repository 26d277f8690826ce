// Wrong: times the kernel but never brings the results back to the host
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        results[i] = sinTable[(__float2int_rz(angles[i]) + 1080) % 360];
}

int main() {
    int n = 1 << 20;
    float table[360], *d_a, *d_r, ms;
    float* a = (float*)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) a[i] = rand() % 2161 - 1080;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc(&d_a, n * sizeof(float));
    cudaMalloc(&d_r, n * sizeof(float));
    cudaMemcpy(d_a, a, n * sizeof(float), cudaMemcpyHostToDevice);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    for (int k = 0; k < 10; k++) lookupSine<<<(n + 255) / 256, 256>>>(d_a, d_r, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    printf("%d sines in %.3f ms\n", n, ms / 10);
    cudaFree(d_a);
    cudaFree(d_r);
    free(a);
    return 0;
}
