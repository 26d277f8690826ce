/* CUDA's functions that rest on the special-function unit, against MPFR. The bounds are the CUDA
 * Programming Guide's, in steps from the correctly rounded result, unless a comment gives another.
 */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"

#include <math.h>
#include <mpfr.h>

enum { BLOCKS = 32, THREADS = 128, POINTS = BLOCKS * THREADS };

static int power_of_10000(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_pow(y, 10000, x, rounding);
}

/* pow(x, -3/8), which C defines for zeros and infinities as MPFR does. */
static int negative_power(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(exponent, 8);
    mpfr_set_d(exponent, -0.375, MPFR_RNDN);
    return mpfr_pow(y, x, exponent, rounding);
}

/* MPFR's is +infinity at -0, where IEEE 754 and CUDA keep the sign. */
static int reciprocal_root(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(y, 1, x, rounding) : mpfr_rec_sqrt(y, x, rounding);
}

typedef struct {
    const char *name; /* in functions.cu */
    int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int type;
    double span; /* half of the operands lie within this of 0, and the rest anywhere */
    double steps;
    double steps_per_x; /* more, for each unit of |x| */
    double absolute;    /* an error that is allowed instead, for x from 0.5 to 2 */
} Case;

static const Case CASES[] = {
    {"expf", mpfr_exp, TYPE_F32, 110, .steps = 2},
    {"exp2f", mpfr_exp2, TYPE_F32, 155, .steps = 2},
    {"fast_expf", mpfr_exp, TYPE_F32, 110, .steps = 2, .steps_per_x = 1.173},
    {"logf", mpfr_log, TYPE_F32, 4, .steps = 1},
    {"fast_logf", mpfr_log, TYPE_F32, 4, .steps = 3, .absolute = 3.59e-7},
    {"powf", power_of_10000, TYPE_F32, 12, .steps = 4},
    /* It is exp2f(x * __log2f(10000)). The logarithm's 2.5 * 2^-20 and the product's rounding,
     * 13.3 |x| 2^-24, times ln 2, make at most 37 |x| steps of 2^-24. */
    {"fast_powf", power_of_10000, TYPE_F32, 12, .steps = 3, .steps_per_x = 37},
    {"rsqrtf", reciprocal_root, TYPE_F32, 4, .steps = 2},
    {"sqrtf", mpfr_sqrt, TYPE_F32, 4, .steps = 1},
    {"asinf", mpfr_asin, TYPE_F32, 1, .steps = 2},
    {"acosf", mpfr_acos, TYPE_F32, 1, .steps = 2},
    /* CUDA's headers say that these round to nearest. */
    {"hexp", mpfr_exp, TYPE_F16, 18, .steps = 0},
    {"hlog", mpfr_log, TYPE_F16, 4, .steps = 0},
    {"hsqrt", mpfr_sqrt, TYPE_F16, 4, .steps = 0},
    {"hrsqrt", reciprocal_root, TYPE_F16, 4, .steps = 0},
    {"bf16_hexp", mpfr_exp, TYPE_BF16, 95, .steps = 0},
    {"pow", negative_power, TYPE_F64, 4, .steps = 2},
    {"tan", mpfr_tan, TYPE_F64, 10, .steps = 2},
    {"atan", mpfr_atan, TYPE_F64, 10, .steps = 2},
    {"asin", mpfr_asin, TYPE_F64, 1, .steps = 2},
    {"log", mpfr_log, TYPE_F64, 4, .steps = 1},
    {"rsqrt", reciprocal_root, TYPE_F64, 4, .steps = 1},
};

/* --prec-sqrt=false is the part of --use_fast_math that makes sqrtf a sqrt.approx. */
static Module *load(const char *kernel) {
    const Device *cpu = fixture_device("cpu");
    g_autofree char *source = fixture_read("tests/cpu/functions.cu");
    const Compilation compilation = {.source = source, .flags = "--prec-sqrt=false", .arch = 90};
    g_autoptr(GError) error = NULL;
    g_autofree char *ptx = nvcc_ptx(cpu->nvcc, &compilation, &error);
    Module *module = ptx ? fixture_module(ptx, kernel, &error) : NULL;
    g_assert_no_error(error);
    return module;
}

/* These two round to the precision of `value`, and to MPFR's present range. */
static double rounded(mpfr_t value, double x) {
    mpfr_subnormalize(value, mpfr_set_d(value, x, MPFR_RNDN), MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static double correct_result(const Case *item, mpfr_t value, double x) {
    rounded(value, x);
    mpfr_subnormalize(value, item->exact(value, value, MPFR_RNDN), MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static void draw(const Case *item, mpfr_t value, double xs[POINTS]) {
    const int least = (int)mpfr_get_emin(), most = (int)mpfr_get_emax();
    const double edges[] = {0, 1, INFINITY, NAN, ldexp(1, least - 1), ldexp(0.99, most)};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < POINTS; i++) {
        const double unit = g_rand_double_range(random, -1, 1);
        const double x = i / 2 < G_N_ELEMENTS(edges) ? edges[i / 2] * (i % 2 ? -1 : 1)
                         : i % 2                     ? unit * item->span
                                 : ldexp(unit, g_rand_int_range(random, least, most + 1));
        xs[i] = rounded(value, x);
    }
}

static bool within_bound(const Case *item, double x, double y, double wanted) {
    if (isnan(wanted) || isnan(y))
        return isnan(wanted) && isnan(y);
    if (y == wanted)
        return !signbit(y) == !signbit(wanted);
    const int exponent = wanted == 0 ? INT_MIN / 2 : ilogb(fmin(fabs(wanted), DBL_MAX));
    const double step =
        ldexp(1, MAX(exponent + 1 - TYPES[item->type].format.precision, (int)mpfr_get_emin() - 1));
    /* No result that is finite and not zero comes from an |x| above the span. */
    const double steps = item->steps + floor(item->steps_per_x * fmin(fabs(x), item->span));
    return fabs(y - wanted) <= fmax(steps * step, x >= 0.5 && x <= 2 ? item->absolute : 0);
}

static void test_function(const void *data) {
    const Case *item = data;
    const Format format = TYPES[item->type].format;
    const int largest = 1 << (format.width - format.precision - 1);
    mpfr_set_emax(largest);
    mpfr_set_emin(4 - largest - format.precision);
    mpfr_t value;
    mpfr_init2(value, format.precision);
    double xs[POINTS], ys[POINTS];
    draw(item, value, xs);
    memcpy(ys, xs, sizeof ys);

    g_autofree char *kernel = g_strconcat("run_", item->name, NULL);
    g_autoptr(Module) module = load(kernel);
    g_assert_cmpstr(module->caveat, ==, NULL);
    Launch launch = {kernel, BLOCKS, THREADS, .arguments = {BY_ARRAY(PASS_IN_OUT, ys, POINTS)}};
    g_assert_true(module->device->launch(module, &launch, NULL));

    for (size_t i = 0; i < POINTS && !g_test_failed(); i++) {
        const double wanted = correct_result(item, value, xs[i]);
        if (!within_bound(item, xs[i], ys[i], wanted))
            g_test_fail_printf("%s(%a) gave %a for %a", item->name, xs[i], ys[i], wanted);
    }
    mpfr_clear(value);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *path = g_strconcat("/cpu/functions/", CASES[i].name, NULL);
        g_test_add_data_func(path, &CASES[i], test_function);
    }
    return g_test_run();
}
