// Right: times each block size with chrono against a CPU sinf loop, size from an optional argument
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char* file, int line) {
   if (code != cudaSuccess) { fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line); exit(code); }
}
using Clock = std::chrono::steady_clock;
static double msSince(Clock::time_point t) { return std::chrono::duration<double, std::milli>(Clock::now() - t).count(); }

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
   int i = blockIdx.x * blockDim.x + threadIdx.x;
   if (i >= n) return;
   int k = (int)floorf(angles[i]);
   k -= 360 * (k / 360);
   if (k < 0) k += 360;
   results[i] = sinTable[k];
}

int main(int argc, char* argv[]) {
   int n = argc > 1 ? atoi(argv[1]) : 1000000;
   std::vector<float> a(n), cpu(n), gpu(n);
   float tab[360], *da, *dr;
   for (int i = 0; i < 360; i++) tab[i] = sin(i * M_PI / 180);
   for (int i = 0; i < n; i++) a[i] = (i % 8641) * 0.25f - 1080;
   auto t = Clock::now();
   for (int i = 0; i < n; i++) cpu[i] = sinf(a[i] * 0.0174532925f);
   printf("cpu: %.2f ms\n", msSince(t));

   gpuErrchk(cudaMemcpyToSymbol(sinTable, tab, sizeof(tab)));
   gpuErrchk(cudaMalloc(&da, n * sizeof(float)));
   gpuErrchk(cudaMalloc(&dr, n * sizeof(float)));
   gpuErrchk(cudaMemcpy(da, a.data(), n * sizeof(float), cudaMemcpyHostToDevice));
   for (int b = 32; b <= 1024; b *= 2) {
      gpuErrchk(cudaMemset(dr, 0, n * sizeof(float)));
      t = Clock::now();
      for (int r = 0; r < 5; r++) lookupSine<<<(n + b - 1) / b, b>>>(da, dr, n);
      gpuErrchk(cudaDeviceSynchronize());
      printf("block %4d: %.3f ms\n", b, msSince(t) / 5);
   }
   gpuErrchk(cudaMemcpy(gpu.data(), dr, n * sizeof(float), cudaMemcpyDeviceToHost));
   double sum = 0;
   for (int i = 0; i < n; i++) sum += fabs(gpu[i] - cpu[i]);
   printf("mean error %g\n", sum / n);
   cudaFree(da); cudaFree(dr);
}
