// Wrong: i / 180 is an integer division, so the whole table is about zero
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)angles[i] % 360 + 360) % 360];
}

int main()
{
    float table[360], a[6] = {0, 30, 90, 180, -45, 800}, r[6];
    float *d_a, *d_r;
    for (int i = 0; i < 360; i++)
        table[i] = sin(i / 180 * M_PI);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc((void**)&d_a, sizeof(a));
    cudaMalloc((void**)&d_r, sizeof(r));
    cudaMemcpy(d_a, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<1, 6>>>(d_a, d_r, 6);
    cudaMemcpy(r, d_r, sizeof(r), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 6; i++) printf("sin %g = %g\n", a[i], r[i]);
    cudaFree(d_a);
    cudaFree(d_r);
    system("pause");
    return 0;
}
