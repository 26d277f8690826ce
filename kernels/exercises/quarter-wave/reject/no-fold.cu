// Reads the table as if it held the whole turn.
// May be right under other settings.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int turn = N / 2 * 8;
    results[i] = EXERCISE_TABLE[(__float2int_rn(angles[i] * EXERCISE_SCALE) % turn + turn) % turn];
}
