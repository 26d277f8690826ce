// Folds the angle into the first quarter, and then truncates.
constexpr int N = EXERCISE_TABLE_SIZE;
constexpr int QUARTER = N / 2 * 2; // steps; an even size has no entry for the peak
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = fmodf(fabsf(angles[i] * EXERCISE_SCALE), 4 * QUARTER);
    bool negative = (angles[i] < 0) != (steps >= 2 * QUARTER);
    steps = fmodf(steps, 2 * QUARTER);
    int entry = (int)fminf(steps, 2 * QUARTER - steps);
    float value = entry == N ? 1 : EXERCISE_TABLE[entry];
    results[i] = negative ? -value : value;
}
