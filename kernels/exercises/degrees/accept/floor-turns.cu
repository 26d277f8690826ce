// Wraps by the fraction of a turn, which can land one entry low on a whole step.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float turns = angles[i] / (float)EXERCISE_TURN;
    turns -= floorf(turns);
    results[i] = EXERCISE_TABLE[(int)(turns * N) % N];
}
