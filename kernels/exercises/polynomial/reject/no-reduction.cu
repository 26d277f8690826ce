// Sums the Taylor series of the angle as it is.
// May be right under other settings.
__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = angles[i] * (float)(2 * M_PI / EXERCISE_TURN);
    float term = x, sum = x;
    for (int k = 3; k <= 11; k += 2) {
        term *= -x * x * (1.0f / (k * (k - 1)));
        sum += term;
    }
    results[i] = sum;
}
