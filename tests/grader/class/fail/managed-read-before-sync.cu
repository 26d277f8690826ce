// Wrong: reads the managed results straight after the launch, without synchronising
#include <chrono>
#include <cmath>
#include <iostream>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) results[i] = sinTable[(int(floorf(angles[i])) + 1080) % 360];
}

int main() {
  const int n = 50000;
  float table[360], *angles, *results;
  for (int i = 0; i < 360; i++) table[i] = std::sin(i * M_PI / 180);
  cudaMemcpyToSymbol(sinTable, table, sizeof(table));
  cudaMallocManaged(&angles, n * sizeof(float));
  cudaMallocManaged(&results, n * sizeof(float));
  for (int i = 0; i < n; i++) angles[i] = i * 0.04f - 1000;

  auto t0 = std::chrono::steady_clock::now();
  lookupSine<<<(n + 255) / 256, 256>>>(angles, results, n);
  auto t1 = std::chrono::steady_clock::now();

  for (int i = 0; i < n; i += 5000) std::cout << angles[i] << " " << results[i] << "\n";
  std::cout << "took " << std::chrono::duration<double>(t1 - t0).count() << " s\n";
  cudaFree(angles);
  cudaFree(results);
  return 0;
}
