// Its blocks all stage their angles in one array.
__device__ float staged[1024];
__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[threadIdx.x] = i < n ? angles[i] : 0;
    __syncthreads();
    if (i < n)
        results[i] = sinTable[(__float2int_rn(staged[threadIdx.x]) % 360 + 360) % 360];
}
