// Wrong: the initialiser copies sizeof(pointer) bytes, so only two table entries reach the device
#include <cuda_runtime.h>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int d = __float2int_rn(angles[i]) % 360;
    if (d < 0) d += 360;
    results[i] = sinTable[d];
}

void setupTable() {
    float* values = new float[360];
    for (int d = 0; d < 360; ++d) {
        values[d] = std::sin(d * M_PI / 180.0);
    }
    cudaMemcpyToSymbol(sinTable, values, sizeof(values));
    delete[] values;
}

void runSineKernel(const float* d_in, float* d_out, int count) {
    lookupSine<<<(count + 127) / 128, 128>>>(d_in, d_out, count);
    cudaDeviceSynchronize();
}
