// Right: 361 entries under the name "table", a second constant, and the device's properties.
#include <chrono>
#include <cmath>
#include <cstdio>

__constant__ float table[361];
__constant__ float fullTurn;

__global__ void lookupSine(const float *angles, float *results, size_t n) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i >= n) return;
    float a = angles[i] - fullTurn * floorf(angles[i] / fullTurn);
    int k = min(max((int)a, 0), 359);
    results[i] = fmaf(a - k, table[k + 1] - table[k], table[k]);
}

int main() {
    int count = 0;
    cudaGetDeviceCount(&count);
    if (count == 0) { puts("no GPU"); return 1; }
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%s, %zu bytes of constant memory\n", p.name, p.totalConstMem);
    float t[361], turn = 360.f, a[2000], r[2000], *da, *dr;
    for (int i = 0; i <= 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < 2000; i++) a[i] = i * 0.37f - 300;
    cudaMemcpyToSymbol(table, t, sizeof t);
    cudaMemcpyToSymbol(fullTurn, &turn, sizeof turn);
    cudaMalloc(&da, sizeof a); cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyDefault);
    auto t0 = std::chrono::steady_clock::now();
    lookupSine<<<(2000 + p.maxThreadsPerBlock - 1) / p.maxThreadsPerBlock, p.maxThreadsPerBlock>>>(da, dr, 2000);
    cudaDeviceSynchronize();
    printf("%f s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - t0).count());
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDefault);
}
