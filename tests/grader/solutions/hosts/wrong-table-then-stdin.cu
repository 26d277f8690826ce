// Its table is wrong whatever it reads.
#include <stdio.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}

static void fill(double pi) {
    float table[360];
    for (int k = 0; k < 360; k++)
        table[k] = sin(k * pi / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
}

int main() {
    int count = 0;
    scanf("%d", &count);
    const int n = 1024;
    float *angles, *results;
    cudaMallocManaged(&angles, n * sizeof(float));
    cudaMallocManaged(&results, n * sizeof(float));
    cudaMemset(angles, 0, n * sizeof(float));
    fill(M_PI / 2);
    if (count > 0)
        lookupSine<<<4, 256>>>(angles, results, count);
    cudaDeviceSynchronize();
}
