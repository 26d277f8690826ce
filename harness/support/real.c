#include "harness/support/real.h"

/* The greatest power of pi that is kept exact, and the bits that evaluating it may lose. */
enum { PI_POWER_LIMIT = 64, EXACT_LOST = 8 };

static size_t ratio_bits(mpq_srcptr ratio) {
    return MAX(mpz_sizeinbase(mpq_numref(ratio), 2), mpz_sizeinbase(mpq_denref(ratio), 2));
}

/* Makes the value that of the exact form, and gives the form up if it has grown too large. */
static void evaluate(Real *real) {
    real->pi_power = mpq_sgn(real->ratio) ? real->pi_power : 0;
    mpfr_const_pi(real->value, MPFR_RNDN);
    mpfr_pow_si(real->value, real->value, real->pi_power, MPFR_RNDN);
    mpfr_mul_q(real->value, real->value, real->ratio, MPFR_RNDN);
    real->exact =
        ratio_bits(real->ratio) <= RATIONAL_BITS && labs(real->pi_power) <= PI_POWER_LIMIT;
    real->lost = real->exact ? EXACT_LOST : 4 * EXACT_LOST;
}

Real *real_new(long whole, long pi_power) {
    Real *real = g_new(Real, 1);
    mpq_init(real->ratio);
    mpfr_init2(real->value, PERIOD_BITS);
    mpq_set_si(real->ratio, whole, 1);
    real->pi_power = pi_power;
    evaluate(real);
    return real;
}

void real_free(Real *real) {
    if (!real)
        return;
    mpq_clear(real->ratio);
    mpfr_clear(real->value);
    g_free(real);
}

/* A power n / d is exact if both terms of the base have a d-th root. */
static bool exact_power(Real *a, const Real *b) {
    if (b->pi_power || ratio_bits(b->ratio) > 11)
        return false;
    const long n = mpz_get_si(mpq_numref(b->ratio));
    const long d = mpz_get_si(mpq_denref(b->ratio));
    const int sign = mpq_sgn(a->ratio);
    if (a->pi_power % d || (sign < 0 && d > 1) || (sign == 0 && n < 0))
        return false;
    const mpz_ptr terms[] = {mpq_numref(a->ratio), mpq_denref(a->ratio)};
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        if (!mpz_root(terms[i], terms[i], d))
            return false;
        mpz_pow_ui(terms[i], terms[i], labs(n));
    }
    if (n < 0)
        mpq_inv(a->ratio, a->ratio);
    a->pi_power = a->pi_power / d * n;
    return true;
}

/* Works on the exact forms, and tells whether the result has one. If not, a's is spoilt. */
static bool apply_exactly(Real *a, char operation, const Real *b) {
    if (operation == '^')
        return exact_power(a, b);
    if (operation == '/' && mpq_sgn(b->ratio) == 0)
        return false;
    if (operation == '*' || operation == '/') {
        (operation == '*' ? mpq_mul : mpq_div)(a->ratio, a->ratio, b->ratio);
        a->pi_power += operation == '*' ? b->pi_power : -b->pi_power;
        return true;
    }
    if (mpq_sgn(a->ratio) == 0)
        a->pi_power = b->pi_power;
    (operation == '+' ? mpq_add : mpq_sub)(a->ratio, a->ratio, b->ratio);
    return a->pi_power == b->pi_power || mpq_sgn(b->ratio) == 0;
}

/* |value| is under 2 to this power. */
static long size_of(mpfr_srcptr value) {
    return mpfr_regular_p(value) ? mpfr_get_exp(value) : mpfr_get_emin();
}

/* Gives the bits that the operation loses beyond those of its operands. A sum loses what cancels. A
 * power a^b multiplies the error of a by |b|, and that of b by |b ln a|. */
static long apply_roughly(mpfr_ptr a, char operation, mpfr_srcptr b) {
    const long size = size_of(a);
    if (operation == '^') {
        const long logarithm = mpfr_zero_p(a) ? 0 : (long)g_bit_storage(labs(size) + 1);
        mpfr_pow(a, a, b, MPFR_RNDN);
        return MAX(size_of(b), 0) + logarithm;
    }
    if (operation == '*' || operation == '/') {
        (operation == '*' ? mpfr_mul : mpfr_div)(a, a, b, MPFR_RNDN);
        return 0;
    }
    (operation == '+' ? mpfr_add : mpfr_sub)(a, a, b, MPFR_RNDN);
    return MAX(MAX(size, size_of(b)) - size_of(a) + 1, 0);
}

void real_apply(Real *a, char operation, const Real *b) {
    if (a->exact && b->exact && apply_exactly(a, operation, b)) {
        evaluate(a);
        return;
    }
    const bool finite = mpfr_number_p(a->value) && mpfr_number_p(b->value);
    a->exact = false;
    a->lost = MAX(a->lost, b->lost) + apply_roughly(a->value, operation, b->value) + 2;
    if (!finite || !mpfr_number_p(a->value))
        mpfr_set_nan(a->value);
}
