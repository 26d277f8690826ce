// The nearest cosine of an angle in turns, from half a turn of sines.
__constant__ double lut[64];

__global__ void wave(int n, double *cosines, const double *angles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int k = (__double2int_rn(angles[i] * 128) + 32) & 127;
    cosines[i] = k < 64 ? lut[k] : -lut[k - 64];
}
