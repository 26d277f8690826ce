// Wrong: one block of 2048 threads, so the launch fails.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

#define N 2048
int main() {
    static float t[360], a[N], r[N];
    float *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < N; i++) a[i] = i * 0.5f;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    lookupSine<<<1, N>>>(da, dr, N);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    printf("%f\n", r[60]);
}
