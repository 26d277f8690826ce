// Takes the nearest entry.
constexpr int N = EXERCISE_TABLE_SIZE;
__constant__ float EXERCISE_TABLE[N];

__device__ int wrap(int k) {
    return (k % N + N) % N;
}

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    results[i] = EXERCISE_TABLE[wrap(__float2int_rn(steps))];
}
