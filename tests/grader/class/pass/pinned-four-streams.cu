// Right: pinned memory, four streams that wait on an event for the table upload, uneven last chunk
#include <algorithm>
#include <cmath>
#include <cstdio>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int k = static_cast<int>(floorf(angles[i])) % 360;
  results[i] = sinTable[k < 0 ? k + 360 : k];
}

int main() {
  constexpr int kN = 100003, kStreams = 4;
  float *table, *h_in, *h_out, *d_in, *d_out;
  cudaMallocHost(&table, 360 * sizeof(float));
  cudaMallocHost(&h_in, kN * sizeof(float));
  cudaHostAlloc(&h_out, kN * sizeof(float), cudaHostAllocDefault);
  cudaMalloc(&d_in, kN * sizeof(float));
  cudaMalloc(&d_out, kN * sizeof(float));
  for (int i = 0; i < 360; ++i) table[i] = std::sin(i * M_PI / 180);
  for (int i = 0; i < kN; ++i) h_in[i] = -1080.0 + 2160.0 * i / (kN - 1);

  cudaStream_t s[kStreams];
  for (auto& st : s) cudaStreamCreateWithFlags(&st, cudaStreamNonBlocking);
  cudaEvent_t ready;
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
  cudaMemcpyToSymbolAsync(sinTable, table, 360 * sizeof(float), 0, cudaMemcpyHostToDevice, s[0]);
  cudaEventRecord(ready, s[0]);

  const int chunk = (kN + kStreams - 1) / kStreams;
  for (int c = 0; c < kStreams; ++c) {
    int off = c * chunk, len = std::min(chunk, kN - off);
    cudaMemcpyAsync(d_in + off, h_in + off, len * sizeof(float), cudaMemcpyHostToDevice, s[c]);
    cudaStreamWaitEvent(s[c], ready, 0);
    lookupSine<<<(len + 255) / 256, 256, 0, s[c]>>>(d_in + off, d_out + off, len);
    cudaMemcpyAsync(h_out + off, d_out + off, len * sizeof(float), cudaMemcpyDeviceToHost, s[c]);
  }
  for (auto& st : s) cudaStreamSynchronize(st);
  for (int i = 0; i < kN; i += 9091) std::printf("%10.3f %8.4f\n", h_in[i], h_out[i]);

  for (auto& st : s) cudaStreamDestroy(st);
  cudaEventDestroy(ready);
  cudaFree(d_in); cudaFree(d_out);
  cudaFreeHost(table); cudaFreeHost(h_in); cudaFreeHost(h_out);
}
