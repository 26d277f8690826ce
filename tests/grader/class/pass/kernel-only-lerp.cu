// Right: only the kernel and device functions, interpolates after a float wrap
#include <math.h>

__constant__ float sinTable[360];

__device__ __forceinline__ float normalise(float deg) {
  float r = fmodf(deg, 360.0f);
  if (r < 0.0f) r += 360.0f;
  // the addition can round up to a full turn
  if (r >= 360.0f) r = 0.0f;
  return r;
}

__device__ __forceinline__ float blend(float a, float b, float t) {
  return fmaf(t, b - a, a);
}

__global__ void lookupSine(const float* angles, float* results, int n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (unsigned)n) {
    float deg = normalise(angles[i]);
    int left = (int)deg;
    int right = left == 359 ? 0 : left + 1;
    results[i] = blend(sinTable[left], sinTable[right], deg - left);
  }
}
