// Right: writes its results to a file, and gives up where it cannot.
#include <stdio.h>
#include <math.h>
#define N 720

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < n) {
        int a = (int)angles[id];
        while (a < 0) a += 360;
        while (a >= 360) a -= 360;
        results[id] = sinTable[a];
    }
}

int main() {
    float t[360], a[N], r[N], *da, *dr;
    for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
    for (int i = 0; i < N; i++) a[i] = i;
    cudaMalloc(&da, sizeof(a));
    cudaMalloc(&dr, sizeof(r));
    cudaMemcpyToSymbol(sinTable, t, sizeof(t));
    cudaMemcpy(da, a, sizeof(a), cudaMemcpyHostToDevice);
    lookupSine<<<3, 256>>>(da, dr, N);
    cudaMemcpy(r, dr, sizeof(r), cudaMemcpyDeviceToHost);
    FILE *f = fopen("results.csv", "w");
    if (!f) { perror("results.csv"); return 1; }
    for (int i = 0; i < N; i++) fprintf(f, "%f,%f\n", a[i], r[i]);
    fclose(f);
    return 0;
}
