// Right, if it is given its argument.
#include <stdlib.h>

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

int main(int, char **argv) {
    const int n = atoi(argv[1]);
    float *angles, *results;
    cudaMallocManaged(&angles, 1024 * sizeof(float));
    cudaMallocManaged(&results, 1024 * sizeof(float));
    cudaMemset(angles, 0, 1024 * sizeof(float));
    fill(M_PI);
    lookupSine<<<4, 256>>>(angles, results, min(n, 1024));
    cudaDeviceSynchronize();
}
