// ptxas unrolls the loop, and fuses a product with the next pass's sum in some passes only.
__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float angle = angles[i], tiny = angle * 1e-30f;
    asm("{ .reg .pred p; .reg .s32 k; .reg .f32 t; mov.s32 k, 0; mov.f32 t, %0;"
        "again: add.f32 %0, %0, t; mul.f32 t, %0, %0; add.s32 k, k, 1;"
        "setp.lt.s32 p, k, 4; @p bra again; }" : "+f"(tiny));
    results[i] = sinTable[(int)(angle - floorf(angle / 360) * 360) % 360] + tiny;
}
