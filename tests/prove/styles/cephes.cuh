// A sine in the manner of Cephes: octants, a sign flag, a three-part pi/4, and Horner loops over
// arrays of coefficients. Valid for |x| <= 1e6.

__constant__ double ce_sin_coef[6] = {1.589580555010236e-10,  -2.505074018071887e-08,
                                      2.7557313570498283e-06, -0.00019841269829431722,
                                      0.008333333333321898,   -0.1666666666666663};
__constant__ double ce_cos_coef[6] = {-1.1358664615619398e-11, 2.087570398210434e-09,
                                      -2.7557314208521055e-07, 2.4801587288980358e-05,
                                      -0.0013888888888873322,  0.041666666666666595};

static __device__ double ce_polevl(double x, const double *coef, int degree) {
    double sum = *coef++;
    do {
        sum = sum * x + *coef++;
    } while (--degree);
    return sum;
}

__device__ double cephes_sin(double x) {
    const double DP1 = 0.7853981633670628, DP2 = 3.038550253151983e-11,
                 DP3 = 1.0111331243979753e-21;
    int sign = 1;
    if (x < 0) {
        x = -x;
        sign = -1;
    }
    double y = floor(x * 1.2732395447351628);
    int j = (int)y;
    if (j & 1) { // round an odd octant up
        j += 1;
        y += 1.0;
    }
    j &= 7;
    if (j > 3) {
        sign = -sign;
        j -= 4;
    }
    double z = ((x - y * DP1) - y * DP2) - y * DP3;
    double zz = z * z;
    if (j == 1 || j == 2)
        y = 1.0 - 0.5 * zz + zz * zz * ce_polevl(zz, ce_cos_coef, 5);
    else
        y = z + z * (zz * ce_polevl(zz, ce_sin_coef, 5));
    return sign < 0 ? -y : y;
}
