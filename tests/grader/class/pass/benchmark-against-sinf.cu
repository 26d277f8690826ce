// Right: cudaEvent benchmark of the table against a sinf kernel at four million angles
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#define N (1 << 22)
#define REPS 100

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int id = threadIdx.x + blockIdx.x * blockDim.x;
    if (id < n) results[id] = sinTable[(__float2int_rn(angles[id]) + 1080) % 360];
}

__global__ void directSine(const float* angles, float* results, int n) {
    int id = threadIdx.x + blockIdx.x * blockDim.x;
    if (id < n) results[id] = sinf(angles[id] * 0.01745329252f);
}

int main(void) {
    size_t sz = N * sizeof(float);
    float *h = (float*)malloc(sz), *h1 = (float*)malloc(sz), *h2 = (float*)malloc(sz);
    float tab[360], *d, *d1, *d2, ms1, ms2;
    for (int i = 0; i < 360; i++) tab[i] = sin(M_PI * i / 180);
    for (int i = 0; i < N; i++) h[i] = (rand() % 216001 - 108000) / 100.0f;
    cudaMemcpyToSymbol(sinTable, tab, sizeof tab);
    cudaMalloc(&d, sz); cudaMalloc(&d1, sz); cudaMalloc(&d2, sz);
    cudaMemcpy(d, h, sz, cudaMemcpyHostToDevice);

    cudaEvent_t t0, t1, t2;
    cudaEventCreate(&t0); cudaEventCreate(&t1); cudaEventCreate(&t2);
    int blocks = (N + 511) / 512;
    lookupSine<<<blocks, 512>>>(d, d1, N); // warm up
    cudaEventRecord(t0);
    for (int r = 0; r < REPS; r++) lookupSine<<<blocks, 512>>>(d, d1, N);
    cudaEventRecord(t1);
    for (int r = 0; r < REPS; r++) directSine<<<blocks, 512>>>(d, d2, N);
    cudaEventRecord(t2);
    cudaEventSynchronize(t2);
    cudaEventElapsedTime(&ms1, t0, t1);
    cudaEventElapsedTime(&ms2, t1, t2);

    cudaMemcpy(h1, d1, sz, cudaMemcpyDeviceToHost);
    cudaMemcpy(h2, d2, sz, cudaMemcpyDeviceToHost);
    float worst = 0;
    for (int i = 0; i < N; i++) worst = fmaxf(worst, fabsf(h1[i] - h2[i]));
    printf("table %.3f ms, sinf %.3f ms, max diff %g\n", ms1 / REPS, ms2 / REPS, worst);
    cudaFree(d); cudaFree(d1); cudaFree(d2);
    free(h); free(h1); free(h2);
    return 0;
}
