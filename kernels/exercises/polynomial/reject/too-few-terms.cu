// Stops the Taylor series at degree 7.
// May be right under other settings.
__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double turns = angles[i] / EXERCISE_TURN;
    turns -= rint(turns);
    turns = fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns;
    float x = (float)(2 * M_PI * turns);
    float term = x, sum = x;
    for (int k = 3; k <= 7; k += 2) {
        term *= -x * x * (1.0f / (k * (k - 1)));
        sum += term;
    }
    results[i] = sum;
}
