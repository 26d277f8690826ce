// Wraps one method as the two functions that the backends call. harness/compile/compile.c puts
// before this file the method's headers, the type SINESCOPE_REAL, sinescope_expression(x) and
// SINESCOPE_SETUP; and SINESCOPE_CONVERSION, the bits of a factor, where the unit must change.
//
// Input and result cross as bits, so no compiler can fuse the method with what calls it.

static __device__ __forceinline__ SINESCOPE_REAL sinescope_real(unsigned long long bits) {
    SINESCOPE_REAL value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

extern "C" __device__ unsigned long long sinescope_method(unsigned long long input) {
    asm("" : "+l"(input)); // the parameter is then read whole, as harness/device/gpu/join.c expects
    SINESCOPE_REAL x = sinescope_real(input);
#ifdef SINESCOPE_CONVERSION
    x = x * sinescope_real(SINESCOPE_CONVERSION);
#endif
    const SINESCOPE_REAL y = sinescope_expression(x);
    unsigned long long bits = 0;
    memcpy(&bits, &y, sizeof y);
    return bits;
}

extern "C" __device__ void sinescope_setup() {
    SINESCOPE_SETUP;
}
