// The upper half of a 16-bit product by a constant, as nvcc writes a division of a short.
__device__ float high_product(short x) {
    short high;
    asm("mul.hi.s16 %0, %1, 23302;" : "=h"(high) : "h"(x));
    return high;
}
