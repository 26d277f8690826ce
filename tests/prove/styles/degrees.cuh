// A sine of degrees: an exact reduction to [-45, 45] by fmod and a subtraction, then the library's
// sin or cos. Valid for every finite x.

__device__ double degrees_sin(double x) {
    const double RADIANS_PER_DEGREE = 0.017453292519943295;
    double r = fmod(x, 360.0);
    int q = (int)round(r / 90.0);
    r = (r - 90.0 * q) * RADIANS_PER_DEGREE;
    switch (q & 3) {
    case 0:
        return sin(r);
    case 1:
        return cos(r);
    case 2:
        return -sin(r);
    default:
        return -cos(r);
    }
}
