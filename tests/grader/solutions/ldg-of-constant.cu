// Right, unless a GPU minds a global load from constant memory.
__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = __ldg(&sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360]);
}
