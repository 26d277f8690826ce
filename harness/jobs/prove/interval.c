#include "harness/jobs/prove/interval.h"

#include <math.h>

/* An input of 2^31 may lie 2^-60 from a zero, and what is left must be good to 75 bits. This is the
 * most for which MPFR has its code for three words. */
enum { PRECISION = 191 };

static _Thread_local struct {
    GPtrArray *intervals; /* those from `used` on are free */
    GPtrArray *blocks;
    unsigned used;
    Interval zero, one; /* products and sums with these take no work */
} pool;

static mpfi_ptr fresh(void) {
    if (pool.used == pool.intervals->len) {
        mpfi_ptr interval = g_malloc(sizeof *interval);
        mpfi_init2(interval, PRECISION);
        g_ptr_array_add(pool.intervals, interval);
    }
    return pool.intervals->pdata[pool.used++];
}

/* A fresh interval, as a function of MPFI sets it. */
#define RESULT(function, ...)                                                                      \
    G_GNUC_EXTENSION({                                                                             \
        mpfi_ptr result = fresh();                                                                 \
        function(result, __VA_ARGS__);                                                             \
        (Interval) result;                                                                         \
    })

static void interval_free(void *interval) {
    mpfi_clear(interval);
    g_free(interval);
}

void pool_open(void) {
    pool.intervals = g_ptr_array_new_with_free_func(interval_free);
    pool.blocks = g_ptr_array_new_with_free_func(g_free);
    pool.zero = RESULT(mpfi_set_ui, 0);
    pool.one = RESULT(mpfi_set_ui, 1);
}

PoolMark pool_mark(void) {
    return (PoolMark){pool.used, pool.blocks->len};
}

void pool_release(const PoolMark *mark) {
    pool.used = mark->intervals;
    g_ptr_array_set_size(pool.blocks, (int)mark->blocks);
}

void pool_close(void) {
    g_clear_pointer(&pool.intervals, g_ptr_array_unref);
    g_clear_pointer(&pool.blocks, g_ptr_array_unref);
    pool.used = 0;
}

void *pool_copy(const void *data, size_t size) {
    void *copy = g_memdup2(data, size);
    g_ptr_array_add(pool.blocks, copy);
    return copy;
}

Interval interval_point(double value) {
    return value == 0 ? pool.zero : value == 1 ? pool.one : RESULT(mpfi_set_d, value);
}

Interval interval_of(double lo, double hi) {
    return RESULT(mpfi_interv_d, lo, hi);
}

Interval interval_between(mpfr_srcptr lo, mpfr_srcptr hi) {
    return RESULT(mpfi_interv_fr, lo, hi);
}

Interval interval_integer(__int128 value) {
    return interval_add(interval_scale(RESULT(mpfi_set_si, (int64_t)(value >> 64)), 64),
                        RESULT(mpfi_set_ui, (uint64_t)value));
}

Interval interval_pi(void) {
    mpfi_ptr pi = fresh();
    mpfi_const_pi(pi);
    return pi;
}

/* A rounding to p bits moves a value by less than 2^(1-p) of the result. */
Interval interval_around(mpfr_srcptr rounded) {
    Interval value = interval_between(rounded, rounded);
    return interval_add(value,
                        interval_scale(interval_symmetric(value), 1 - (int)mpfr_get_prec(rounded)));
}

Interval interval_add(Interval a, Interval b) {
    return a == pool.zero ? b : b == pool.zero ? a : RESULT(mpfi_add, a, b);
}

Interval interval_sub(Interval a, Interval b) {
    return b == pool.zero ? a : RESULT(mpfi_sub, a, b);
}

Interval interval_mul(Interval a, Interval b) {
    if (a == pool.zero || b == pool.one)
        return a;
    return b == pool.zero || a == pool.one ? b : RESULT(mpfi_mul, a, b);
}

Interval interval_div(Interval a, Interval b) {
    return interval_sign(b) ? RESULT(mpfi_div, a, b) : interval_of(-INFINITY, INFINITY);
}

Interval interval_square(Interval a) {
    return RESULT(mpfi_sqr, a);
}

