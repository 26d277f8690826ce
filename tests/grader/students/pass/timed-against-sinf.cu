// Right: times 100 launches over a million angles against a second kernel that calls sinf.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

#define PI 3.14159265358979f
__constant__ float sinTable[360];

__global__ void directSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinf(angles[i] * PI / 180.0f);
}

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int deg = (int)floorf(angles[i]) % 360;
        results[i] = sinTable[(deg + 360) % 360];
    }
}

int main() {
    const int n = 1 << 20, reps = 100;
    float table[360], ms, *d_a, *d_r, *a = new float[n];
    for (int i = 0; i < 360; i++) table[i] = sinf(i * PI / 180.0f);
    for (int i = 0; i < n; i++) a[i] = 360.0f * rand() / RAND_MAX;
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc(&d_a, n * sizeof(float));
    cudaMalloc(&d_r, n * sizeof(float));
    cudaMemcpy(d_a, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaEvent_t start, stop;
    cudaEventCreate(&start); cudaEventCreate(&stop);
    dim3 block(256), grid((n + block.x - 1) / block.x);

    lookupSine<<<grid, block>>>(d_a, d_r, n);  // warm up
    cudaEventRecord(start);
    for (int r = 0; r < reps; r++) lookupSine<<<grid, block>>>(d_a, d_r, n);
    cudaEventRecord(stop); cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    printf("table: %.3f ms\n", ms / reps);

    cudaEventRecord(start);
    for (int r = 0; r < reps; r++) directSine<<<grid, block>>>(d_a, d_r, n);
    cudaEventRecord(stop); cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    printf("sinf:  %.3f ms\n", ms / reps);
    delete[] a;
    return 0;
}
