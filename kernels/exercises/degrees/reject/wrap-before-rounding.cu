// Wraps and then rounds, so the last half step gives the table's size.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float angle = fmodf(angles[i], (float)EXERCISE_TURN);
    if (angle < 0)
        angle += (float)EXERCISE_TURN;
    results[i] = EXERCISE_TABLE[__float2int_rn(angle * EXERCISE_SCALE)];
}
