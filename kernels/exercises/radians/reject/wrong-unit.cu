// Takes the angle for degrees, or degrees for radians.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__device__ int wrap(int k) {
    return (k % N + N) % N;
}

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    constexpr float SCALE = N / (EXERCISE_TURN == 360 ? 6.2831853f : 360.0f);
    results[i] = EXERCISE_TABLE[wrap((int)floorf(angles[i] * SCALE))];
}
