// Right: a class fills the table in its constructor and asks the occupancy API for a block size
#include <cassert>
#include <cmath>
#include <fstream>
#include <iostream>
#include <vector>

__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n);

class SineLookup {
    int blockSize = 0;
public:
    SineLookup() {
        std::vector<float> t;
        for (int d = 0; d < 360; d++) t.push_back(std::sin(d * std::atan(1.0) / 45));
        cudaMemcpyToSymbol(sinTable, t.data(), t.size() * sizeof(float));
        int minGrid;
        cudaOccupancyMaxPotentialBlockSize(&minGrid, &blockSize, lookupSine, 0, 0);
    }
    std::vector<float> operator()(const std::vector<float>& in) const {
        int n = in.size();
        std::vector<float> out(n);
        float *a, *r;
        cudaMalloc(&a, n * sizeof *a);
        cudaMalloc(&r, n * sizeof *r);
        cudaMemcpy(a, in.data(), n * sizeof *a, cudaMemcpyHostToDevice);
        lookupSine<<<(n + blockSize - 1) / blockSize, blockSize>>>(a, r, n);
        cudaMemcpy(out.data(), r, n * sizeof *r, cudaMemcpyDeviceToHost);
        cudaFree(a);
        cudaFree(r);
        return out;
    }
};

int main() {
    SineLookup sine;
    std::vector<float> in{30, -30, 90, 450, -1079.5f, 1080, -1e-8f};
    auto out = sine(in);
    std::ofstream csv("sine_output.csv");
    for (size_t i = 0; i < in.size(); i++) {
        assert(std::fabs(out[i] - std::sin(in[i] * M_PI / 180)) < 0.02);
        csv << in[i] << ',' << out[i] << '\n';
    }
    std::cout << "all tests passed" << std::endl;
}

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n) results[i] = sinTable[(360 + int(angles[i]) % 360) % 360];
}
