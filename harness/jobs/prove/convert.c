#include "harness/jobs/prove/convert.h"

#include "reference/exact.h"

static bool fits_64_bits(Interval range) {
    return greatest_exponent(range) < 63;
}

static bool is_small_integer(Interval value) {
    return interval_is_point(value) && mpfr_integer_p(low_end(value)) && fits_64_bits(value);
}

static int64_t low_integer(Interval range) {
    return mpfr_get_sj(low_end(range), MPFR_RNDU);
}

/* The atom of a whole number, which must fit. */
static const Atom *atom_of(const Form *whole) {
    const int64_t lo = low_integer(whole->range);
    const int64_t hi = mpfr_get_sj(high_end(whole->range), MPFR_RNDD);
    return POOLED(Atom, lo, MAX(lo, hi), .form = whole); /* they cross only if no input is here */
}

/* In terms of the turns if it can be, since its low bits are then known. */
static Integer integer_of(const Path *path, const Form *whole) {
    Interval per_turn = form_per_turn(whole);
    const bool turning = !interval_is_zero(per_turn);
    if (whole->degree == 0 && whole->term_count == turning && is_small_integer(per_turn) &&
        is_small_integer(whole->smooth) && (!turning || fits_64_bits(path->turns->range)))
        return (Integer){turning ? atom_of(path->turns) : NULL, (uint64_t)low_integer(per_turn),
                         (uint64_t)low_integer(whole->smooth), 64};
    return (Integer){atom_of(whole), 1, 0, 64};
}

bool integer_of_whole(const Path *path, const Form *whole, PtxType type, Integer *integer) {
    const View all = integer_view((Integer){0}, type);
    Interval limits = interval_hull(interval_integer(all.lo), interval_integer(all.hi));
    if (mpfr_greaterequal_p(low_end(whole->range), high_end(limits)))
        *integer = integer_constant((uint64_t)all.hi);
    else if (mpfr_lessequal_p(high_end(whole->range), low_end(limits)))
        *integer = integer_constant((uint64_t)all.lo);
    else if (mpfi_is_inside(whole->range, limits) > 0 && greatest_exponent(whole->range) < 62)
        *integer = integer_of(path, whole);
    else
        return false;
    return true;
}

/* Some value in the range, with no known tie to the input. */
static Form *any_in(Path *path, Interval range) {
    return path_add_error(path, form_number(0), range);
}

const Form *real_of_integer(Path *path, Integer integer, PtxType type) {
    const View view = integer_view(integer, type);
    Interval range = interval_hull(interval_integer(view.lo), interval_integer(view.hi));
    if (view.lo == view.hi)
        return form_constant(range);
    if (view.exact && integer.atom->form && !integer.atom->format.width)
        return form_fma(integer.atom->form, form_constant(interval_integer(view.scale)),
                        form_constant(interval_integer(view.offset)));
    Form *any = any_in(path, range);
    any->quantum = 0;
    any->digits = MAX(greatest_exponent(range) + 1, 1);
    return any;
}

/* The bits of a magnitude rise with it. Within a normal binade they are its number of ULPs, of
 * which the hidden bit adds 1 to the exponent field. */
Integer bits_of_real(Path *path, const Form *value, Format format) {
    bool negative;
    const Form *magnitude = real_magnitude(path, value, &negative);
    const Integer sign = integer_constant(negative ? format_sign(format) : 0);
    const int exponent = least_exponent(magnitude->range);
    if (value->is_shifted && exponent == greatest_exponent(magnitude->range)) {
        const Form *ulps = form_scale(magnitude, -ulp_exponent(format, exponent));
        const uint64_t below =
            (uint64_t)(exponent - format_emin(format)) * format_min_normal(format);
        return integer_add(integer_of(path, ulps), integer_add(sign, integer_constant(below)));
    }
    const uint64_t lo =
        bits_magnitude(format, exact_round(format, low_end(magnitude->range), MPFR_RNDU));
    const uint64_t hi =
        bits_magnitude(format, exact_round(format, high_end(magnitude->range), MPFR_RNDD));
    return (Integer){POOLED(Atom, (int64_t)lo, (int64_t)MAX(lo, hi), magnitude, format, 0), 1,
                     sign.offset, 64};
}

/* Clearing the low `shift` bits of the fraction takes off less than 2^shift ULPs, and leaves a
 * multiple of that. */
static const Form *truncated(Path *path, const Atom *atom) {
    const Format format = atom->format;
    Interval range = atom->form->range;
    if (atom->shift == 0)
        return atom->form;
    const int most = ulp_exponent(format, greatest_exponent(range)) + atom->shift;
    Form *cut = path_add_error(path, atom->form, interval_scale(interval_of(-1, 0), most));
    cut->quantum = ulp_exponent(format, least_exponent(range)) + atom->shift;
    cut->digits = format.precision - atom->shift;
    return cut;
}

/* Adding j to the exponent field multiplies by 2^j, if the value is normal before and after.
 * Otherwise only the range is known, which is enough where the code goes on to round so small a
 * number to 0. */
static const Form *magnitude_of_bits(Path *path, const Atom *atom, View view, Format format) {
    const int64_t binade = (int64_t)format_min_normal(format);
    if (atom->shift >= format.precision || view.scale != (int64_t)1 << atom->shift ||
        view.offset % binade)
        return NULL;
    Interval range =
        interval_of(bits_value(format, (uint64_t)view.lo), bits_value(format, (uint64_t)view.hi));
    if (view.offset && (view.lo < binade || view.lo - view.offset < binade))
        return real_in_format(any_in(path, range), format);
    const Form *kept = truncated(path, atom);
    return form_within(view.offset ? form_scale(kept, (int)(view.offset / binade)) : kept, range);
}

const Form *real_of_bits(Path *path, Integer bits, Format format) {
    View view = integer_view(bits, format_is_wide(format) ? PTX_U64 : PTX_U32);
    const uint64_t sign = (uint64_t)view.lo & format_sign(format);
    view = (View){view.lo - sign, view.hi - sign, view.exact, view.scale, view.offset - sign};
    if (view.hi >= format_infinity(format)) /* so too where the sign varies */
        return NULL;
    if (view.lo == view.hi)
        return form_number(bits_value(format, (uint64_t)view.lo | sign));
    if (bits.atom->format.width != format.width)
        return NULL;
    const Form *magnitude = magnitude_of_bits(path, bits.atom, view, format);
    return magnitude && sign ? form_negate(magnitude) : magnitude;
}
