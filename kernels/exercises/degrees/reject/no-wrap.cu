// Does not wrap the angle.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    results[i] = EXERCISE_TABLE[(int)steps];
}
