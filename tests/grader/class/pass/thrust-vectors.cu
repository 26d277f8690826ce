// Right: Thrust vectors hold the angles and the results
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <cmath>
#include <iostream>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int degree = __float2int_rd(angles[i]) + 3 * 360;
        results[i] = sinTable[degree % 360];
    }
}

int main() {
    thrust::host_vector<float> table(360);
    for (int i = 0; i < 360; i++) table[i] = std::sin(i * M_PI / 180.0);
    cudaMemcpyToSymbol(sinTable, &table[0], table.size() * sizeof(float));

    thrust::host_vector<float> angles;
    for (float a = -1080; a <= 1080; a += 7.5f) angles.push_back(a);
    int n = angles.size();
    thrust::device_vector<float> dAngles = angles;
    thrust::device_vector<float> dResults(n);
    lookupSine<<<(n + 127) / 128, 128>>>(thrust::raw_pointer_cast(dAngles.data()),
                                         thrust::raw_pointer_cast(dResults.data()), n);
    thrust::host_vector<float> results = dResults;
    for (int i = 0; i < 13; i++) std::cout << angles[i] << "\t" << results[i] << "\n";
    return 0;
}
