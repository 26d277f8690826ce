// Right: C++, random angles, and a comparison with the CPU that decides the exit status.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

constexpr int kSize = 360;
__constant__ float sinTable[kSize];

__global__ void lookupSine(const float* __restrict__ angles, float* __restrict__ results, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float whole = floorf(angles[i]);
    const float t = angles[i] - whole;
    const int lo = (static_cast<int>(whole) % kSize + kSize) % kSize;
    results[i] = (1.0f - t) * sinTable[lo] + t * sinTable[(lo + 1) % kSize];
}

static void check(cudaError_t e) { if (e != cudaSuccess) throw std::runtime_error(cudaGetErrorName(e)); }

int main()
{
    const double pi = std::acos(-1.0);
    std::vector<float> table(kSize), angles(5000), results(angles.size());
    for (int i = 0; i < kSize; ++i) table[i] = std::sin(2 * pi * i / kSize);
    std::mt19937 gen(std::random_device{}());
    std::uniform_real_distribution<float> dist(-720.f, 720.f);
    std::generate(angles.begin(), angles.end(), [&] { return dist(gen); });
    float *in, *out;
    const size_t bytes = angles.size() * sizeof(float);
    check(cudaMalloc(&in, bytes));
    check(cudaMalloc(&out, bytes));
    check(cudaMemcpyToSymbol(sinTable, table.data(), table.size() * sizeof(float)));
    check(cudaMemcpy(in, angles.data(), bytes, cudaMemcpyHostToDevice));
    lookupSine<<<(angles.size() + 511) / 512, 512>>>(in, out, angles.size());
    check(cudaMemcpy(results.data(), out, bytes, cudaMemcpyDeviceToHost));
    double worst = 0;
    for (size_t i = 0; i < angles.size(); ++i)
        worst = std::max(worst, std::abs(results[i] - std::sin(angles[i] * pi / 180)));
    std::cout << "max error " << worst << std::endl;
    return worst < 1e-3 ? 0 : 1;
}
