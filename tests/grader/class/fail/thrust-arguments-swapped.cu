// Wrong: passes the output array as angles and the input array as results
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <cmath>
#include <cstdio>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int d = (int)roundf(angles[i]) % 360;
    results[i] = sinTable[(d + 360) % 360];
}

int main() {
    const int n = 300;
    float table[360];
    for (int i = 0; i < 360; i++) table[i] = std::sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    thrust::host_vector<float> h(n);
    for (int i = 0; i < n; i++) h[i] = 7.f * i - 1000.f;
    thrust::device_vector<float> src = h, dst(n);
    lookupSine<<<(n + 63) / 64, 64>>>(dst.data().get(), src.data().get(), n);
    thrust::host_vector<float> answer = dst;
    for (int i = 0; i < n; i += 30) printf("%g %g\n", h[i], answer[i]);
    return 0;
}
