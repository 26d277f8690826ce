// Wrong: cudaMemcpy in place of cudaMemcpyToSymbol. Its own check stops it before the launch.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[((int)roundf(angles[i]) % 360 + 360) % 360];
}

#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line) {
    if (code != cudaSuccess) { fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line); exit(code); }
}

int main() {
    float t[360], a[512], r[512], *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < 512; i++) a[i] = i;
    gpuErrchk(cudaMemcpy(sinTable, t, sizeof(t), cudaMemcpyHostToDevice));
    gpuErrchk(cudaMalloc(&da, sizeof(a)));
    gpuErrchk(cudaMalloc(&dr, sizeof(r)));
    gpuErrchk(cudaMemcpy(da, a, sizeof(a), cudaMemcpyHostToDevice));
    lookupSine<<<2, 256>>>(da, dr, 512);
    gpuErrchk(cudaMemcpy(r, dr, sizeof(r), cudaMemcpyDeviceToHost));
    printf("%f\n", r[30]);
}
