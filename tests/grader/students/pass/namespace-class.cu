// Right: a namespace, static symbols, a buffer class and a table filled once.
#include <array>
#include <cmath>
#include <cstdio>

namespace lab3 {
static __constant__ float sinTable[360];

__device__ __forceinline__ int wrap(int k) { k %= 360; return k + (k < 0) * 360; }

static __global__ void lookupSine(const float *angles, float *results, int n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (unsigned)n) results[i] = sinTable[wrap((int)rintf(angles[i]))];
}

template <typename T> class DeviceBuffer {
 public:
  explicit DeviceBuffer(size_t n) { cudaMalloc(&p_, n * sizeof(T)); }
  ~DeviceBuffer() { cudaFree(p_); }
  T *get() const { return p_; }
 private:
  T *p_ = nullptr;
};

void ensureTable() {
  static bool done = false;
  if (done) return;
  std::array<float, 360> t;
  for (size_t i = 0; i < t.size(); i++) t[i] = std::sin(i * M_PI / 180);
  cudaMemcpyToSymbol(sinTable, t.data(), sizeof(t));
  done = true;
}
}  // namespace lab3

int main() {
  std::array<float, 6> in = {0, 30, 45, 90, -90, 450}, out;
  lab3::DeviceBuffer<float> a(in.size()), r(in.size());
  lab3::ensureTable();
  cudaMemcpy(a.get(), in.data(), sizeof(in), cudaMemcpyHostToDevice);
  lab3::lookupSine<<<1, in.size()>>>(a.get(), r.get(), in.size());
  cudaMemcpy(out.data(), r.get(), sizeof(out), cudaMemcpyDeviceToHost);
  for (float y : out) std::printf("%f\n", y);
}
