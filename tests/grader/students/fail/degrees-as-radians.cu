// Wrong: the table is sin(i), with no conversion to radians. Its own check notices.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    float t[360], a[100], r[100], *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sinf(i);
    for (int i = 0; i < 100; i++) a[i] = 3 * i;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    lookupSine<<<1, 128>>>(da, dr, 100);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 100; i++)
        if (fabs(r[i] - sin(a[i] * M_PI / 180)) > 1e-3) { printf("FAILED at %d\n", i); return 1; }
    puts("PASSED");
}
