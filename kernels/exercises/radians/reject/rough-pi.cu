// Takes 3.14 for pi.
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
    constexpr float SCALE = N / (float)(EXERCISE_TURN * 3.14 / M_PI);
    results[i] = EXERCISE_TABLE[wrap((int)floorf(angles[i] * SCALE))];
}
