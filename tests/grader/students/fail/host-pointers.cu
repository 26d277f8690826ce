// Wrong: the kernel is given the host arrays, not the device ones.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    int n = 256;
    float t[360], *d_angles, *d_results;
    float *h_angles = (float *)malloc(n * sizeof(float)), *h_results = (float *)malloc(n * sizeof(float));
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) h_angles[i] = i;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&d_angles, n * sizeof(float));
    cudaMalloc(&d_results, n * sizeof(float));
    cudaMemcpy(d_angles, h_angles, n * sizeof(float), cudaMemcpyHostToDevice);
    lookupSine<<<1, n>>>(h_angles, h_results, n);
    cudaMemcpy(h_results, d_results, n * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%f\n", h_results[30]);
}
