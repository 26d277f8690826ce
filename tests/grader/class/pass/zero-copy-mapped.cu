// Right: mapped pinned memory, so the kernel writes straight to the host, and an event to wait on
#include <stdio.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[(unsigned)(angles[i] + 1080.0f) % 360u];
}

int main() {
    int n = 2161;
    float table[360], *in, *out, *inDev, *outDev;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    cudaHostAlloc((void**)&in, n * sizeof(float), cudaHostAllocMapped);
    cudaHostAlloc((void**)&out, n * sizeof(float), cudaHostAllocMapped);
    cudaHostGetDevicePointer((void**)&inDev, in, 0);
    cudaHostGetDevicePointer((void**)&outDev, out, 0);
    for (int i = 0; i < n; i++) in[i] = i - 1080;
    for (int i = 0; i < 360; i++) table[i] = sin(i * 3.14159 / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));

    cudaEvent_t finished;
    cudaEventCreate(&finished);
    lookupSine<<<(n + 191) / 192, 192>>>(inDev, outDev, n);
    cudaEventRecord(finished, 0);
    cudaEventSynchronize(finished);

    for (int i = 0; i < n; i += 135) printf("sin(%5.0f) = % .4f\n", in[i], out[i]);
    cudaEventDestroy(finished);
    cudaFreeHost(in);
    cudaFreeHost(out);
    return 0;
}
