// Wrong: for a tiny negative angle fmodf + 360 rounds to 360.0f and the kernel reads sinTable[360]
#include <cmath>
#include <cstdio>
#include <vector>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float a = fmodf(angles[i], 360.0f);
    if (a < 0.0f) a += 360.0f;
    results[i] = sinTable[(int)a];
}

int main() {
    const int n = 1441;
    std::vector<float> table(360), in(n), out(n);
    for (int i = 0; i < 360; i++) table[i] = std::sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) in[i] = -1080 + 1.5f * i;
    float *dIn, *dOut;
    cudaMemcpyToSymbol(sinTable, table.data(), 360 * sizeof(float));
    cudaMalloc(&dIn, n * sizeof(float));
    cudaMalloc(&dOut, n * sizeof(float));
    cudaMemcpy(dIn, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 255) / 256, 256>>>(dIn, dOut, n);
    cudaMemcpy(out.data(), dOut, n * sizeof(float), cudaMemcpyDeviceToHost);
    double worst = 0;
    for (int i = 0; i < n; i++) worst = std::fmax(worst, std::fabs(out[i] - std::sin(in[i] * M_PI / 180)));
    printf("max error %f: %s\n", worst, worst < 0.02 ? "PASS" : "FAIL");
    cudaFree(dIn);
    cudaFree(dOut);
}
