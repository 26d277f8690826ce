// A sine in the manner of SLEEF's and Arm's vector routines: no branches, a reduction by pi, one
// odd polynomial in Estrin's form, and the sign put in by xor. Valid for |x| <= 2^23.

__device__ double estrin_sin(double x) {
    const double PI1 = 3.141592653589793, PI2 = 1.2246467991473532e-16,
                 PI3 = -2.9947698097183397e-33;
    const double C0 = -0.16666666666666666, C1 = 0.008333333333333243, C2 = -0.0001984126984123679,
                 C3 = 2.7557319217817625e-06, C4 = -2.5052107726232582e-08,
                 C5 = 1.6059001757209033e-10, C6 = -7.645574401312954e-13,
                 C7 = 2.7785224987535777e-15, C8 = -5.2676770773471844e-18;
    double n = rint(x * 0.3183098861837907);
    unsigned long long odd = (unsigned long long)(long long)n << 63;
    double r = fma(-n, PI1, x);
    r = fma(-n, PI2, r);
    r = fma(-n, PI3, r);
    double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
    double p01 = fma(r2, C1, C0), p23 = fma(r2, C3, C2);
    double p45 = fma(r2, C5, C4), p67 = fma(r2, C7, C6);
    double p03 = fma(r4, p23, p01), p47 = fma(r4, p67, p45);
    double p = fma(r8, fma(r8, C8, p47), p03);
    double y = fma(p, r2 * r, r);
    return __longlong_as_double(__double_as_longlong(y) ^ odd);
}
