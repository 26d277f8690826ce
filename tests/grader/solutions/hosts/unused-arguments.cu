// Crashes before its launch. It declares argv, and has no use for argv[1].
#include <stdio.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}

int main(int argc, char *argv[]) {
    printf("%s starts\n", argv[0]);
    float *angles;
    cudaMalloc(&angles, 256 * sizeof(float));
    angles[0] = 30;
    lookupSine<<<1, 256>>>(angles, angles, 256);
}
