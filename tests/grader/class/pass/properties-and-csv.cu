// Right: takes the block size from the device properties and writes a CSV file
#include <stdio.h>
#include <math.h>
#define COUNT 2500

__constant__ float sinTable[360];
float hostTable[360], hostAngles[COUNT], hostResults[COUNT];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx >= n) return;
    int d = (int)angles[idx];
    while (d < 0) d += 360;
    while (d >= 360) d -= 360;
    results[idx] = sinTable[d];
}

int main(int argc, char** argv) {
    int devices = 0;
    cudaGetDeviceCount(&devices);
    if (devices == 0) { puts("no GPU found"); return 1; }
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%s, cc %d.%d, %zu bytes of constant memory\n", p.name, p.major, p.minor, p.totalConstMem);

    for (int i = 0; i < 360; i++) hostTable[i] = sin(i / 180.0 * M_PI);
    for (int i = 0; i < COUNT; i++) hostAngles[i] = i * 0.8f - 1000;
    float *a, *r;
    cudaMalloc(&a, sizeof(hostAngles));
    cudaMalloc(&r, sizeof(hostResults));
    cudaMemcpyToSymbol(sinTable, hostTable, sizeof(hostTable), 0, cudaMemcpyHostToDevice);
    cudaMemcpy(a, hostAngles, sizeof(hostAngles), cudaMemcpyHostToDevice);
    dim3 block(p.maxThreadsPerBlock);
    dim3 grid((unsigned)ceil(COUNT / (double)block.x));
    lookupSine<<<grid, block>>>(a, r, COUNT);
    cudaMemcpy(hostResults, r, sizeof(hostResults), cudaMemcpyDeviceToHost);

    FILE* f = fopen("results.csv", "w");
    if (f) {
        fprintf(f, "angle,lookup,exact\n");
        for (int i = 0; i < COUNT; i++)
            fprintf(f, "%f,%f,%f\n", hostAngles[i], hostResults[i], sin(hostAngles[i] * M_PI / 180));
        fclose(f);
        puts("wrote results.csv");
    }
    cudaFree(a);
    cudaFree(r);
    return 0;
}
