// A complete program, with the host code that fills the table and launches the kernel.
#include <math.h>
#include <stdio.h>

constexpr int TABLE_SIZE = EXERCISE_TABLE_SIZE;
constexpr int COUNT = 1024;

__constant__ float EXERCISE_TABLE[TABLE_SIZE];

__device__ int tableIndex(float angle) {
    int k = __float2int_rn(angle * EXERCISE_SCALE) % TABLE_SIZE;
    return k < 0 ? k + TABLE_SIZE : k;
}

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = EXERCISE_TABLE[tableIndex(angles[i])];
}

static double wave(double radians) {
    return EXERCISE_COSINE ? cos(radians) : sin(radians);
}

int main() {
    float host_entries[TABLE_SIZE];
    for (int k = 0; k < TABLE_SIZE; k++)
        host_entries[k] = (float)wave(2 * M_PI * k / TABLE_SIZE);
    float *angles, *results;
    if (cudaMemcpyToSymbol(EXERCISE_TABLE, host_entries, sizeof host_entries) != cudaSuccess ||
        cudaMallocManaged(&angles, COUNT * sizeof(float)) != cudaSuccess ||
        cudaMallocManaged(&results, COUNT * sizeof(float)) != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
        return 1;
    }
    for (int i = 0; i < COUNT; i++)
        angles[i] = (float)(EXERCISE_TURN * i / COUNT);

    EXERCISE_ENTRY<<<(COUNT + 255) / 256, 256>>>(angles, results, COUNT);
    if (cudaDeviceSynchronize() != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
        return 1;
    }

    double worst = 0;
    for (int i = 0; i < COUNT; i++)
        worst = fmax(worst, fabs(results[i] - wave(2 * M_PI * i / COUNT)));
    printf("largest error: %g\n", worst);
    cudaFree(angles);
    cudaFree(results);
    return 0;
}
