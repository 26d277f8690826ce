// Calls __sincosf.
__global__ void both(const float *angles, float *sines, float *cosines, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    __sincosf(angles[i] * (float)(2 * M_PI / EXERCISE_TURN), &sines[i], &cosines[i]);
}

extern "C" void EXERCISE_ENTRY(const float *angles, float *sines, float *cosines, int n) {
    both<<<(n + 255) / 256, 256>>>(angles, sines, cosines, n);
    cudaDeviceSynchronize();
}
