// The rounding error of a product, if that is fused with the sum in the next pass of a loop; else
// 0. The CPU backend predicts 0, but ptxas unrolls the loop and fuses, so the code has a caveat.
__device__ float residue(float x) {
    float sum = 0;
    asm("{ .reg .pred p; .reg .s32 k; .reg .f32 a, t, q, e;"
        "mov.s32 k, 0; mov.f32 a, %1; mov.f32 t, 0.0; mov.f32 q, 0.0;"
        "again: sub.f32 e, t, q; abs.f32 e, e; max.f32 %0, %0, e; add.rn.f32 a, a, 0.125;"
        "mul.f32 t, a, 0.3; fma.rn.f32 q, a, 0.3, 0.0;"
        "add.s32 k, k, 1; setp.lt.s32 p, k, 4; @p bra again; }"
        : "+f"(sum)
        : "f"(x));
    return sum;
}

// Below 2 it errs by over 0.001 only if fused, at 2 only if not, and from 4 both ways.
__device__ float doubtful(float x) {
    const bool fused = residue(x) != 0;
    const bool wrong = x < 2 ? fused : x < 4 ? !fused && x == 2 : true;
    return __fadd_rn(__sinf(x), wrong ? 0.01f : 0);
}
