// CUDA's functions that rest on the special-function unit, a kernel for each. Operands and results
// travel as doubles, which hold every type exactly.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL(name, Type, expression)                                                             \
    extern "C" __global__ void run_##name(double *values) {                                        \
        double &value = values[blockIdx.x * blockDim.x + threadIdx.x];                             \
        const Type x = value;                                                                      \
        value = expression;                                                                        \
    }

KERNEL(expf, float, expf(x))
KERNEL(exp2f, float, exp2f(x))
KERNEL(fast_expf, float, __expf(x))
KERNEL(logf, float, logf(x))
KERNEL(fast_logf, float, __logf(x))
KERNEL(powf, float, powf(10000, x))
KERNEL(fast_powf, float, __powf(10000, x))
KERNEL(rsqrtf, float, rsqrtf(x))
KERNEL(sqrtf, float, sqrtf(x))
KERNEL(asinf, float, asinf(x))
KERNEL(acosf, float, acosf(x))

KERNEL(hexp, __half, float(hexp(x)))
KERNEL(hlog, __half, float(hlog(x)))
KERNEL(hsqrt, __half, float(hsqrt(x)))
KERNEL(hrsqrt, __half, float(hrsqrt(x)))
KERNEL(bf16_hexp, __nv_bfloat16, float(hexp(x)))

__device__ double exponent = -0.375;
KERNEL(pow, double, pow(x, exponent))
KERNEL(tan, double, tan(x))
KERNEL(atan, double, atan(x))
KERNEL(asin, double, asin(x))
KERNEL(log, double, log(x))
KERNEL(rsqrt, double, rsqrt(x))
