// A sine in the manner of fdlibm: tests on the high word, a Cody-Waite reduction to hi + lo in up
// to three rounds, and separate sine and cosine kernels. Valid for |x| <= 1e6.

static __device__ double fd_kernel_sin(double x, double y, int has_tail) {
    const double S1 = -0.1666666666666663, S2 = 0.008333333333321898, S3 = -0.00019841269829431722,
                 S4 = 2.7557313570498283e-06, S5 = -2.505074018071887e-08,
                 S6 = 1.589580555010236e-10;
    double z = x * x, w = z * z, v = z * x;
    double r = S2 + z * (S3 + z * S4) + z * w * (S5 + z * S6);
    if (!has_tail)
        return x + v * (S1 + z * r);
    return x - ((z * (0.5 * y - v * r) - y) - v * S1);
}

static __device__ double fd_kernel_cos(double x, double y) {
    const double C1 = 0.041666666666666595, C2 = -0.0013888888888873322,
                 C3 = 2.4801587288980358e-05, C4 = -2.7557314208521055e-07,
                 C5 = 2.087570398210434e-09, C6 = -1.1358664615619398e-11;
    double z = x * x, w = z * z;
    double r = z * (C1 + z * (C2 + z * C3)) + w * w * (C4 + z * (C5 + z * C6));
    double half = 0.5 * z, head = 1.0 - half;
    return head + (((1.0 - head) - half) + (z * r - x * y));
}

static __device__ int fd_exponent(double x) {
    return (__double2hiint(x) >> 20) & 0x7ff;
}

static __device__ int fd_reduce(double x, double *hi, double *lo) {
    // pi/2 in pieces of 33 bits, each with what is left after it.
    const double P1 = 1.5707963267341256, P1T = 6.077100506506192e-11;
    const double P2 = 6.077100506303966e-11, P2T = 2.0222662487959506e-21;
    const double P3 = 2.0222662487111665e-21, P3T = 8.4784276603689e-32;
    double fn = rint(x * 0.6366197723675814);
    double r = x - fn * P1, w = fn * P1T, y = r - w;
    int ex = fd_exponent(x);
    if (ex - fd_exponent(y) > 16) {
        double t = r;
        w = fn * P2;
        r = t - w;
        w = fn * P2T - ((t - r) - w);
        y = r - w;
        if (ex - fd_exponent(y) > 49) {
            t = r;
            w = fn * P3;
            r = t - w;
            w = fn * P3T - ((t - r) - w);
            y = r - w;
        }
    }
    *hi = y;
    *lo = (r - y) - w;
    return (int)fn;
}

__device__ double fdlibm_sin(double x) {
    int ix = __double2hiint(x) & 0x7fffffff;
    if (ix <= 0x3fe921fb) { // |x| is about pi/4 or less
        if (ix < 0x3e500000)
            return x; // |x| < 2^-26
        return fd_kernel_sin(x, 0.0, 0);
    }
    if (ix >= 0x7ff00000)
        return x - x;
    double hi, lo;
    switch (fd_reduce(x, &hi, &lo) & 3) {
    case 0:
        return fd_kernel_sin(hi, lo, 1);
    case 1:
        return fd_kernel_cos(hi, lo);
    case 2:
        return -fd_kernel_sin(hi, lo, 1);
    default:
        return -fd_kernel_cos(hi, lo);
    }
}
