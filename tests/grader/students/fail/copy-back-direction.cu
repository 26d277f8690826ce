// Wrong: the results are copied back with the source and destination swapped.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    const int n = 512;
    float t[360], a[n], r[n] = {0}, *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = i;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    lookupSine<<<2, 256>>>(da, dr, n);
    cudaMemcpy(dr, r, sizeof r, cudaMemcpyDeviceToHost);
    printf("%f\n", r[30]);
}
