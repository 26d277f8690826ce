// Right: table built from one quadrant rounded to four decimals, mirrored to the other three
#include <iostream>
#include <iomanip>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float a = angles[i];
        float s = sinTable[(int)(fabsf(a) + 0.5f) % 360];
        results[i] = a < 0 ? -s : s;   // sine is odd
    }
}

int main() {
    float table[360];
    for (int d = 0; d <= 90; d++) {
        float v = std::round(std::sin(d * M_PI / 180) * 10000) / 10000;
        table[d] = v;
        table[180 - d] = v;
        if (d > 0) table[180 + d] = table[360 - d] = -v;
    }
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));

    float angles[] = {-1080, -725.4f, -270, -1e-6f, 0, 30, 135, 359.9f, 400, 1080};
    const int n = sizeof(angles) / sizeof(angles[0]);
    float results[n], *dA, *dR;
    cudaMalloc(&dA, sizeof(angles));
    cudaMalloc(&dR, sizeof(results));
    cudaMemcpy(dA, angles, sizeof(angles), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 31) / 32, 32>>>(dA, dR, n);
    cudaMemcpy(results, dR, sizeof(results), cudaMemcpyDeviceToHost);
    std::cout << std::fixed << std::setprecision(4);
    for (int i = 0; i < n; i++) std::cout << std::setw(12) << angles[i] << std::setw(10) << results[i] << "\n";
    cudaFree(dA);
    cudaFree(dR);
    return 0;
}
