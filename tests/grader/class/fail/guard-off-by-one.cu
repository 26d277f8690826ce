// Wrong: the guard is i > n, so thread n reads and writes one past the end
#include <fstream>
#include <iostream>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > n) return;
    float f = floorf(angles[i]);
    int k = ((int)f % 360 + 360) % 360;
    float w = angles[i] - f;
    results[i] = (1 - w) * sinTable[k] + w * sinTable[(k + 1) % 360];
}

int main() {
    const int n = 1000;
    static float table[360], a[n], r[n];
    for (int i = 0; i < 360; i++) table[i] = std::sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = 2.15f * i - 1075;
    float *da, *dr;
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    lookupSine<<<(n + 255) / 256, 256>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    std::ofstream out("sines.csv");
    for (int i = 0; i < n; i++) out << a[i] << "," << r[i] << "\n";
    std::cout << "Saved sines.csv\n";
    cudaFree(da);
    cudaFree(dr);
}
