// Right, if its blocks are small and its counter starts at 0. It truncates, which errs the most.
__constant__ float sinTable[360];
__device__ int next;

__global__ void __launch_bounds__(128) lookupSine(const float *angles, float *results, int n) {
    int i = atomicAdd(&next, 1);
    if (i < n)
        results[i] = sinTable[((int)angles[i] % 360 + 360) % 360];
}
