// A kernel with accesses of two floats, which a compiler for sm_100 could pack.
__global__ void double_up(const float *in, float *out, int n) {
    const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 1 < n) {
        const float2 x = *(const float2 *)(in + i);
        *(float2 *)(out + i) = make_float2(sinf(2 * x.x), sinf(2 * x.y));
    } else if (i < n) {
        out[i] = sinf(2 * in[i]);
    }
}
