// Wrong: the buffer class allocates count bytes instead of count * sizeof(T)
#include <cmath>
#include <iostream>
#include <vector>

__constant__ float sinTable[360];

template <class T>
struct GpuArray {
    T* ptr;
    size_t count;
    explicit GpuArray(size_t c) : count(c) { cudaMalloc(&ptr, count); }
    ~GpuArray() { cudaFree(ptr); }
    void put(const T* src) { cudaMemcpy(ptr, src, count * sizeof(T), cudaMemcpyHostToDevice); }
    void get(T* dst) { cudaMemcpy(dst, ptr, count * sizeof(T), cudaMemcpyDeviceToHost); }
};

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[(__float2int_rn(angles[i]) + 1080) % 360];
}

int main() {
    const int n = 4000;
    float table[360];
    for (int i = 0; i < 360; ++i) table[i] = std::sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; ++i) x[i] = i * 0.5f - 1000;
    GpuArray<float> dx(n), dy(n);
    dx.put(x.data());
    lookupSine<<<(n + 255) / 256, 256>>>(dx.ptr, dy.ptr, n);
    dy.get(y.data());
    for (int i = 0; i < n; i += 400) std::cout << x[i] << ": " << y[i] << '\n';
}
