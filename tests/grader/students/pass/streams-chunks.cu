// Right: pinned memory, and a launch for each of four chunks in its own stream.
#include <stdio.h>
#include <math.h>
#define N 4000
#define STREAMS 4

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

int main() {
    float *h_in, *h_out, *d_in, *d_out;
    static float table[360];
    cudaMallocHost(&h_in, N * sizeof(float));
    cudaHostAlloc(&h_out, N * sizeof(float), cudaHostAllocDefault);
    cudaMalloc(&d_in, N * sizeof(float));
    cudaMalloc(&d_out, N * sizeof(float));
    for (int i = 0; i < 360; i++) table[i] = (float)sin(i * M_PI / 180.0);
    for (int i = 0; i < N; i++) h_in[i] = 0.25f * i;
    cudaStream_t s[STREAMS];
    cudaEvent_t ready;
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    for (int k = 0; k < STREAMS; k++) cudaStreamCreate(&s[k]);
    cudaMemcpyToSymbolAsync(sinTable, table, sizeof table, 0, cudaMemcpyHostToDevice, s[0]);
    cudaEventRecord(ready, s[0]);
    int chunk = N / STREAMS;
    for (int k = 0; k < STREAMS; k++) {
        int off = k * chunk;
        cudaStreamWaitEvent(s[k], ready, 0);
        cudaMemcpyAsync(d_in + off, h_in + off, chunk * sizeof(float), cudaMemcpyHostToDevice, s[k]);
        lookupSine<<<(chunk + 255) / 256, 256, 0, s[k]>>>(d_in + off, d_out + off, chunk);
        cudaMemcpyAsync(h_out + off, d_out + off, chunk * sizeof(float), cudaMemcpyDeviceToHost, s[k]);
    }
    for (int k = 0; k < STREAMS; k++) { cudaStreamSynchronize(s[k]); cudaStreamDestroy(s[k]); }
    printf("sin(90) = %f\n", h_out[360]);
    cudaFreeHost(h_in); cudaFreeHost(h_out); cudaFree(d_in); cudaFree(d_out);
    return 0;
}
