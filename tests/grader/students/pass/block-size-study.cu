// Right: tries several block sizes, with a debugging printf, an assert, and results written over the angles.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <sys/time.h>

__constant__ float sinTable[360];

__global__ void lookupSine(float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int k = ((int)floorf(angles[i] + 0.5f) % 360 + 360) % 360;
        assert(k >= 0 && k < 360);
        if (i == 0) printf("first index %d\n", k);
        results[i] = sinTable[k];
    }
}

double now() { struct timeval t; gettimeofday(&t, NULL); return t.tv_sec + 1e-6 * t.tv_usec; }

int main() {
    const int n = 10000;
    static float t[360], a[n], r[n];
    float *d;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < n; i++) a[i] = i % 360;
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
    cudaMalloc(&d, sizeof(a));
    for (int threads = 32; threads <= 1024; threads *= 2) {
        cudaMemcpy(d, a, sizeof(a), cudaMemcpyHostToDevice);
        double t0 = now();
        lookupSine<<<(int)ceil((double)n / threads), threads>>>(d, d, n);
        cudaMemcpy(r, d, sizeof(r), cudaMemcpyDeviceToHost);
        printf("%4d threads: %f s\n", threads, now() - t0);
        assert(fabs(r[90] - 1) < 1e-6);
    }
    return 0;
}
