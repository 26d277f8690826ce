// Right: plain C, with every call checked.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <cuda_runtime.h>

#define TABLE_SIZE 360
#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { \
    fprintf(stderr, "%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(e)); exit(EXIT_FAILURE); } } while (0)

__constant__ float sinTable[TABLE_SIZE];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int idx = (int)angles[i] % TABLE_SIZE;
        if (idx < 0) idx += TABLE_SIZE;
        results[i] = sinTable[idx];
    }
}

int main(void) {
    const int n = 1000;
    size_t bytes = n * sizeof(float);
    float table[TABLE_SIZE];
    for (int i = 0; i < TABLE_SIZE; i++) table[i] = sinf(i * M_PI / 180.0f);
    CHECK(cudaMemcpyToSymbol(sinTable, table, sizeof(table)));
    float *h_a = (float *)malloc(bytes), *h_r = (float *)malloc(bytes), *d_a, *d_r;
    for (int i = 0; i < n; i++) h_a[i] = i - 500;
    CHECK(cudaMalloc((void **)&d_a, bytes));
    CHECK(cudaMalloc((void **)&d_r, bytes));
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    lookupSine<<<(n + 127) / 128, 128>>>(d_a, d_r, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(h_r, d_r, bytes, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 10; i++) printf("sin(%.0f) = %f\n", h_a[i], h_r[i]);
    CHECK(cudaFree(d_a)); CHECK(cudaFree(d_r));
    free(h_a); free(h_r);
    CHECK(cudaDeviceReset());
    return 0;
}
