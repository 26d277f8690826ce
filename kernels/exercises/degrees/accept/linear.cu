// Interpolates between two entries, and wraps both.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    float whole = floorf(steps);
    float weight = steps - whole;
    int k = (int)whole % N;
    if (k < 0)
        k += N;
    results[i] = (1 - weight) * EXERCISE_TABLE[k] + weight * EXERCISE_TABLE[(k + 1) % N];
}
