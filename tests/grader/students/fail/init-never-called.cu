// Wrong: the function that fills the table is never called.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

void initTable() {
    float t[360];
    for (int i = 0; i < 360; i++) t[i] = sinf(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
}

int main() {
    int n = 2048;
    float *a, *r;
    cudaMallocManaged(&a, n * sizeof(float));
    cudaMallocManaged(&r, n * sizeof(float));
    for (int i = 0; i < n; i++) a[i] = rand() % 360;
    lookupSine<<<n / 256, 256>>>(a, r, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < 5; i++) printf("%f -> %f\n", a[i], r[i]);
}
