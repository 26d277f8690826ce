// Wrong: the download stream waits on the upload event instead of the kernel's, so the copy back races the kernel
#include <cmath>
#include <cstdio>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)angles[i] % 360 + 360) % 360];
}

int main() {
    const int n = 200000;
    const size_t bytes = n * sizeof(float);
    float table[360], *hIn, *hOut, *dIn, *dOut;
    for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMallocHost(&hIn, bytes); cudaMallocHost(&hOut, bytes);
    cudaMalloc(&dIn, bytes); cudaMalloc(&dOut, bytes);
    for (int i = 0; i < n; i++) hIn[i] = (i * 13) % 2160 - 1079.5f;

    cudaStream_t up, work, down;
    cudaEvent_t uploaded, computed;
    cudaStreamCreate(&up); cudaStreamCreate(&work); cudaStreamCreate(&down);
    cudaEventCreate(&uploaded); cudaEventCreate(&computed);

    cudaMemcpyAsync(dIn, hIn, bytes, cudaMemcpyHostToDevice, up);
    cudaEventRecord(uploaded, up);
    cudaStreamWaitEvent(work, uploaded, 0);
    lookupSine<<<(n + 255) / 256, 256, 0, work>>>(dIn, dOut, n);
    cudaEventRecord(computed, work);
    cudaStreamWaitEvent(down, uploaded, 0);
    cudaMemcpyAsync(hOut, dOut, bytes, cudaMemcpyDeviceToHost, down);
    cudaDeviceSynchronize();

    for (int i = 0; i < 8; i++) printf("%f -> %f\n", hIn[i], hOut[i]);
    cudaFree(dIn); cudaFree(dOut);
    cudaFreeHost(hIn); cudaFreeHost(hOut);
    return 0;
}
