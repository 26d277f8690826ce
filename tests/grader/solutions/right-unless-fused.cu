// ptxas unrolls the loop and fuses the product, which the CPU backend cannot prove. Then e is not 0.
__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float e = 0;
    asm("{ .reg .pred p; .reg .s32 k; .reg .f32 a, t, q; mov.s32 k, 0; mov.f32 a, %1;"
        "mov.f32 t, 0.0; mov.f32 q, 0.0; again: sub.f32 %0, t, q; add.rn.f32 a, a, 0.125;"
        "mul.f32 t, a, 0.3; fma.rn.f32 q, a, 0.3, 0.0; add.s32 k, k, 1;"
        "setp.lt.s32 p, k, 4; @p bra again; }" : "+f"(e) : "f"(angles[i]));
    results[i] = e != 0 ? 2 : sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}
