// Right: interpolates, error-check macro, time-seeded angles and a self-check against the CPU
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#define CUDA_CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { \
    fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e)); \
    exit(EXIT_FAILURE); } } while (0)

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float whole = floorf(angles[i]);
    float frac = angles[i] - whole;
    int lo = ((int)whole % 360 + 360) % 360;
    int hi = (lo + 1) % 360;
    results[i] = sinTable[lo] + frac * (sinTable[hi] - sinTable[lo]);
}

int main() {
    const int n = 10000;
    const size_t bytes = n * sizeof(float);
    srand(time(NULL));
    std::vector<float> table(360), in(n), out(n);
    for (int d = 0; d < 360; ++d) table[d] = std::sin(d * M_PI / 180.0);
    for (float& a : in) a = 2160.0 * rand() / RAND_MAX - 1080.0;

    float *d_in, *d_out;
    CUDA_CHECK(cudaMemcpyToSymbol(sinTable, table.data(), 360 * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&d_in, bytes));
    CUDA_CHECK(cudaMalloc(&d_out, bytes));
    CUDA_CHECK(cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice));
    lookupSine<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost));

    int bad = 0;
    for (int i = 0; i < n; ++i)
        if (std::fabs(out[i] - std::sin(in[i] * M_PI / 180.0)) > 1e-3) ++bad;
    printf("%s (%d mismatches)\n", bad ? "FAILED" : "PASSED", bad);
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return bad != 0;
}
