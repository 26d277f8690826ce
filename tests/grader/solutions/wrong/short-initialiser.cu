__constant__ float sinTable[360] = {0, 0.017452f, 0.034899f};
__global__ void lookupSine(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}
