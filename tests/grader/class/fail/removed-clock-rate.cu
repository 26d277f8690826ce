// Wrong: does not compile, it prints cudaDeviceProp::clockRate, which CUDA 13 removed
#include <stdio.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)angles[i] % 360 + 360) % 360];
}

int main(void) {
    cudaDeviceProp prop;
    cudaGetDeviceProperties(&prop, 0);
    printf("%s at %d kHz\n", prop.name, prop.clockRate);

    float table[360], a[5] = {-400, -30, 0, 60, 1000}, r[5], *da, *dr;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc((void**)&da, sizeof(a));
    cudaMalloc((void**)&dr, sizeof(r));
    cudaMemcpy(da, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<1, 5>>>(da, dr, 5);
    cudaMemcpy(r, dr, sizeof(r), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 5; i++) printf("%f\n", r[i]);
    cudaFree(da);
    cudaFree(dr);
    return 0;
}
