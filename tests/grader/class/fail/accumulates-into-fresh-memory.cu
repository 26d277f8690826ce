// Wrong: adds both interpolation terms into results, relying on cudaMalloc memory being zero
#include <cstdio>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int base = (int)floorf(angles[i]);
    float t = angles[i] - base;
    float weight[2] = {1.0f - t, t};
    for (int j = 0; j < 2; j++)
        results[i] += weight[j] * sinTable[(base + j + 1080) % 360];
}

int main() {
    const int n = 200;
    float table[360], a[n], r[n], *da, *dr;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = 10.7f * i - 1070;
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc(&da, sizeof(a));
    cudaMalloc(&dr, sizeof(r));
    cudaMemcpy(da, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 63) / 64, 64>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof(r), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i += 20) printf("%9.2f %9.5f %9.5f\n", a[i], r[i], sin(a[i] * M_PI / 180));
    cudaFree(da);
    cudaFree(dr);
    return 0;
}
