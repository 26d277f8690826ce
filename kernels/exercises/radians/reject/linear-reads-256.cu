// Interpolates without wrapping the second entry.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__device__ int wrap(int k) {
    return (k % N + N) % N;
}

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    float weight = steps - floorf(steps);
    int k = wrap((int)floorf(steps));
    results[i] = (1 - weight) * EXERCISE_TABLE[k] + weight * EXERCISE_TABLE[k + 1];
}
