// Forgets that the second half turn is negative.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
constexpr int QUARTER = N / 2 * 2; // steps; an even size has no entry for the peak
__constant__ float EXERCISE_TABLE[N];

__device__ float at_step(int k) {
    k = (k % (4 * QUARTER) + 4 * QUARTER) % (4 * QUARTER);
    int half = k % (2 * QUARTER);
    int entry = half > QUARTER ? 2 * QUARTER - half : half;
    float value = entry == N ? 1 : EXERCISE_TABLE[entry];
    return value;
}

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    results[i] = at_step(__float2int_rn(steps));
}