Interval interval_sqrt(Interval a) {
    return RESULT(mpfi_sqrt, a);
}

Interval interval_scale(Interval a, int exponent) {
    return RESULT(mpfi_mul_2si, a, exponent);
}

/* The end of greater magnitude; a NaN if either is one. */
static mpfr_srcptr outer_end(Interval a) {
    if (mpfr_nan_p(low_end(a)) || mpfr_nan_p(high_end(a)))
        return mpfr_nan_p(low_end(a)) ? low_end(a) : high_end(a);
    return mpfr_cmpabs(low_end(a), high_end(a)) > 0 ? low_end(a) : high_end(a);
}

Interval interval_symmetric(Interval a) {
    if (interval_is_zero(a))
        return pool.zero;
    mpfi_ptr result = fresh();
    mpfr_abs(&result->right, outer_end(a), MPFR_RNDU);
    mpfr_neg(&result->left, &result->right, MPFR_RNDD);
    return result;
}

Interval interval_hull(Interval a, Interval b) {
    return RESULT(mpfi_union, a, b);
}

Interval interval_meet(Interval a, Interval b) {
    Interval common = RESULT(mpfi_intersect, a, b);
    return mpfr_lessequal_p(low_end(common), high_end(common)) ? common : a;
}

Interval interval_whole(Interval a, mpfr_rnd_t low, mpfr_rnd_t high) {
    mpfi_ptr result = fresh();
    mpfr_rint(&result->left, low_end(a), low);
    mpfr_rint(&result->right, high_end(a), high);
    /* MPFI wants a low end of 0 to be +0, and a high one -0. */
    if (mpfr_zero_p(low_end(result)))
        mpfr_set_zero(&result->left, 1);
    if (mpfr_zero_p(high_end(result)))
        mpfr_set_zero(&result->right, -1);
    return result;
}

Interval interval_middle(Interval a) {
    MPFR_DECL_INIT(middle, PRECISION);
    mpfi_mid(middle, a);
    return interval_between(middle, middle);
}

/* From the values at one end, since neither function moves by more than the angle does. MPFI's own
 * sine takes several times as long. */
void interval_sines(Interval angle, Interval ahead[4]) {
    MPFR_DECL_INIT(sine, PRECISION);
    MPFR_DECL_INIT(cosine, PRECISION);
    mpfr_sin_cos(sine, cosine, low_end(angle), MPFR_RNDN);
    Interval width = interval_sub(angle, angle); /* from minus the width to plus it */
    ahead[0] = interval_add(interval_around(sine), width);
    ahead[1] = interval_add(interval_around(cosine), width);
    ahead[2] = interval_sub(pool.zero, ahead[0]);
    ahead[3] = interval_sub(pool.zero, ahead[1]);
}

bool interval_is_point(Interval a) {
    return mpfr_equal_p(low_end(a), high_end(a));
}

bool interval_is_zero(Interval a) {
    return mpfr_zero_p(low_end(a)) && mpfr_zero_p(high_end(a));
}

int interval_sign(Interval a) {
    return mpfr_sgn(low_end(a)) > 0 ? 1 : mpfr_sgn(high_end(a)) < 0 ? -1 : 0;
}

static int exponent_of(mpfr_srcptr value) {
    if (!mpfr_regular_p(value))
        return mpfr_zero_p(value) ? EXPONENT_OF_ZERO : EXPONENT_OF_INFINITY;
    return (int)CLAMP(mpfr_get_exp(value) - 1, EXPONENT_OF_ZERO, EXPONENT_OF_INFINITY);
}

int least_exponent(Interval a) {
    const int sign = interval_sign(a);
    return sign ? exponent_of(sign > 0 ? low_end(a) : high_end(a)) : EXPONENT_OF_ZERO;
}

int greatest_exponent(Interval a) {
    const int low = exponent_of(low_end(a));
    const int high = exponent_of(high_end(a));
    return MAX(low, high);
}

double interval_size(Interval a) {
    mpfr_srcptr end = outer_end(a);
    return mpfr_nan_p(end) ? INFINITY : fabs(mpfr_get_d(end, MPFR_RNDA));
}
