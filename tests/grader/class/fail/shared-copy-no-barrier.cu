// Wrong: no __syncthreads between filling the shared copy of the table and reading it
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
    __shared__ float s[360];
    for (int k = threadIdx.x; k < 360; k += blockDim.x)
        s[k] = sinTable[k];

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = s[((int)angles[i] + 1080) % 360];
}

int main()
{
    const int n = 4096;
    static float t[360], in[n], out[n];
    float *d_in, *d_out;
    for (int i = 0; i < 360; i++) t[i] = sinf(i * 3.141593f / 180);
    for (int i = 0; i < n; i++) in[i] = rand() % 2160 - 1079.7f;
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
    cudaMalloc(&d_in, sizeof(in));
    cudaMalloc(&d_out, sizeof(out));
    cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 10; i++) printf("%f %f\n", in[i], out[i]);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}
