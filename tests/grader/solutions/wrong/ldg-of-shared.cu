// Reads its staged table with __ldg, which is for global memory alone.
__global__ void lookupSine(const float *angles, float *results, int n) {
    __shared__ float staged[360];
    for (int k = threadIdx.x; k < 360; k += blockDim.x)
        staged[k] = sinTable[k];
    __syncthreads();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = __ldg(&staged[(__float2int_rn(__ldg(&angles[i])) % 360 + 360) % 360]);
}
