// Reduces in float with a two-part constant, and takes degree 9 by Horner's rule.
__global__ void EXERCISE_ENTRY(const float *angles, float *results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    constexpr float HIGH = 2 / EXERCISE_TURN, LOW = 2 / EXERCISE_TURN - HIGH;
    float halves = rintf(angles[i] * HIGH);
    float x = 3.14159265f * fmaf(angles[i], LOW, fmaf(angles[i], HIGH, -halves));
    float s = x * x;
    float y = x + x * s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880))));
    results[i] = (int)halves & 1 ? -y : y;
}
