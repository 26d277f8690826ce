// Wrong: n / 256 blocks miss the last 232 of 1000 angles.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    const int n = 1000, threads = 256;
    float t[360], a[n], r[n], *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = i;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    int blocks = ceil(n / threads);
    lookupSine<<<blocks, threads>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    printf("%f\n", r[30]);
}
