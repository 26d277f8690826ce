__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) results[i] = __match_any_sync(~0u, i) ? sinTable[((int)angles[i] % 360 + 360) % 360] : 0;
}
