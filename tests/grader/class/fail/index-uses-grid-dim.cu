// Wrong: the thread index multiplies by gridDim.x instead of blockDim.x, unseen at its own 32 by 32 launch
#include <cstdio>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * gridDim.x + threadIdx.x;
    if (i < n) {
        int d = (int)floorf(angles[i]) % 360;
        if (d < 0) d += 360;
        results[i] = sinTable[d];
    }
}

int main() {
    const int n = 1024, threads = 32;
    float table[360], a[n], r[n], *da, *dr;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = 2.0f * i - 1024;
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc(&da, sizeof(a));
    cudaMalloc(&dr, sizeof(r));
    cudaMemcpy(da, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<(n + threads - 1) / threads, threads>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof(r), cudaMemcpyDeviceToHost);
    int errors = 0;
    for (int i = 0; i < n; i++) errors += fabs(r[i] - sin(a[i] * M_PI / 180)) > 0.02;
    printf("%d errors\n", errors);
    cudaFree(da);
    cudaFree(dr);
    return 0;
}
