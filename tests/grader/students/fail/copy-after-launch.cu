// Wrong: the table is copied after the launch.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    float t[360], a[360], r[360], *da, *dr;
    for (int i = 0; i < 360; i++) { a[i] = i; t[i] = sin(i * M_PI / 180); }
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpyAsync(da, a, sizeof a, cudaMemcpyHostToDevice, s);
    lookupSine<<<1, 360, 0, s>>>(da, dr, 360);
    cudaMemcpyToSymbolAsync(sinTable, t, sizeof t, 0, cudaMemcpyHostToDevice, s);
    cudaMemcpyAsync(r, dr, sizeof r, cudaMemcpyDeviceToHost, s);
    cudaStreamSynchronize(s);
    printf("%f\n", r[90]);
}
