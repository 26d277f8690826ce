/* The lemma on CUDA's reduction of large doubles: its figures, and the routine itself against MPFR.
 */
#include "harness/jobs/prove/lemma.h"
#include "reference/exact.h"
#include "reference/hard.h"
#include "tests/common/devices.h"
#include "tests/common/run.h"

enum { BITS = 1400, RANDOM_INPUTS = 1 << 15 };

#define QUARTER_PI 0xC90FDAA22168C235U

/* Sets `rest` to x - k pi/2 for the nearest k, and gives k modulo 4. */
static int reduce(mpfr_ptr rest, double x) {
    MPFR_DECL_INIT(quarter, BITS);
    MPFR_DECL_INIT(angle, 53);
    mpfr_const_pi(quarter, MPFR_RNDN);
    mpfr_div_2ui(quarter, quarter, 1, MPFR_RNDN);
    mpfr_set_d(angle, x, MPFR_RNDN);
    long steps;
    mpfr_remquo(rest, &steps, angle, quarter, MPFR_RNDN);
    return (int)(steps & 3);
}

/* The hard inputs, which hold each binade's closest approach, and random ones of either sign. */
static GArray *large_inputs(void) {
    GArray *xs = g_array_new(FALSE, FALSE, sizeof(double));
    g_autofree uint64_t *hard = NULL;
    const size_t count =
        hard_inputs(target_of(&FUNCTIONS[FN_SIN], &TYPES[TYPE_F64], &UNITS[UNIT_RAD]), &hard);
    for (size_t i = 0; i < count + RANDOM_INPUTS; i++) {
        const double x = bits_double(i < count ? hard[i] : random_bits(1, i));
        if (isfinite(x) && fabs(x) >= ldexp(1, LEMMA_LEAST_EXPONENT))
            g_array_append_val(xs, x);
    }
    return xs;
}

static void test_figures(void) {
    MPFR_DECL_INIT(value, BITS);
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_mul_2ui(value, value, 62, MPFR_RNDN);
    mpfr_ui_sub(value, QUARTER_PI, value, MPFR_RNDN);
    g_assert_cmpfloat_with_epsilon(mpfr_get_d(value, MPFR_RNDN), 0.23135, 0.00005);

    const unsigned __int128 greatest = (((unsigned __int128)1 << 127) - 1) / QUARTER_PI;
    g_assert_cmpfloat((double)greatest, <, 0.6367 * 0x1p64);
    g_assert_cmphex((uint64_t)(greatest * QUARTER_PI >> 63), ==, UINT64_MAX - 1);

    g_autoptr(GArray) xs = large_inputs();
    double closest = 1;
    FOR_EACH_VALUE(const double, x, xs) {
        reduce(value, *x);
        closest = fmin(closest, fabs(mpfr_get_d(value, MPFR_RNDN)));
    }
    g_assert_cmpfloat_with_epsilon(closest, 4.687e-19, 1e-22); /* as Kahan found; over 2^-62 */
}

static Method *reduction_method(const char *expression) {
    Method *method = method_new(expression);
    method->target.input = method->target.type = &TYPES[TYPE_F64];
    method->includes = g_strdupv((char *[]){"tests/prove/reduction.cuh", NULL});
    return method;
}

static double *results_of(const Device *device, const char *expression, const GArray *xs) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Method) method = reduction_method(expression);
    g_autoptr(Program) program = expression_program(device, method, &error);
    g_assert_no_error(error);
    double *ys = g_new(double, xs->len);
    program->evaluate(program, (const uint64_t *)xs->data, (uint64_t *)ys, xs->len, &error);
    g_assert_no_error(error);
    return ys;
}

/* The samples must come close to each end too, or they would show little. */
static void assert_lemma_holds(const Device *device) {
    g_autoptr(GArray) xs = large_inputs();
    g_autofree double *angles = results_of(device, "reduction(x, false)", xs);
    g_autofree double *quadrants = results_of(device, "reduction(x, true)", xs);
    double least = 0;
    double greatest = 0;
    FOR_EACH_VALUE(const double, x, xs) {
        MPFR_DECL_INIT(rest, 200);
        g_assert_cmpint(reduce(rest, *x), ==, (int)quadrants[x_index] & 3);
        g_assert_cmpfloat(fabs(quadrants[x_index]), <=, 4);
        const double unit = ldexp(mpfr_sgn(rest), (int)mpfr_get_exp(rest) - 64);
        mpfr_d_sub(rest, angles[x_index], rest, MPFR_RNDN);
        const double outward = mpfr_get_d(rest, MPFR_RNDN) / unit;
        const double slack = ldexp(1, LEMMA_FLOOR_EXPONENT) / fabs(unit);
        least = fmin(least, outward + slack);
        greatest = fmax(greatest, outward - slack);
    }
    g_test_message("from %.2f to %.2f", least, greatest);
    g_assert_true(least >= -LEMMA_INWARD && least < -1022);
    g_assert_true(greatest <= LEMMA_OUTWARD && greatest > 1023);
}

