// Sines that get no bound, or one over only a part of their range.

__device__ double by_subtraction(double x) {
    while (x > 3.141592653589793)
        x -= 6.283185307179586;
    return sin(x);
}

__device__ double by_counting_bits(double x) {
    return __popcll(__double_as_longlong(x)) * 1e-30 + sin(x);
}

__device__ double by_its_thread(double x) {
    return sin(x + threadIdx.y);
}

// An input outside the range may change the table.
__device__ double gain[2] = {1, 1};
__device__ __noinline__ void put(double *place, double value) {
    *place = value;
}
__device__ double with_a_changing_table(double x) {
    if (x > 1e9)
        put(gain, x);
    return sin(x) * gain[x > 1];
}

__device__ double with_a_hole(double x) {
    return x == 123456.75 ? __longlong_as_double(-1) : sin(x);
}

// This one gets a bound, which must be that of its one bad input.
__device__ double with_a_needle(double x) {
    return x == 123456.75 ? 0 : sin(x);
}
