// Right, with a size from standard input, and only in blocks of 128.
#include <stdio.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * 128 + threadIdx.x;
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
    int n;
    if (scanf("%d", &n) != 1 || n > 1024)
        return 1;
    float *angles, *results;
    cudaMallocManaged(&angles, 1024 * sizeof(float));
    cudaMallocManaged(&results, 1024 * sizeof(float));
    cudaMemset(angles, 0, 1024 * sizeof(float));
    fill(M_PI);
    lookupSine<<<8, 128>>>(angles, results, n);
    cudaDeviceSynchronize();
}
