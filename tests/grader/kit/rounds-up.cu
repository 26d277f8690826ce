// Errs by no more than rounding down does, so only the tighter tolerance catches it.
__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[((int)ceilf(angles[i]) % 360 + 360) % 360];
}
