// Calls sinf.
__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    results[i] = sinf(angles[i] * (float)(2 * M_PI / EXERCISE_TURN));
}
