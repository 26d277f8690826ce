// Wrong: the copy back is given n rather than n * sizeof(float), so only a quarter of the results arrive
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <time.h>
#define CHECK(x) do { cudaError_t e = x; if (e) { printf("CUDA error: %s\n", cudaGetErrorString(e)); exit(1); } } while (0)

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx < n) {
        int d = (int)angles[idx] % 360;
        results[idx] = sinTable[d < 0 ? d + 360 : d];
    }
}

int main(void) {
    int n = 2048;
    float table[360], *d_in, *d_out;
    float* in = (float*)malloc(n * sizeof(float));
    float* out = (float*)calloc(n, sizeof(float));
    srand(time(0));
    for (int i = 0; i < n; i++) in[i] = (rand() % 21601 - 10800) / 10.0f;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    CHECK(cudaMemcpyToSymbol(sinTable, table, sizeof(table)));
    CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CHECK(cudaMalloc(&d_out, n * sizeof(float)));
    CHECK(cudaMemcpy(d_in, in, n * sizeof(float), cudaMemcpyHostToDevice));
    lookupSine<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out, d_out, n, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 10; i++) printf("sin(%.1f) = %.4f\n", in[i], out[i]);
    cudaFree(d_in); cudaFree(d_out);
    free(in); free(out);
    return 0;
}