static void test_results(const void *backend) {
    const Device *device = fixture_device(backend);
    if (device)
        assert_lemma_holds(device);
}

static unsigned find_routine(const MethodSteps *steps) {
    FOR_EACH_VALUE(const Step, step, steps->code->steps)
        if (step->kind == STEP_CALL && lemma_find(steps, step_index).last)
            return step_index;
    g_assert_not_reached();
}

/* Its table is 2/pi, cut; and any change to that or to a step makes it another routine. */
static void test_recognition(void) {
    g_autoptr(Method) method = reduction_method("sin(x)");
    g_autoptr(Program) program = expression_program(fixture_device("cpu"), method, NULL);
    const MethodSteps *steps = program->steps;
    const unsigned first = find_routine(steps);
    const unsigned last = lemma_find(steps, first).last;
    uint8_t *table = NULL;
    FOR_EACH_VALUE(const Object, object, steps->objects)
        if (object->variable && strstr(object->variable->name, "i2opi"))
            table = steps->values->pdata[object_index];
    g_assert_nonnull(table);

    MPFR_DECL_INIT(rest, BITS);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    for (int i = 143; table && i >= 0; i--) {
        mpfr_mul_2ui(rest, rest, 8, MPFR_RNDN);
        g_assert_cmpuint(table[i], ==, mpfr_get_ui(rest, MPFR_RNDD));
        mpfr_frac(rest, rest, MPFR_RNDN);
        table[i] ^= 1;
        g_assert_cmpuint(lemma_find(steps, first).last, ==, 0);
        table[i] ^= 1;
    }
    for (unsigned at = first + 1; at < last; at++) {
        Value *input = code_step(steps->code, at)->inputs;
        const Value before = *input;
        *input = (Value){VALUE_CONSTANT, before.type, .bits = before.bits + 1};
        g_assert_cmpuint(lemma_find(steps, first).last, ==, 0);
        *input = before;
    }
    g_assert_cmpuint(lemma_find(steps, first).last, ==, last);
}

typedef struct {
    const char *toolkit; /* NULL for the default */
    int arch;
    bool known;
} Compiler;

static void test_toolkit(const void *data) {
    const Compiler *compiler = data;
    g_autoptr(Device) device =
        compiler->toolkit ? fixture_toolkit(compiler->toolkit, compiler->arch)
                          : device_open(&(DeviceChoice){"cpu", .arch = compiler->arch}, NULL);
    if (!device)
        return;
    if (compiler->known)
        assert_lemma_holds(device);
    g_autoptr(json_t) json = run_for_json(
        compiler->known ? 0 : 2, ARGS("prove", "sin", "--backend=cpu", "--nvcc", device->nvcc->path,
                                      "--arch", text_printf("sm_%d", compiler->arch).text));
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/bound/max_ulp"), <=, 1.516);
    const double end = g_ascii_strtod(json_text_at(json, "sweeps/0/bound/range/hi"), NULL);
    g_assert_true(compiler->known ? end == DBL_MAX : fabs(end - 0x1p31) < 1);
}

int main(int argc, char **argv) {
    static const Compiler COMPILERS[] = {{NULL, 100, true},   {"12.9", 90, true},
                                         {"12.9", 100, true}, {"13.5", 90, true},
                                         {"13.5", 100, true}, {"12.0", 75, false}};
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/lemma/figures", test_figures);
    g_test_add_func("/prove/lemma/recognition", test_recognition);
    g_test_add_data_func("/prove/lemma/results", "cpu", test_results);
    g_test_add_data_func("/gpu/prove/lemma", "gpu", test_results);
    for (const Compiler *compiler = COMPILERS; compiler < COMPILERS + G_N_ELEMENTS(COMPILERS);
         compiler++)
        g_test_add_data_func(text_printf("/prove/lemma/%s/sm_%d",
                                         compiler->toolkit ? compiler->toolkit : "default",
                                         compiler->arch)
                                 .text,
                             compiler, test_toolkit);
    return g_test_run();
}
