// Reads only the first quadrant, by the symmetries.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int k = __float2int_rn(fabsf(angles[i] * EXERCISE_SCALE)) % N;
    bool negative = angles[i] < 0 && !EXERCISE_COSINE;
    if (N % 2 == 0) { // an odd size has no entry at half a turn
        negative ^= k >= N / 2;
        k %= N / 2;
        negative ^= EXERCISE_COSINE && k > N / 4;
        k = k > N / 4 ? N / 2 - k : k;
    }
    results[i] = negative ? -EXERCISE_TABLE[k] : EXERCISE_TABLE[k];
}
