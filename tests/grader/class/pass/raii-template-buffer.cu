// Right: templated RAII device buffer, exceptions and std::random
#include <array>
#include <cmath>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

__constant__ float sinTable[360];

namespace {
void check(cudaError_t e) {
    if (e != cudaSuccess) throw std::runtime_error(cudaGetErrorString(e));
}

template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t n) : n_(n) { check(cudaMalloc(&p_, n * sizeof(T))); }
    ~DeviceBuffer() { cudaFree(p_); }
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    void upload(const std::vector<T>& v) { check(cudaMemcpy(p_, v.data(), n_ * sizeof(T), cudaMemcpyDefault)); }
    std::vector<T> download() const {
        std::vector<T> v(n_);
        check(cudaMemcpy(v.data(), p_, n_ * sizeof(T), cudaMemcpyDefault));
        return v;
    }
    T* get() { return p_; }
private:
    T* p_ = nullptr;
    size_t n_;
};

template <int M>
__host__ __device__ constexpr int wrap(int v) { return (v % M + M) % M; }
}

__global__ void lookupSine(const float* angles, float* results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[wrap<360>(static_cast<int>(lrintf(angles[i])))];
}

int main() try {
    std::array<float, 360> table;
    for (size_t d = 0; d < table.size(); ++d) table[d] = std::sin(d * M_PI / 180);
    check(cudaMemcpyToSymbol(sinTable, table.data(), sizeof(table)));
    const int n = 5000;
    std::mt19937 gen(std::random_device{}());
    std::uniform_real_distribution<float> dist(-1080.f, 1080.f);
    std::vector<float> angles(n);
    for (auto& a : angles) a = dist(gen);
    DeviceBuffer<float> in(n), out(n);
    in.upload(angles);
    lookupSine<<<(n + 255) / 256, 256>>>(in.get(), out.get(), n);
    check(cudaGetLastError());
    const auto results = out.download();
    for (int i = 0; i < 5; ++i) std::cout << "sin(" << angles[i] << ") ~ " << results[i] << '\n';
    return 0;
} catch (const std::exception& e) {
    std::cerr << e.what() << '\n';
    return 1;
}
