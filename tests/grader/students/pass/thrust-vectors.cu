// Right: Thrust holds the memory.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <cmath>
#include <cstdio>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)nearbyintf(angles[i]) % 360 + 360) % 360];
}

int main() {
    const int n = 1024;
    thrust::host_vector<float> t(360), a(n);
    for (int i = 0; i < 360; i++) t[i] = std::sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = i;
    cudaMemcpyToSymbol(sinTable, t.data(), 360 * sizeof(float));
    thrust::device_vector<float> da = a, dr(n);
    lookupSine<<<n / 256, 256>>>(thrust::raw_pointer_cast(da.data()), thrust::raw_pointer_cast(dr.data()), n);
    thrust::host_vector<float> r = dr;
    printf("%f\n", r[30]);
}
