// Stages the table through shared memory.
constexpr int N = EXERCISE_TABLE_SIZE;
constexpr int STAGED = N < 4096 ? N : 4096;
__constant__ float EXERCISE_TABLE[N];

__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    __shared__ float staged[STAGED];
    for (int k = threadIdx.x; k < STAGED; k += blockDim.x)
        staged[k] = EXERCISE_TABLE[k];
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float steps = angles[i] * EXERCISE_SCALE;
    int k = (int)floorf(steps + 0.5f) % N;
    if (k < 0)
        k += N;
    results[i] = STAGED == N || k < STAGED ? staged[k] : EXERCISE_TABLE[k];
}
