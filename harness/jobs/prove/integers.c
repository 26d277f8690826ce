#include "harness/jobs/prove/integers.h"

typedef __int128 Wide;

/* Bits that a mask picks from an unknown integer are followed down each path, if they are no more.
 */
enum { CHOSEN_BITS = 2 };

static uint64_t ones(int count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static int trailing_zeros(uint64_t value) {
    return value ? __builtin_ctzll(value) : 64;
}

static int bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

static Wide floor_quotient(Wide a, Wide divisor) {
    return a / divisor - (a % divisor < 0);
}

Integer integer_constant(uint64_t value) {
    return (Integer){.offset = value, .valid = 64};
}

/* The atom lies around 0, so that it fits in 64 bits. More than 2^64 values repeat those bits. */
Integer integer_between(Wide lo, Wide hi) {
    const Wide span = hi - lo < UINT64_MAX ? hi - lo : UINT64_MAX;
    const Wide below = (span + 1) / 2;
    const Atom *atom = POOLED(Atom, .lo = (int64_t)-below, .hi = (int64_t)(span - below));
    return (Integer){atom, span != 0, (uint64_t)(lo + below), 64};
}

bool integer_is_constant(Integer a) {
    return !a.scale && a.valid == 64;
}

/* Of scale * atom + offset as it stands. Both factors are within 2^63, so the product is within
 * 2^126. The offset is within 2^64, or is a view's, and then the product cancels all but 2^65 of
 * it. */
static View unwrapped(const Atom *atom, int64_t scale, Wide offset) {
    const Wide first = scale ? (Wide)scale * atom->lo + offset : offset;
    const Wide last = scale ? (Wide)scale * atom->hi + offset : offset;
    return (View){MIN(first, last), MAX(first, last), true, scale, offset};
}

/* The scale and the offset count only modulo 2^width. If one multiple of that brings all values
 * into the type's range, those are its values. */
View integer_view(Integer a, PtxType type) {
    const int width = (int)ptx_type_width(type);
    const Wide modulus = (Wide)1 << width;
    const Wide least = type_is_signed(type) ? -modulus / 2 : 0;
    const int64_t scale = (int64_t)(a.scale << (64 - width)) >> (64 - width);
    const View whole = {.lo = least, .hi = least + modulus - 1};
    const View view = unwrapped(a.atom, scale, a.offset);
    if (a.valid < width || (view.lo - least) >> width != (view.hi - least) >> width)
        return whole;
    const Wide wrapped = ((view.lo - least) >> width) * modulus;
    return (View){view.lo - wrapped, view.hi - wrapped, true, scale, view.offset - wrapped};
}

Integer integer_as(Integer a, PtxType type) {
    const View view = integer_view(a, type);
    if (view.lo == view.hi)
        return integer_constant((uint64_t)view.lo);
    if (view.exact)
        return (Integer){a.atom, (uint64_t)view.scale, (uint64_t)view.offset, 64};
    a.valid = MIN(a.valid, (int)ptx_type_width(type));
    return a;
}

static bool same_atom(const Atom *a, const Atom *b) {
    return a == b || (a->form && a->form == b->form && a->format.width == b->format.width &&
                      a->shift == b->shift);
}

Integer integer_add(Integer a, Integer b) {
    Integer sum = {a.scale ? a.atom : b.atom, a.scale + b.scale, a.offset + b.offset, 64};
    if (a.scale && b.scale && !same_atom(a.atom, b.atom)) {
        const View first = unwrapped(a.atom, (int64_t)a.scale, a.offset);
        const View second = unwrapped(b.atom, (int64_t)b.scale, b.offset);
        /* A span of 2^64 has every pattern, and the first end counts only modulo that. */
        const Wide span =
            MIN(first.hi - first.lo, UINT64_MAX) + MIN(second.hi - second.lo, UINT64_MAX);
        const uint64_t start = (uint64_t)first.lo + (uint64_t)second.lo;
        sum = integer_between(start, start + span);
    }
    sum.valid = MIN(a.valid, b.valid);
    return sum;
}

/* Each factor of 2 moves what is not known up by a bit. */
Integer integer_times(Integer a, uint64_t factor) {
    return (Integer){a.atom, a.scale * factor, a.offset * factor,
                     MIN(a.valid + trailing_zeros(factor), 64)};
}

static bool is_power_of_two(Wide value) {
    return value > 0 && !(value & (value - 1));
}

Integer integer_floor_divide(Integer a, PtxType type, Wide divisor) {
    const View view = integer_view(a, type);
    if (view.exact && is_power_of_two(view.scale) && a.atom->format.width &&
        is_power_of_two(divisor) && divisor >= view.scale && divisor / view.scale <= INT64_MAX &&
        view.offset % divisor == 0) {
        /* floor((2^i bits + offset) / 2^j) is the bits shifted by j - i, plus offset / 2^j. */
        const int shift = trailing_zeros((uint64_t)(divisor / view.scale));
        const Atom *atom = POOLED(Atom, a.atom->lo >> shift, a.atom->hi >> shift, a.atom->form,
                                  a.atom->format, a.atom->shift + shift);
        return (Integer){atom, 1, (uint64_t)(view.offset / divisor), 64};
    }
    if (view.exact) {
        /* For any integer m, the quotient is m atom + floor(((scale - m divisor) atom + offset) /
         * divisor). The nearest m leaves a factor within divisor / 2. */
        const Wide m = floor_quotient(view.scale + divisor / 2, divisor);
        const View rest = unwrapped(a.atom, (int64_t)(view.scale - m * divisor), view.offset);
        const Wide least = floor_quotient(rest.lo, divisor);
        if (least == floor_quotient(rest.hi, divisor))
            return (Integer){a.atom, (uint64_t)m, (uint64_t)least, 64};
    }
    return integer_between(floor_quotient(view.lo, divisor), floor_quotient(view.hi, divisor));
}

/* The bits below the scale's lowest are the offset's, and those above the highest in which the ends
 * differ are theirs. Only the bits between can vary. */
Integer integer_and(Path *path, Integer a, uint64_t mask, PtxType type) {
    const int width = (int)ptx_type_width(type);
    const PtxType bits = type_without_sign(type);
    const View view = integer_view(a, bits);
    const uint64_t low = ones(MIN(trailing_zeros(a.scale), a.valid));
    const uint64_t high = ~ones(bit_length((uint64_t)(view.lo ^ view.hi)));
    const uint64_t fixed = ((a.offset & low) | ((uint64_t)view.lo & high)) & ones(width);
    const uint64_t varying = ~low & ~high;
    const uint64_t chosen = mask & varying;
    if (!chosen)
        return integer_constant(fixed & mask);
    /* Code whose period is a few turns reads the low bits of n. With z trailing zeros in the scale,
     * n modulo 2^b gives z + b bits. */
    const int needed = bit_length(chosen) - trailing_zeros(a.scale);
    if (a.scale && a.atom->form == path->turns && !a.atom->format.width &&
        bit_length(chosen) <= a.valid && needed <= CHOSEN_BITS)
        return integer_constant(((a.scale * path_turn_residue(path, needed) + a.offset) & chosen) |
                                (fixed & mask));
    const int shift = trailing_zeros(chosen);
    const uint64_t unit = (uint64_t)1 << shift;
    if (view.exact && a.atom->form && chosen == (varying & ~ones(shift))) {
        /* Clearing the bits below `shift` leaves just those chosen, and the fixed ones above. */
        const Integer cleared = integer_times(integer_floor_divide(a, bits, unit), unit);
        return integer_add(cleared, integer_constant((fixed & mask) - (fixed & ~ones(shift))));
    }
    const uint64_t most = chosen >> shift;
    const Integer picked = most >> CHOSEN_BITS
                               ? integer_between(0, most)
                               : integer_constant(path_choose(path, (int)most + 1, (Crossing){0}));
    return integer_add(integer_times(picked, unit), integer_constant(fixed & mask));
}

/* Where a rises past a constant, in terms of its atom's form. It is only a hint. */
static Crossing crossing_of(Integer a, View view, Wide constant, Mode mode) {
    if (!view.exact || view.scale <= 0 || !a.atom->form)
        return (Crossing){0};
    const bool changes_there = !(mode & MODE_LESS) != !(mode & MODE_EQUAL) && constant > view.lo;
    const Wide first = -floor_quotient(view.offset - constant - !changes_there, view.scale);
    if (!a.atom->format.width)
        return (Crossing){a.atom->form, interval_point((double)first - 0.5)};
    const uint64_t bits = a.atom->shift < 64 ? (uint64_t)first << a.atom->shift : 0;
    return (Crossing){a.atom->form, interval_point(bits_value(a.atom->format, bits))};
}

bool integer_compare(Path *path, Integer a, Integer b, PtxType type, Mode mode) {
    const View left = integer_view(a, type);
    const View right = integer_view(b, type);
    const Mode outcomes = (left.lo < right.hi ? MODE_LESS : 0) |
                          (left.hi > right.lo ? MODE_GREATER : 0) |
                          (left.lo <= right.hi && left.hi >= right.lo ? MODE_EQUAL : 0);
    if (!(outcomes & mode) || !(outcomes & ~mode))
        return outcomes & mode;
    return path_choose(path, 2,
                       right.lo == right.hi ? crossing_of(a, left, right.lo, mode) : (Crossing){0});
}

/* Where the low word is that of a float's bits, the result is those bits, with the high word's
 * change. The high word counts only modulo 2^32. */
Integer integer_pack(Integer low, Integer high) {
    const uint64_t word = (uint64_t)1 << 32;
    if (low.valid >= 32 && low.scale == 1 && low.offset % word == 0 && low.atom->format.width) {
        low = (Integer){low.atom, 1, 0, 64};
        high = integer_add(
            high, integer_times(integer_as(integer_floor_divide(low, PTX_U64, word), PTX_U64),
                                UINT64_MAX));
    } else {
        low = integer_as(low, PTX_U32);
    }
    return integer_add(low, integer_times(high, word));
}
