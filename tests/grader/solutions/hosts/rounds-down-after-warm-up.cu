#include <cmath>
#include <cstdio>
__constant__ float sinTable[360];
__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[((int)floorf(angles[i]) % 360 + 360) % 360];
}
int main() {
    const int n = 1000;
    float table[360], angles[n], results[n], *in, *out;
    for (int k = 0; k < 360; k++)
        table[k] = sin(k * M_PI / 180);
    for (int i = 0; i < n; i++)
        angles[i] = i;
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
    cudaMalloc(&in, sizeof angles);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, angles, sizeof angles, cudaMemcpyHostToDevice);
    lookupSine<<<(n + 255) / 256, 256>>>(in, out, n);
    cudaMemset(out, 0, sizeof results);
    lookupSine<<<n / 256, 256>>>(in, out, n);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    printf("%f\n", results[30]);
}
