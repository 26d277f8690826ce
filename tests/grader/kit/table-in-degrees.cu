// A right kernel, whose main gives degrees to sin and ends by calling exit.
#include <math.h>
#include <stdlib.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}

int main(int argc, char **argv) {
    float entries[360];
    for (int k = 0; k < 360; k++)
        entries[k] = (float)sin((double)k);
    cudaMemcpyToSymbol(sinTable, entries, sizeof entries);
    exit(0);
}
