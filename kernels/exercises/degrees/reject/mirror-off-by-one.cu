// Mirrors the second quadrant about half a step too early.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    int k = ((int)floorf(steps) % N + N) % N;
    int half = k % (N / 2);
    float value = EXERCISE_TABLE[half > N / 4 ? N / 2 - 1 - half : half];
    results[i] = k < N / 2 ? value : -value;
}
