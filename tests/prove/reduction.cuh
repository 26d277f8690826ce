// The two results of CUDA's reduction of a large double. The call of sin makes nvcc define it.

#if __CUDA_ARCH__ >= 1000
#define RESULT_ALIGNMENT "16"
#else
#define RESULT_ALIGNMENT "8"
#endif

__device__ inline double reduction(double x, bool give_quadrant) {
    if (fabs(x) < 1)
        return sin(1 / x);
    double angle;
    int quadrant;
    asm("{ .param .b64 argument; .param .align " RESULT_ALIGNMENT " .b8 results[16];"
        "st.param.f64 [argument], %2;"
        "call.uni (results), __internal_trig_reduction_slowpathd, (argument);"
        "ld.param.f64 %0, [results]; ld.param.b32 %1, [results+8]; }"
        : "=d"(angle), "=r"(quadrant)
        : "d"(x));
    return give_quadrant ? quadrant : angle;
}
