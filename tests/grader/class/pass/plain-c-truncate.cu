// Right: plain C, truncates and wraps with an integer remainder, ends with system("pause")
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#define PI 3.14159265

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
    {
        int deg = (int)angles[i] % 360;
        if (deg < 0) deg += 360;
        results[i] = sinTable[deg];
    }
}

int main()
{
    const int size = 8;
    float a[size] = { 0, 30, 45.5f, 90, -90, 360, 750, -1080 };
    float r[size] = { 0 };
    float t[360];
    float *dev_a = 0, *dev_r = 0;

    for (int i = 0; i < 360; i++) t[i] = (float)sin(i * PI / 180);
    cudaSetDevice(0);
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
    cudaMalloc((void**)&dev_a, sizeof(a));
    cudaMalloc((void**)&dev_r, sizeof(r));
    cudaMemcpy(dev_a, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<1, size>>>(dev_a, dev_r, size);
    cudaMemcpy(r, dev_r, sizeof(r), cudaMemcpyDeviceToHost);
    for (int i = 0; i < size; i++) printf("sin(%.1f) = %f\n", a[i], r[i]);
    cudaFree(dev_a);
    cudaFree(dev_r);
    cudaDeviceReset();
    system("pause");
    return 0;
}
