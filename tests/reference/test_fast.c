/* The fast reference against MPFR. */
#include "tests/reference/targets.h"

/* Checks the estimate's promises at x, and gives its relative error. */
static double check_estimate(const Reference *reference, uint64_t x) {
    const Target target = reference->target;
    const Format format = target.type->format;
    const Reduction *reduction = &reference->reductions[bits_field(format, x)];
    const Estimate estimate = fast_estimate(reference->scheme, &reference->nodes, reduction, x);
    MPFR_DECL_INIT(exact, 128);
    MPFR_DECL_INIT(rest, 128);
    exact_value(exact, target, x);
    mpfr_mul_2si(exact, exact, -reduction->scale, MPFR_RNDN);
    if (mpfr_zero_p(exact)) {
        assert_at(estimate.head == 0 && estimate.tail == 0, target, x, 0);
        return 0;
    }
    mpfr_sub_d(rest, exact, estimate.head, MPFR_RNDN);
    if (estimate.anchored)
        assert_at(mpfr_sgn(rest) == (estimate.tail > 0) - (estimate.tail < 0), target, x, 0);
    mpfr_sub_d(rest, rest, estimate.tail, MPFR_RNDN);
    mpfr_div(rest, rest, exact, MPFR_RNDN);
    const double error = fabs(mpfr_get_d(rest, MPFR_RNDN));
    assert_at(error <= reference_bound(format), target, x, 0);
    return error;
}

static void test_bound(const void *index) {
    const Target target = target_at(*(const int *)index);
    const Format format = target.type->format;
    const Reference *reference = reference_for(target);
    double worst = 0;
    if (format.width == 16) {
        for (uint64_t x = 0; x < format_infinity(format); x++)
            worst = fmax(worst, check_estimate(reference, x));
    } else {
        g_autoptr(GArray) inputs = inputs_for(target, 8000);
        for (guint i = 0; i < inputs->len; i++)
            worst = fmax(worst, check_estimate(reference, g_array_index(inputs, uint64_t, i)));
    }
    g_test_message("largest relative error: 2^%.2f", log2(worst));
}

/* The bound is tightest half a degree from a zero, where the offset is largest and f is half of
 * the node's value. */
static void test_between_nodes(const void *index) {
    const Target target = target_at(*(const int *)index);
    const double zero = target.fn->odd ? 0 : 90;
    double worst = 0;
    for (int i = 0; i < 2000; i++) {
        const double degrees = zero + 0.49 + 0x1p-64 * (double)random_bits(2, i) * 0.03;
        const uint64_t x = bits_of(target, degrees / 360 * unit_turn(target.unit));
        worst = fmax(worst, check_estimate(reference_for(target), x));
    }
    g_test_message("largest relative error: 2^%.2f", log2(worst));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_target("/fast/bound", test_bound);
    add_for_each_target("/fast/between-nodes", test_between_nodes);
    return g_test_run();
}
