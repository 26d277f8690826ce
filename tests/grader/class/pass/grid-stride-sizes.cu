// Right: grid-stride loop, tried at several sizes with a full grid each time
#include <cstdio>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* __restrict__ angles, float* __restrict__ results, int n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < (size_t)n; i += stride) {
        int k = (int)rintf(angles[i]) % 360;
        k += (k < 0) * 360;
        results[i] = sinTable[k];
    }
}

static bool trySize(int n) {
    float *a = new float[n], *r = new float[n], *da, *dr;
    for (int i = 0; i < n; i++) a[i] = fmod(i * 37.3, 2160.0) - 1080.0;
    cudaMalloc(&da, sizeof(float) * n);
    cudaMalloc(&dr, sizeof(float) * n);
    cudaMemcpy(da, a, sizeof(float) * n, cudaMemcpyHostToDevice);
    lookupSine<<<(n - 1) / 256 + 1, 256>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof(float) * n, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok = ok && fabs(r[i] - sin(a[i] * M_PI / 180)) < 0.01;
    cudaFree(da); cudaFree(dr);
    delete[] a; delete[] r;
    return ok;
}

int main() {
    float t[360];
    for (int i = 0; i < 360; i++) t[i] = sin(2 * M_PI * i / 360);
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
    const int sizes[] = {1, 255, 256, 257, 65537};
    for (int n : sizes) printf("n = %d: %s\n", n, trySize(n) ? "ok" : "MISMATCH");
}
