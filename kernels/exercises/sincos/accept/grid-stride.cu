// Calls __sinf and __cosf, for a few elements in each thread.
__global__ void both(const float *angles, float *sines, float *cosines, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float x = angles[i] * (float)(2 * M_PI / EXERCISE_TURN);
        sines[i] = __sinf(x);
        cosines[i] = __cosf(x);
    }
}

extern "C" void EXERCISE_ENTRY(const float *angles, float *sines, float *cosines, int n) {
    both<<<(n + 1023) / 1024, 256>>>(angles, sines, cosines, n);
    cudaDeviceSynchronize();
}
