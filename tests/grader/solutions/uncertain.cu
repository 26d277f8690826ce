// Whether ptxas fuses the product with the sum in the caller is not known.
__constant__ float sinTable[360];
__device__ __noinline__ float turns(float angle) { return floorf(angle / 360) * 360; }
__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = sinTable[(int)(angles[i] - turns(angles[i])) % 360];
}
