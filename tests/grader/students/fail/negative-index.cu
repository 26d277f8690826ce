// Wrong: a negative angle gives a negative index. Its own angles are all positive.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[(int)angles[i] % 360];
}

int main() {
    float t[360], *a, *r;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMallocManaged(&a, 720 * sizeof(float));
    cudaMallocManaged(&r, 720 * sizeof(float));
    for (int i = 0; i < 720; i++) a[i] = i;
    lookupSine<<<3, 256>>>(a, r, 720);
    cudaDeviceSynchronize();
    printf("%f\n", r[450]);
}
