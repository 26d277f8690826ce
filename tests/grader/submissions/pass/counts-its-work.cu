// Threads take their elements from a counter, which starts at 0 in each run of the program.
__constant__ float sinTable[360];
__device__ int next;

__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = atomicAdd(&next, 1);
    if (i < n)
        results[i] = sinTable[((int)floorf(angles[i]) % 360 + 360) % 360];
}
