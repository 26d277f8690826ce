// Right: managed memory, and a size from the command line with a default.
#include <cstdio>
#include <cstdlib>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n)
{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int k = __float2int_rn(angles[i]) % 360;
    results[i] = sinTable[k < 0 ? k + 360 : k];
  }
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 1 << 16;
  int dev, sms;
  cudaGetDevice(&dev);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, dev);
  float *a, *r, t[360];
  cudaMallocManaged(&a, n * sizeof(float));
  cudaMallocManaged(&r, n * sizeof(float));
  for (int i = 0; i < 360; i++) t[i] = sin(i * 3.14159265 / 180);
  for (int i = 0; i < n; i++) a[i] = rand() % 720 - 360;
  cudaMemcpyToSymbol(sinTable, t, 360 * sizeof(float));
  lookupSine<<<2 * sms, 256>>>(a, r, n);
  cudaDeviceSynchronize();
  printf("%s: sin(%g) = %g\n", argv[0], a[0], r[0]);
  cudaFree(a);
  cudaFree(r);
}
