// Interpolates with the two weights swapped.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    float whole = floorf(steps);
    float weight = steps - whole;
    int k = ((int)whole % N + N) % N;
    results[i] = weight * EXERCISE_TABLE[k] + (1 - weight) * EXERCISE_TABLE[(k + 1) % N];
}
