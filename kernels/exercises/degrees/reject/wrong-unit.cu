// Takes the angle for radians, or radians for degrees.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    constexpr float SCALE = N / (EXERCISE_TURN == 2 * M_PI ? 360 : 2 * M_PI);
    int k = ((int)floorf(angles[i] * SCALE) % N + N) % N;
    results[i] = EXERCISE_TABLE[k];
}
